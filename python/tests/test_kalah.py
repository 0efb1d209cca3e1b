import functools
import json
import pickle
import random
import threading

import numpy as np
import pytest
from plansza import IllegalMoveError, InputError, kalah
from plansza.kalah import Game, GameBatch, Record

SMALL = Game(pits=4, seeds=3)


@functools.cache
def minimax(board):
    game = Game.from_board(board)
    if game.is_over:
        return game.stores[0] - game.stores[1]
    return max(value_of_move(game, move) for move in game.legal_moves)


def value_of_move(game, move):
    after = game.play(move)
    value = minimax(tuple(after.to_numpy().tolist()))
    return value if after.to_move == game.to_move else -value


def first_pit(game):
    return game.legal_moves[0]


def test_the_values_of_a_batch_are_those_of_minimax():
    boards = np.random.default_rng(1).integers(0, 3, (5, 20, 8))
    values = kalah.values(boards)
    move_values = kalah.move_values(boards)
    for index in np.ndindex(values.shape):
        game = Game.from_board(boards[index])
        assert values[index] == minimax(tuple(boards[index].tolist()))
        legal = {move: value_of_move(game, move) for move in game.legal_moves}
        assert move_values[index].tolist() == [legal.get(pit) for pit in (1, 2, 3)]
    assert kalah.values(np.zeros((0, 14))).shape == (0,)


@pytest.mark.parametrize("boards", [[1, 2, 3], [[-1, 0, 1, 0]], [[2000, 0, 1, 0]], 7])
def test_what_is_no_board_is_refused(boards):
    with pytest.raises(InputError):
        kalah.values(boards)


@pytest.mark.parametrize("move", [3, 7, 0, -1, "swap", None, 2.5])
def test_an_illegal_move_is_refused(move):
    with pytest.raises(IllegalMoveError):
        Game().play(3).play(move)


def test_games_and_records_are_values(tmp_path):
    game = Game(pie=True, capture="empty").play(1, "swap", np.int64(6))
    assert pickle.loads(pickle.dumps(game)) == game != game.truncated(2)
    assert game.moves == [1, "swap", 6] and Game().play("3-6 2") == Game().play(3, 6, 2)
    Record(game, "Łukasz", "Bo").save(tmp_path / "game.kalah")
    assert Record.load(tmp_path / "game.kalah").names == ("Łukasz", "Bo")
    (tmp_path / "bad.kalah").write_text("kalah-record 1\nstart <1,0,0,1,1>\nsouth 2\n")
    with pytest.raises(InputError) as raised:
        Record.load(tmp_path / "bad.kalah")
    assert (raised.value.file, raised.value.line) == (str(tmp_path / "bad.kalah"), 3)


def test_a_review_accounts_for_the_result():
    record = kalah.play(first_pit, "engine", SMALL, time=60)
    south, north = record.game.stores
    review = kalah.review(record, time=60)
    assert review.given_away == ((6 - (south - north)) / 2, 0)
    assert len(review.to_pandas()) == len(record.game.moves)


def test_a_solve_that_runs_out_of_time_gives_bounds():
    found = kalah.solve(Game(seeds=8), time="50ms")
    assert not found.exact and found.lower < found.upper


def test_a_batch_plays_as_single_games_do():
    chance = random.Random(1)
    batch = GameBatch(50, SMALL)
    games = [SMALL] * len(batch)
    endings = 0
    for _ in range(60):
        moves = [chance.choice(game.legal_moves) for game in games]
        step = batch.step(np.array(moves) - 1)
        last_boards = iter(step.last_boards)
        for index, move in enumerate(moves):
            mover = games[index].to_move
            game = games[index].play(move)
            assert step.ended[index] == game.is_over
            assert step.rewards[index] == {mover: 1, None: 0}.get(game.winner, -1)
            if game.is_over:
                assert np.array_equal(next(last_boards), game.to_numpy(mover))
                game = SMALL
                endings += 1
            assert np.array_equal(step.boards[index], game.to_numpy())
            assert (np.flatnonzero(step.legal[index]) + 1).tolist() == game.legal_moves
            assert step.north_to_move[index] == (game.to_move == "north")
            games[index] = game
    assert endings > 100


@pytest.mark.parametrize(("side", "value"), [("south", 6), ("north", -6)])
def test_perfect_play_against_the_engine_ends_in_the_games_value(side, value):
    batch = GameBatch(2, SMALL, opponent="engine", side=side, time=60)
    engine = kalah.Engine()
    step = batch.look()
    while not step.ended[0]:
        step = batch.step(engine.move_values(step.boards).argmax(axis=1))
    assert step.last_boards[0, 4] - step.last_boards[0, 9] == value
    assert step.rewards[0] == np.sign(value)


def test_a_function_that_misbehaves_loses_and_is_explained():
    def raises(game):
        raise RuntimeError("<lost>")

    release = threading.Event()
    players = {"raises": raises, "far": lambda _: 9, "none": lambda _: None}
    told = {"raises": "raised RuntimeError: <lost>", "far": "no pit 9", "none": "returned None"}
    for name, player in players.items():
        standings = kalah.tournament({name: player, "easy": "easy"}, games=2, time=60)
        assert (standings.rows[1].name, standings.rows[1].forfeits) == (name, 2)
        assert told[name] in standings.games[0].detail
        assert "<lost>" not in standings.games._repr_html_()
    standings = kalah.tournament([lambda _: release.wait(), "easy"], games=2, time="100ms")
    release.set()
    assert [record.ending for record in standings.records()] == ["time", "time"]


def test_a_tournament_moves_between_python_and_the_command_line(program, tmp_path):
    kalah.tournament(["easy", "random"], games=4, folder=tmp_path)
    journal = (tmp_path / "journal.jsonl").read_text()
    printed = program(
        "kalah", "tournament", "easy", "random", "--games", 8, "-o", tmp_path, "--json"
    )
    assert (tmp_path / "journal.jsonl").read_text().startswith(journal)
    whole = kalah.tournament(["easy", "random"], games=8)
    assert json.loads(printed)["games"] == json.loads(whole.to_json())["games"]


def test_a_proof_moves_between_python_and_the_command_line(program, tmp_path):
    found = kalah.solve(SMALL, checkpoint=tmp_path)
    printed = program(
        "kalah", "solve", "--pits", 4, "--seeds", 3, "--checkpoint", tmp_path, "--json"
    )
    assert (json.loads(printed)["value"], json.loads(printed)["nodes"]) == (6, found.nodes)
    with pytest.raises(InputError, match="another game"):
        kalah.solve(Game(), checkpoint=tmp_path)
