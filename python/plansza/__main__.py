"""`python -m plansza census|tournament|solve`: the jobs that can run on a Dask cluster."""

from __future__ import annotations

import argparse
import importlib.util
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from plansza import ClusterError, Limits, PlanszaError, kalah, life

if TYPE_CHECKING:
    from distributed import Client

_INTERRUPTED = 130


def _add_shared_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler; without one, it runs here")
    add("--threads", type=int, metavar="N", help="the most to use here")
    add("--memory", metavar="SIZE", help="a cap, here or for each thread of a worker")
    add("--json", action="store_true", help="print one line of JSON")


def _add_game_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--pits", type=int, help="on each side; 6 by default")
    add("--seeds", type=int, help="in each pit; 4 by default")
    add("--position", help="a board to start from instead")
    add("--capture", choices=["standard", "empty"])
    add("--pie", action="store_true", default=None, help="North may answer with a swap")


def _parser() -> argparse.ArgumentParser:
    about = "The flags and the files are those of the program `plansza`."
    parser = argparse.ArgumentParser("python -m plansza", description=about)
    jobs = parser.add_subparsers(required=True, metavar="JOB")

    census = jobs.add_parser("census", help="count what soups leave", description=about)
    census.set_defaults(run=_census)
    add = census.add_argument
    add("--seed", required=True, metavar="TEXT")
    add("--soups", required=True, metavar="N", help="such as 1e9")
    add("--from", dest="start", default="0", metavar="I", help="the number of the first")
    add("--rule", default="B3/S23")
    add("--symmetry", default="C1")
    add("-o", "--output", metavar="FILE", help="a .json file to save to and to go on from")

    tournament = jobs.add_parser("tournament", help="rate engines of Kalah", description=about)
    tournament.set_defaults(run=_tournament)
    add = tournament.add_argument
    add("entrants", nargs="+", metavar="ENTRANT", help="two or more, a folder, or a TOML file")
    add("--games", type=int, metavar="N", help="for each pairing")
    add("--time", metavar="T", help="for each move")
    add("--game-time", metavar="T", help="for all of a player's moves, such as 5s+0.1s")
    add("--margin", metavar="T")
    add("--on-timeout", choices=["lose", "random"])
    add("--gauntlet", dest="format", action="store_const", const="gauntlet")
    add("--swiss", dest="format", action="store_const", const="swiss")
    add("--rounds", type=int, metavar="N")
    add("--openings", metavar="KIND|FILE")
    add("--opening-moves", type=int, metavar="N")
    add("--seed", type=int, metavar="S")
    add("--sprt", metavar="ELO0,ELO1")
    add("-j", "--concurrency", type=int, metavar="N", help="games at once, without a scheduler")
    add("-o", "--output", metavar="FOLDER", help="by default one in kalah-tournaments")
    _add_game_flags(tournament)

    solve = jobs.add_parser("solve", help="prove the value of a game of Kalah", description=about)
    solve.set_defaults(run=_solve)
    add = solve.add_argument
    add("--moves", help="to play first, such as '3-6 2'")
    add("--all", action="store_true", help="prove the value of every move")
    add("--time", metavar="T", help="give up after this long")
    add("--checkpoint", metavar="FOLDER", help="keep the proof there, and go on from it")
    _add_game_flags(solve)

    for job in (census, tournament, solve):
        _add_shared_flags(job)
    return parser


def _game(flags: argparse.Namespace) -> kalah.Game | None:
    """None if no flag speaks of it."""
    given = {name: value for name, value in vars(flags).items() if value is not None}
    rules = {name: given[name] for name in ("capture", "pie") if name in given}
    size = {name: given[name] for name in ("pits", "seeds") if name in given}
    if flags.position is not None:
        return kalah.Game.from_board(flags.position, **rules)
    return kalah.Game(**size, **rules) if size or rules else None


def _census(flags: argparse.Namespace, client: Client | None, limits: Limits) -> None:
    found = life.census(
        flags.seed,
        flags.soups,
        start=flags.start,
        rule=flags.rule,
        symmetry=flags.symmetry,
        file=flags.output,
        client=client,
        **limits,
    )
    print(found.to_json() if flags.json else str(found).rstrip())


def _tournament(flags: argparse.Namespace, client: Client | None, limits: Limits) -> None:
    standings = kalah.tournament(
        flags.entrants[0] if len(flags.entrants) == 1 else flags.entrants,
        game=_game(flags),
        games=flags.games,
        format=flags.format,
        rounds=flags.rounds,
        time=flags.time,
        game_time=flags.game_time,
        margin=flags.margin,
        on_timeout=flags.on_timeout,
        openings=flags.openings,
        opening_moves=flags.opening_moves,
        seed=flags.seed,
        sprt=flags.sprt,
        concurrency=flags.concurrency,
        folder=flags.output or True,
        client=client,
        **limits,
    )
    print(standings.to_json() if flags.json else str(standings).rstrip())
    if not any(row.points for row in standings.rows):
        raise PlanszaError("no entrant came to a game; `plansza kalah check` tells why")


def _solve(flags: argparse.Namespace, client: Client | None, limits: Limits) -> None:
    game = _game(flags) or kalah.Game()
    found = kalah.solve(
        game.play(flags.moves) if flags.moves else game,
        all_moves=flags.all,
        time=flags.time,
        checkpoint=flags.checkpoint,
        client=client,
        **limits,
    )
    if flags.json:
        print(found.to_json())
    else:
        print(f"Value {_proven(found)}, best move {found.best}, after {found.nodes:,} nodes")
        for option in found.moves:
            print(f"  {option.move}: {_proven(option)}")
    if not found.exact or not all(option.exact for option in found.moves):
        raise PlanszaError("the proof is not complete; the bounds given are proven")


def _proven(found: kalah.Analysis | kalah.MoveValue) -> str:
    return f"{found.lower:+}" if found.exact else f"from {found.lower:+} to {found.upper:+}"


@contextmanager
def _client(address: str | None) -> Iterator[Client | None]:
    if address is None:
        yield None
        return
    if importlib.util.find_spec("distributed") is None:
        raise ClusterError("a scheduler needs Dask: pip install 'dask[distributed]'")
    from distributed import Client

    try:
        client = Client(address)
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach a scheduler at {address}: {error}") from error
    with client:
        yield client


def main() -> int:
    flags = _parser().parse_args()
    # A batch system ends a job with SIGTERM, and the job should save as it does at Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    has_bar = sys.stderr.isatty() and importlib.util.find_spec("tqdm") is not None
    limits = Limits(threads=flags.threads, memory=flags.memory, progress=has_bar)
    try:
        with _client(flags.scheduler) as client:
            flags.run(flags, client, limits)
    except PlanszaError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted; with a file or a folder, the same command goes on", file=sys.stderr)
        return _INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
