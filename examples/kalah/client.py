"""A complete Kalah client. Run it beside `plansza kalah serve`."""

import os
import socket


def choose(board: str) -> int:
    """Sow for an extra turn if that is possible, and otherwise the fullest pit."""
    size, _store, _other_store, *pits = map(int, board.strip("<>").split(","))
    mine = dict(enumerate(pits[:size], start=1))
    again = [pit for pit, seeds in mine.items() if pit + seeds == size + 1]
    return max(again) if again else max(mine, key=lambda pit: mine[pit])


host = os.environ.get("KGP_HOST", "127.0.0.1")
port = int(os.environ.get("KGP_PORT", "2671"))
with socket.create_connection((host, port)) as server:
    for line in server.makefile(encoding="utf-8"):
        match line.split():
            case [_, "kgp", *_]:
                server.sendall(b'set info:name "Greedy"\r\nmode freeplay\r\n')
            case [number, "state", board]:
                move = f"@{number} move {choose(board)}\r\n@{number} yield\r\n"
                server.sendall(move.encode())
            case [number, "ping", *_]:
                server.sendall(f"@{number} pong\r\n".encode())
            case [_, "set", "plansza:result", result]:
                print(result.strip('"'))
            case ["goodbye"]:
                break
