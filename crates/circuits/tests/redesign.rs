//! Changes to a design: joining ports, settings, remedies, and parts made of objects.

use plansza_automata::Point;
use plansza_circuits::*;

const COMPARATOR: &str = include_str!("fixtures/cases/comparator.wire");

fn circuit(text: &str) -> Circuit {
    text.parse().unwrap()
}

fn passes(circuit: &Circuit) -> bool {
    let reports = circuit.test().unwrap();
    !reports.is_empty() && reports.iter().all(TestReport::passed)
}

/// Applies remedies for as long as there is one, and gives their names too.
fn mended(mut circuit: Circuit) -> (Circuit, Vec<String>) {
    let mut names = Vec::new();
    while let Some(remedy) = circuit.check().iter().find_map(|warning| circuit.remedy(warning)) {
        names.push(remedy.name().to_owned());
        assert!(names.len() < 10, "{names:?}");
        circuit = circuit.remedied(&remedy).unwrap();
    }
    (circuit, names)
}

#[test]
fn wires_that_are_joined_one_by_one_arrive_in_step() {
    let mut gate = circuit(
        "Input: 0, 0, a\nConductor: 0, 0\nInput: 20, 30, b\nConductor: 20, 30\nAND: 50, 9\nProbe: 72, 12, q\n\
         Table: a b -> q\n0 0 -> 0\n0 1 -> 0\n1 0 -> 0\n1 1 -> 1\nEnd\n",
    );
    gate = gate.joined(Point::new(50, 9), Point::new(0, 0)).unwrap();
    gate = gate.joined(Point::new(20, 30), Point::new(50, 15)).unwrap();
    assert!(gate.text().contains("Wire: a, and1.a\nWire: b, and1.b\n"), "{}", gate.text());
    assert!(gate.check().is_empty() && passes(&gate));
    assert_eq!(circuit(gate.text()).pattern(), gate.pattern());
    assert!(gate.joined(Point::new(0, 0), Point::new(5, 50)).is_err());
}

#[test]
fn a_part_that_is_renamed_keeps_its_wires_and_a_taken_name_is_refused() {
    let pair = circuit("Diode: 0, 0, as one # first\nDiode: 30, 9, as two\nWire: one.out, two.a\n");
    let mut settings = pair.part_settings(1).unwrap();
    settings.alias = Some("uno".to_owned());
    let renamed = pair.with_part_settings(1, &settings).unwrap();
    assert!(renamed.text().contains("as uno # first") && renamed.text().contains("uno.out, two.a"));
    assert_eq!(renamed.pattern(), pair.pattern());
    for name in [Some("TWO"), Some("two words"), None] {
        settings.alias = name.map(str::to_owned);
        assert!(pair.with_part_settings(1, &settings).is_err(), "{name:?}");
    }
}

#[test]
fn remedies_mend_a_wrong_phase_an_open_wire_and_a_late_input() {
    let late = "Input: 0, 0, a\nWire: 0, 0, 20, 0\nInput: -4, 6, b\nWire: -4, 6, 20, 6\nAND: 20, 0\n\
                Probe: 42, 3, q\nTable: a b -> q\n0 1 -> 0\n1 1 -> 1\nEnd\n";
    for (text, remedy) in [
        (&*COMPARATOR.replace(", phase 3", ""), "Set its phase to 3"),
        (include_str!("fixtures/cases/open-wire.wire"), "Lead it to the port"),
        (late, "Have its wires routed"),
    ] {
        let faulty = circuit(text);
        assert!(!passes(&faulty), "{remedy}");
        let (sound, names) = mended(faulty);
        assert_eq!(names[0], remedy);
        assert!(sound.check().is_empty() && passes(&sound), "{names:?}\n{}", sound.text());
    }
}

#[test]
fn any_example_keeps_its_cells_and_its_tests_when_it_is_made_one_part() {
    for example in EXAMPLES.iter().filter(|example| example.name != "primes") {
        let whole = example.circuit();
        let grouped = whole.with_part_of(&whole.objects(), "Whole").unwrap();
        assert_eq!(grouped.pattern().cells(), whole.pattern().cells(), "{}", example.name);
        assert_eq!(passes(&grouped), passes(&whole), "{}", example.name);
        assert!(grouped.with_part_of(&grouped.objects(), "whole").is_err());
    }
}

#[test]
fn a_part_brings_along_the_parts_that_it_is_made_of() {
    let source = circuit(&format!("{COMPARATOR}Part: Twice\nCmp1: 0, 0\nCmp1: 0, 36\nEnd\n"));
    let part = [source.defined_part("Twice", &Placement::at(0, 20)).unwrap()];
    let target = circuit("Diode: 0, 0\n").with_definitions_of(&part).unwrap();
    let placed = target.edited(&[], &part).unwrap();
    assert_eq!(placed.defined_parts().collect::<Vec<_>>(), ["Cmp1", "Twice"]);
    assert_eq!(circuit(placed.text()).pattern(), placed.pattern());
    assert_eq!(placed.with_definitions_of(&part).unwrap().text(), placed.text());
}

#[test]
fn a_blank_table_has_every_row_and_takes_the_place_of_another() {
    let comparator = circuit(COMPARATOR);
    let [block] = &comparator.test_blocks()[..] else { panic!("it has one table") };
    let blank = comparator.blank_table().unwrap();
    assert!(blank.starts_with("Table: a b -> gt eq lt\n  0 0 -> 0 0 0\n  0 1 ->"), "{blank}");
    let reports = comparator.with_lines(block.lines.clone(), &blank).unwrap().test().unwrap();
    assert_eq!((reports.len(), reports[0].rows.len()), (1, 16));
    assert!(reports[0].rows.iter().all(|row| !row.passed()));
}

#[test]
fn clearing_a_later_generation_gives_the_design() {
    let text = include_str!("fixtures/cases/toggle-saved-after-play.wire");
    let design = text.split("Electron").next().unwrap().replace("Generation: 40\n", "");
    assert_eq!(circuit(text).cleared().unwrap().text(), design);
}
