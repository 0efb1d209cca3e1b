//! The model of a circuit against its text, and the simulator against the engines.

use plansza_automata::wireworld::{CONDUCTOR, EMPTY};
use plansza_automata::{Cell, Cells, Neighbourhood, Point, Universe};
use plansza_circuits::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

/// Whatever was reached by edits must be just what its text says.
#[track_caller]
fn assert_agrees_with_its_text(circuit: &Circuit) {
    let read: Circuit = circuit.text().parse().unwrap();
    assert_eq!(circuit.pattern(), read.pattern(), "{circuit:?}");
    assert_eq!(circuit.objects(), read.objects(), "{circuit:?}");
    assert_eq!(circuit.warnings(), read.warnings(), "{circuit:?}");
    assert_eq!(circuit.timing_warnings(), read.timing_warnings(), "{circuit:?}");
    assert_eq!(circuit.test(), read.test(), "{circuit:?}");
}

#[test]
fn random_edits_leave_the_model_as_its_text_says() {
    let mut random = SplitMix64::seed_from_u64(1);
    let mut below = |end: usize| random.next_u32() as usize % end;
    for name in ["adder", "not", "two-diodes"] {
        let mut circuit = Example::named(name).unwrap().circuit();
        for round in 0..30 {
            let objects = circuit.objects();
            let chosen = [objects[below(objects.len())].clone()];
            circuit = match below(5) {
                0 if objects.len() > 1 => circuit.edited(&chosen, &[]).unwrap(),
                1 => circuit.edited(&chosen, &[chosen[0].clone().turned()]).unwrap(),
                2 => {
                    circuit.edited(&[], &[Object::probe(&format!("p{round}x"), round, -5)]).unwrap()
                }
                3 => circuit.renamed(chosen[0].name(), &format!("longer_name_{round}")).unwrap(),
                _ => {
                    let mut universe =
                        Universe::new(circuit.pattern(), &Default::default()).unwrap();
                    universe.advance(below(20)).unwrap();
                    let later = circuit.with_pattern(universe.pattern()).unwrap();
                    assert_eq!(later.text(), circuit.save(universe.pattern()).unwrap());
                    later
                }
            };
            assert_agrees_with_its_text(&circuit);
        }
    }
}

#[test]
fn every_edit_keeps_the_torus_and_the_neighbourhood() {
    let mut options = CircuitOptions::default();
    options.torus = Some((40, 20));
    options.neighbourhood = Some(Neighbourhood::VonNeumann);
    let circuit = Circuit::read("Diode: 3, 4\nProbe: 16, 4, end".into(), &options).unwrap();
    let diode = [circuit.objects().remove(0)];
    for changed in [
        circuit.edited(&diode, &[diode[0].clone().translated(0, 2)]).unwrap(),
        circuit.edited(&circuit.objects(), &[]).unwrap(),
        circuit.renamed("end", "out").unwrap(),
        circuit.with_pattern(&circuit.pattern()).unwrap(),
        CircuitBuilder::from(circuit.clone()).input("a", Point::new(3, 4)).build().unwrap(),
    ] {
        assert_eq!(changed.rule(), circuit.rule());
    }
    assert!(circuit.edited(&diode, &[diode[0].clone().translated(30, 0)]).is_err());
}

#[test]
fn a_built_circuit_has_parts_of_its_own_with_ports() {
    let mut turned = Placement::at(20, 0);
    turned.direction = Direction::Down;
    let circuit = CircuitBuilder::new()
        .comment("one way")
        .define("Valve", |body| {
            body.part(Part::Diode, &Placement::at(0, 0))
                .input("in", Point::new(0, 0))
                .probe("out", Point::new(13, 0))
        })
        .defined_part("Valve", &turned)
        .wire(&[Point::new(20, 13), Point::new(20, 16)])
        .input("a", Point::new(20, 0))
        .probe("b", Point::new(20, 16))
        .bus("n", &["b"])
        .period(8)
        .sequence(&["a"], &["n"], [RowValues::new([1], [Some(1)]), RowValues::new([0], [None])])
        .build()
        .unwrap();
    assert_agrees_with_its_text(&circuit);
    assert!(circuit.test().unwrap()[0].passed());

    let valve = circuit.objects().remove(0).translated(1, 0);
    let ports: Vec<_> = valve.ports().iter().map(|port| (&*port.name, port.place)).collect();
    assert_eq!(ports, [("in", Point::new(21, 0)), ("out", Point::new(21, 13))]);
    assert_eq!(valve.ports()[1].kind, TerminalKind::Probe);

    let injected = CircuitBuilder::new().probe("a\nWire: 0, 0, 9, 9", Point::new(0, 0)).build();
    assert_eq!(injected.unwrap_err().place.line, 2);
}

#[test]
fn the_simulator_agrees_with_the_engines() {
    let mut random = SplitMix64::seed_from_u64(2);
    let headers =
        ["", "Neighbourhood: von-neumann", "Board: 12, 12, wrapped", "Board: 2, 1, wrapped"];
    for header in headers {
        let size = if header.contains("2, 1,") { Point::new(2, 1) } else { Point::new(12, 12) };
        let mut builder = CircuitBuilder::new().text(header);
        for index in 0..size.x * size.y {
            let state = [0, 0, 1, 2, 3, 3, 3, 3][random.next_u32() as usize % 8];
            builder = builder.cell(Cell { x: index % size.x, y: index / size.x, state });
        }
        let circuit = builder.build().unwrap();
        let mut universe = Universe::new(circuit.pattern(), &Default::default()).unwrap();
        let mut simulator = Simulator::new(&circuit);
        for generation in 0..60 {
            let expected =
                universe.cells().map_states(|state| if state == CONDUCTOR { EMPTY } else { state });
            assert_eq!(simulator.electrons().collect::<Cells>(), expected, "{header} {generation}");
            if generation == 30 {
                universe.advance(7u32).unwrap();
                simulator.set_electrons(universe.cells());
            }
            universe.advance(1u32).unwrap();
            simulator.tick();
        }
    }
}
