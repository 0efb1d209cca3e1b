import json
import pickle

import numpy as np
import pytest
from plansza import InputError, LimitError, PlanszaWarning, StorageError, life
from plansza.life import Area, Board, Pattern


def torus_step(cells):
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
    neighbours = sum(np.roll(cells, shift, (0, 1)) for shift in shifts)
    return ((neighbours == 3) | (neighbours == 2) & (cells == 1)).astype(np.uint8)


def places(pattern):
    return set(map(tuple, pattern.cells().tolist()))


@pytest.mark.parametrize(("width", "height"), [(1, 1), (7, 63), (65, 64)])
def test_a_torus_runs_as_plain_numpy_does(width, height):
    cells = np.random.default_rng(width).integers(0, 2, (height, width), np.uint8)
    pattern = Pattern.from_numpy(cells, f"B3/S23:T{width},{height}")
    for _ in range(20):
        cells = torus_step(cells)
    assert np.array_equal(pattern.advance(20).to_numpy(), cells)


def test_any_array_of_whole_numbers_is_read_alike():
    cells = np.random.default_rng(1).integers(0, 2, (9, 12))
    plain = Pattern.from_numpy(cells.tolist(), corner=(2**80, -3))
    wide = np.repeat(cells, 2, axis=1)
    for array in [cells.astype(bool), cells.astype(">f4"), np.asfortranarray(cells), wide[:, ::2]]:
        assert Pattern.from_numpy(array, corner=(2**80, -3)) == plain
    assert np.array_equal(plain.to_numpy(Area(2**80, -3, 12, 9)), cells)


@pytest.mark.parametrize("array", [[1, 0], [[0.5]], [[-1]], [[256]], [[2]], [["o"]], [[1], [1, 1]]])
def test_an_array_that_is_no_pattern_is_refused(array):
    with pytest.raises(InputError):
        Pattern.from_numpy(array)


def test_patterns_combine_and_slice_as_sets_do():
    one = Pattern.random(40, 30, seed=1)
    other = Pattern.random(40, 30, seed=2).shifted(7, -4)
    assert places(one | other) == places(one) | places(other)
    assert places(one & other) == places(one) & places(other)
    assert places(one - other) == places(one) - places(other)
    assert places(one ^ other) == places(one) ^ places(other)
    assert places(other[-3:9, :5]) == {(x, y) for x, y in places(other) if -3 <= x < 9 and y < 5}
    assert Pattern.from_cells(other.cells()) == other
    assert not one[5:5, :] and not Pattern()


def test_turning_and_flipping_agree_with_numpy():
    soup = Pattern.random(9, 5, seed=3)
    assert np.array_equal(soup.rotated(90).to_numpy(), np.rot90(soup.to_numpy(), -1))
    assert np.array_equal(soup.flipped("x").to_numpy(), np.fliplr(soup.to_numpy()))


def test_equal_patterns_hash_alike_however_they_were_made():
    glider = Pattern.load("glider")
    far = 2**70
    same = [glider, glider.advance(4 * far).shifted(-far, -far), Pattern.from_cells(glider.cells())]
    assert len(set(same)) == 1
    assert len({hash(Pattern.random(4, 4, seed=seed)) for seed in range(100)}) > 95
    assert glider != glider.with_rule("HighLife")


@pytest.mark.parametrize(
    "pattern",
    [
        Pattern(),
        Pattern.load("gosper-glider-gun").advance(2**90).shifted(-(2**99), 5),
        Pattern.load("x = 4, y = 3, rule = 345/2/4:T9,8\n.2A$ABCA$.2B!").advance(3),
        Pattern.load("glider", rule="LifeHistory").advance(9),
    ],
)
@pytest.mark.filterwarnings("ignore::plansza.PlanszaWarning")
def test_a_pickle_and_a_file_keep_everything(pattern, tmp_path):
    pattern.save(tmp_path / "żółw.mc")
    for copy in [pickle.loads(pickle.dumps(pattern)), Pattern.load(tmp_path / "żółw.mc")]:
        assert (copy, copy.generation, copy.name) == (pattern, pattern.generation, pattern.name)
    assert pattern._repr_png_().startswith(b"\x89PNG")


