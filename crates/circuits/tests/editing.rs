//! Objects that are moved and turned, against the same done to their cells.

use plansza_automata::{Cell, Universe};
use plansza_circuits::*;

fn rearranged(circuit: &Circuit, change: impl Fn(Object) -> Object) -> Circuit {
    let objects = circuit.objects();
    circuit.edited(&objects, &objects.iter().cloned().map(change).collect::<Vec<_>>()).unwrap()
}

#[test]
fn every_example_can_be_turned_and_mirrored_line_for_line() {
    for example in EXAMPLES {
        let mut circuit = example.circuit();
        for step in 0..6 {
            let cells = circuit.pattern().cells().clone();
            let expected = if step % 3 == 2 { cells.mirrored() } else { cells.turned() };
            circuit = rearranged(&circuit, |object| {
                if step % 3 == 2 { object.mirrored() } else { object.turned() }.translated(5, -step)
            });
            assert_eq!(*circuit.pattern().cells(), expected.translated(5, -step), "{circuit:?}");
        }
        assert_eq!(circuit.text().lines().count(), example.text.lines().count());
        assert_eq!((circuit.warnings(), circuit.timing_warnings()), (vec![], vec![]));
    }
}

#[test]
fn a_moved_part_keeps_its_line_its_name_and_its_comment() {
    let text =
        "# Top\nclock 0 0 period 9 phase 2 as tick // the beat\nDiode: 30, 0  # gone\nHead: 9, 9\n";
    let circuit: Circuit = text.parse().unwrap();
    let objects = circuit.objects();
    let edited = circuit.edited(&objects[..2], &[objects[0].clone().translated(1, 2)]).unwrap();
    assert_eq!(
        edited.text(),
        "# Top\nClock: 1, 2, 9, phase 2, as tick // the beat\n# gone\nHead: 9, 9\n"
    );
}

#[test]
fn objects_on_a_torus_lie_where_its_pattern_has_them() {
    let circuit: Circuit = "Board: 40, 20, wrapped\nDiode: 3, 4".parse().unwrap();
    let diode = circuit.objects().remove(0);
    assert_eq!(circuit.pattern().cells().list(99).unwrap(), diode.cells());
    let probe = Object::probe("end", diode.outputs()[0].x, diode.outputs()[0].y);
    assert!(circuit.edited(&[], &[probe]).unwrap().text().ends_with("Probe: 16, 4, end\n"));
    let refusal = circuit.edited(&[], &[diode.translated(30, 0)]).unwrap_err();
    assert!(matches!(refusal.problem, Problem::OffBoard { .. }));
}

#[test]
fn a_probe_keeps_a_conductor_and_a_bus_goes_with_its_member() {
    let text = "Wire: 0, 0, 5, 0\nProbe: 0, 0, a\nProbe: 5, 0, b\nBus: both, a, b\n";
    let circuit: Circuit = text.parse().unwrap();
    let edited = circuit.edited(&circuit.objects()[..2], &[]).unwrap();
    assert_eq!(edited.text(), "Probe: 5, 0, b\nConductor: 5, 0\n");
    assert!(circuit.edited(&[], &[Object::probe("c # d\nWire: 0, 0, 9, 9", 0, 0)]).is_err());
}

#[test]
fn a_clock_is_listed_in_the_phase_of_the_generation() {
    let circuit: Circuit = "Clock: 0, 0, 7".parse().unwrap();
    let mut universe = Universe::new(circuit.pattern(), &Default::default()).unwrap();
    universe.advance(u128::MAX).unwrap();
    let later: Circuit = circuit.save(universe.pattern()).unwrap().parse().unwrap();
    let cells: Vec<Cell> = universe.cells().list(999).unwrap();
    assert_eq!(later.objects()[0].cells(), cells);
}

#[test]
fn a_renamed_signal_is_renamed_in_buses_and_tests() {
    let text =
        "Wire: 0 0 5 0\nInput a 0 0 # a\nProbe: 5, 0, b\nBus: n, A\nTable: a -> b\n1 -> 1\nEnd\n";
    let circuit: Circuit = text.parse().unwrap();
    let expected = text.replace(" a ", " go ").replace(", A", ", go");
    assert_eq!(circuit.renamed("a", "go").unwrap().text(), expected);
    assert!(["b", "two words", ""].iter().all(|name| circuit.renamed("a", name).is_err()));
}
