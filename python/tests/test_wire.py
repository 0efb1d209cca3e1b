import pickle

import numpy as np
import pytest
from plansza import InputError, wire
from plansza.wire import Builder, Circuit


def test_the_adder_adds_arrays():
    a, b = np.random.default_rng(1).integers(0, 16, (2, 50))
    trace = Circuit.load("adder").trace({"a": a, "b": b})
    assert trace.values["sum"].tolist() == (a + b).tolist()
    assert trace.to_pandas()["sum"].tolist() == (a + b).tolist()
    waves = trace.to_numpy()[:, list(trace.pulses).index("a0")]
    assert np.array_equal(waves[:: trace.period][:50], a & 1)


def test_a_machine_is_built_from_equations_and_from_a_file(tmp_path):
    (tmp_path / "toggle.wire").write_text("Logic\nnext q = q ^ t\nEnd\n")
    for source in ["next q = q ^ t", tmp_path / "toggle.wire"]:
        toggle = wire.build(source)
        assert toggle.trace({"t": [1, 0, 1, 1, 0]}).values["q"].tolist()[:5] == [0, 1, 1, 0, 1]
        assert toggle.test().passed and toggle.check() == []


def test_a_part_of_ones_own_is_defined_placed_and_described():
    gate = Builder().input("a", 0, 0).input("b", 0, 6).part("AND", 0, 0).probe("both", 22, 3)
    circuit = (
        Builder()
        .define("Both", gate)
        .part("Both", 20, 0, name="gate")
        .part("NOT", 60, 3, name="inverter", phase="auto")
        .input("x", 0, 0)
        .input("y", 0, 12)
        .probe("q", 100, 3)
        .join("x", "gate.a")
        .join("y", "gate.b")
        .join("gate.both", "inverter.a")
        .join("inverter.out", "q")
        .build()
    )
    assert str(circuit).startswith("plansza circuit 2\n")
    assert circuit.describe().to_pandas()["q"].tolist() == [1, 1, 1, 0]
    assert Circuit.parse(str(circuit)) == circuit


def test_a_failing_row_says_what_came():
    diode = Builder().input("a", 0, 0).part("Diode", 0, 0).probe("q", 13, 0)
    assert not diode.build().test().passed, "no test is no pass"
    result = diode.table(["a"], ["q"], [([0], [0]), ([1], [0])]).build().test()
    assert not result and [row.actual for row in result.rows if not row.passed] == [{"q": 1}]


def test_a_run_has_the_electrons_that_were_fed():
    diode = Circuit.parse("Input: 0, 0, a\nDiode: 0, 0\nProbe: 13, 0, q")
    assert diode.run(12, {"a": [1]})[12, 0] == 1
    assert diode.run(12) == diode.pattern
    assert diode.animate({"a": [1]}).gif.startswith(b"GIF89a")
    assert diode._repr_png_().startswith(b"\x89PNG")


def test_included_parts_travel_in_a_pickle_and_a_saved_copy(tmp_path):
    (tmp_path / "parts.wire").write_text("Part: Mine\nDiode: 0, 0\nEnd\n")
    (tmp_path / "top.wire").write_text("Include: parts.wire\nMine: 3, 4\n")
    (tmp_path / "elsewhere").mkdir()
    circuit = Circuit.load(tmp_path / "top.wire")
    circuit.save(tmp_path / "elsewhere/copy.wire")
    assert pickle.loads(pickle.dumps(circuit)).pattern == circuit.pattern
    assert Circuit.load(tmp_path / "elsewhere/copy.wire").pattern == circuit.pattern


def test_faults_have_their_places(tmp_path):
    file = tmp_path / "bad.wire"
    file.write_text("Diode: 0, 0\n  Doide: 0, 9\n")
    with pytest.raises(InputError, match="`Diode`") as raised:
        Circuit.load(file)
    assert (raised.value.file, raised.value.line, raised.value.column) == (str(file), 2, 3)
    with pytest.raises(InputError) as raised:
        wire.build("q = a\nr = a & & b")
    assert raised.value.line == 2
    for drive in [{"c": [1]}, {"a": [16]}, {"a": [-1]}]:
        with pytest.raises(InputError):
            Circuit.load("adder").trace(drive)