def test_a_fault_in_a_file_has_its_place(tmp_path):
    file = tmp_path / "bad.rle"
    file.write_text("#N x\nx = 1, y = 1\no$?!")
    with pytest.raises(InputError) as raised:
        Pattern.load(file)
    for error in [raised.value, pickle.loads(pickle.dumps(raised.value))]:
        assert (error.file, error.line, error.column) == (str(file), 3, 3)
        assert str(error).startswith(f"{file}, line 3, column 3: ")
    with pytest.raises(StorageError, match="did you mean the built-in `glider`"):
        Pattern.load("glidr")


def test_a_format_that_loses_something_warns(tmp_path):
    with pytest.warns(PlanszaWarning, match="rule"):
        Pattern.load("glider", rule="HighLife").save(tmp_path / "glider.cells")


def test_what_cannot_fit_is_refused_at_once():
    huge = Pattern.load("gosper-glider-gun").advance(2**40)
    for too_much in [huge.to_numpy, huge.cells, lambda: Pattern.random(2**31, 2**31)]:
        with pytest.raises(LimitError):
            too_much()
    with pytest.raises(LimitError):
        Pattern.random(64, 64).with_rule("B2/S").advance(1e6, memory="4M")


@pytest.mark.parametrize("generations", [-1, 0.5, "many", 2**1025])
def test_a_bad_number_of_generations_is_refused(generations):
    with pytest.raises(InputError):
        Pattern.load("glider").advance(generations)


def test_a_gun_is_identified_with_what_it_emits():
    found = Pattern.load("gosper-glider-gun").identify()
    assert (found.kind, found.period, found.objects[0].apgcode) == ("gun", 30, "xq4_153")
    assert "period 30" in str(found)


def test_a_board_is_the_same_torus_upside_down():
    board = Board(6, [(1, 5), (2, 4), (0, 3), (1, 3), (2, 3)])
    assert board.to_numpy()[:3, :3].tolist() == Pattern.load("glider").to_numpy().tolist()
    assert board.next_generation().to_pattern() == board.to_pattern().advance(1)
    assert pickle.loads(pickle.dumps(board)) == board and board.is_alive(1, 5)
    with pytest.raises(InputError):
        Board(3, [(3, 0)])


def test_a_census_goes_on_from_its_file_and_refuses_another_series(tmp_path):
    file = tmp_path / "census.json"
    life.census("k_abc", 100, start=50, file=file)
    whole = life.census("k_abc", 300, file=file)
    assert whole == life.census("k_abc", 300, threads=1) == life.Census.load(file)
    assert pickle.loads(pickle.dumps(whole)) == whole
    assert whole.to_pandas()["count"].sum() == whole.objects
    rare = whole.rows[-1]
    assert rare.apgcode in [one.apgcode for one in whole.soup(rare.soups[0]).identify().objects]
    with pytest.raises(InputError, match="seed"):
        life.census("other", 10, file=file)
    with pytest.raises(InputError):
        whole + whole


def test_a_census_moves_between_python_and_the_command_line(program, tmp_path):
    file = tmp_path / "census.json"
    life.census("k_abc", 100, file=file)
    printed = program("life", "census", "--seed", "k_abc", "--soups", 200, "-o", file, "--json")
    assert json.loads(printed)["objects"] == life.census("k_abc", 200).objects
    assert life.census("k_abc", 300, file=file) == life.census("k_abc", 300)


def test_a_notebook_gets_a_table_of_pictures_and_a_gif():
    assert life.census("<b>", 20)._repr_html_().count("data:image/png") > 5
    assert Pattern.load("glider").animate(follow=True).gif.startswith(b"GIF89a")
