//! Editing and running as plain state.

use std::sync::Arc;
use std::sync::mpsc;

use plansza_automata::wireworld::{CONDUCTOR, EMPTY};
use plansza_automata::{
    BigUint, Bounds, Budget, Cells, Neighbourhood, Pattern, Rule, RunOptions, Universe,
};
use plansza_circuits::{Circuit, Example, Object, Part, Placement, TraceOptions};
use plansza_live::*;

fn classic(name: &str) -> Session {
    Session::new(Pattern::classic(name).unwrap().into(), RunOptions::default())
}

fn circuit(text: &str) -> Session {
    Session::new(text.parse::<Circuit>().unwrap().into(), RunOptions::default())
}

fn spot(x: i64, y: i64) -> BigPoint {
    BigPoint::new(x.into(), y.into())
}

fn stroke(points: &[(i64, i64)]) -> Stroke {
    let mut stroke = Stroke::at(spot(points[0].0, points[0].1));
    points.iter().for_each(|&(x, y)| stroke.extend_to(&spot(x, y)));
    stroke
}

fn cells(session: &Session) -> Cells {
    session.frame().pattern().cells().clone()
}

/// The circuit's file, less its first line.
fn text(session: &Session) -> String {
    session.frame().drawing().circuit().unwrap().text().split_once('\n').unwrap().1.to_owned()
}

fn go_to(session: &mut Session, generation: u64) {
    session.go_to(&generation.into(), false).unwrap();
}

fn plainly(pattern: Pattern, generations: u64) -> Cells {
    let mut universe = Universe::new(pattern, &RunOptions::default()).unwrap();
    universe.advance(generations).unwrap();
    universe.cells().clone()
}

#[test]
fn any_generation_is_reached_from_any_other() {
    let mut session = classic("acorn");
    for generation in [700, 3, 5000, 4999, 701, 0, 1 << 30, 12] {
        go_to(&mut session, generation);
        assert_eq!(cells(&session), plainly(Pattern::classic("acorn").unwrap(), generation));
    }
}

#[test]
fn every_edit_is_undone_and_redone() {
    let mut session = classic("gosper-glider-gun");
    let block = Piece::of(&Pattern::classic("block").unwrap().into(), &Rule::life()).unwrap();
    let mut states = vec![session.frame().pattern().clone()];
    for edit in [
        Edit::Paint(stroke(&[(0, 20), (9, 23)]), 1),
        Edit::Paint(stroke(&[(0, 4), (40, 4)]), 0),
        Edit::Turn,
        Edit::Mirror,
        Edit::Flip,
        Edit::Move(spot(7, -50)),
        Edit::Place(Arc::new(block), spot(-9, -9), PasteMode::Or),
        Edit::Fill { area: Bounds::new(0, 0, 30u32, 30u32), density: 0.4, seed: 9 },
        Edit::Delete,
        Edit::Rule("HighLife".parse().unwrap()),
    ] {
        session.select(&Pick::Area(Bounds::new(0, 0, 25u32, 22u32))).unwrap();
        session.edit(edit).unwrap();
        assert_ne!(Some(session.frame().pattern()), states.last());
        states.push(session.frame().pattern().clone());
    }
    for state in states.iter().rev().skip(1) {
        session.undo();
        assert_eq!(session.frame().pattern(), state);
    }
    assert!(!session.can_undo() && session.frame().revision == 0);
    for state in &states[1..] {
        session.redo();
        assert_eq!(session.frame().pattern(), state);
    }
}

#[test]
fn a_selection_harms_nothing_that_it_passes_over() {
    let mut session = classic("gosper-glider-gun");
    let before = cells(&session);
    session.select(&Pick::Area(Bounds::new(9, 1, 9u32, 8u32))).unwrap();
    let there = [Edit::Move(spot(11, 0)), Edit::Turn, Edit::Flip, Edit::Turn, Edit::Turn];
    let back = [Edit::Turn, Edit::Turn, Edit::Flip, Edit::Turn, Edit::Turn, Edit::Turn];
    there.into_iter().chain(back).for_each(|edit| session.edit(edit).unwrap());
    session.edit(Edit::Move(spot(-11, 0))).unwrap();
    assert_eq!(cells(&session), before);
}

#[test]
fn life_is_reset_to_its_last_edit() {
    let mut session = classic("glider");
    go_to(&mut session, 8);
    session.edit(Edit::Paint(stroke(&[(50, 0), (52, 0)]), 1)).unwrap();
    let edited = cells(&session);
    go_to(&mut session, 21);
    session.reset().unwrap();
    assert_eq!((cells(&session), session.frame().generation()), (edited.clone(), &8u32.into()));

    // The run before the edit is still there, and so is the edit.
    go_to(&mut session, 7);
    assert_eq!(cells(&session), plainly(Pattern::classic("glider").unwrap(), 7));
    session.undo();
    session.undo();
    assert_eq!(cells(&session), edited);
    session.reset().unwrap();
    assert_eq!(cells(&session), *Pattern::classic("glider").unwrap().cells());
}

#[test]
fn a_clock_placed_during_a_run_is_in_step_and_outlasts_a_reset() {
    let mut session = circuit("Clock: 0, 0\nWire: 0, 40, 30, 40\nHead: 0, 40\n");
    go_to(&mut session, 1003);
    session.edit(Edit::Add(Object::part(Part::Clock(7), &Placement::at(0, 20)))).unwrap();
    let both: Circuit =
        "Clock: 0, 0\nWire: 0, 40, 30, 40\nHead: 0, 40\nClock: 0, 20, 7".parse().unwrap();
    assert_eq!(cells(&session), plainly(both.pattern(), 1003));
    session.reset().unwrap();
    assert_eq!(cells(&session), *both.pattern().cells());
}

#[test]
fn the_eraser_cuts_a_wire_and_takes_a_part_whole() {
    let mut session =
        circuit("Wire: -20, 0, 0, 0\nDiode: 0, 0\nHead: 2, 0\nProbe: 13, 0, end\nHead: -9, 0");
    session.edit(Edit::Paint(stroke(&[(-9, -1), (-9, 1)]), EMPTY)).unwrap();
    session.edit(Edit::Paint(stroke(&[(11, 0)]), EMPTY)).unwrap();
    assert_eq!(text(&session), "Wire: -20, 0,  -10, 0\nWire: -8, 0,  0, 0\n");
}

#[test]
fn a_part_takes_its_electrons_and_probes_along() {
    let mut session = circuit(
        "Wire: -5, 0, 0, 0\nDiode: 0, 0 # mine\nHead: 2, 0\nHead: -4, 0\nProbe: 13, 0, end",
    );
    session.select(&Pick::Object(spot(3, 0))).unwrap();
    session.edit(Edit::Move(spot(0, 9))).unwrap();
    assert_eq!(
        text(&session),
        "Wire: -5, 0, 0, 0\nDiode: 0, 9 # mine\nProbe: 13, 9, end\nElectronHead: -4, 0\nElectronHead: 2, 9\n"
    );
}

#[test]
fn an_area_cuts_wires_and_its_copy_gets_names_of_its_own() {
    let mut session = circuit("Wire: 0, 0, 9, 0\nProbe: 9, 0, end");
    session.select(&Pick::Area(Bounds::new(5, -2, 9u32, 5u32))).unwrap();
    let piece = session.selection().unwrap().piece.clone().unwrap();
    session.edit(Edit::Delete).unwrap();
    for row in [3, 6] {
        session.edit(Edit::Place(Arc::clone(&piece), spot(0, row), PasteMode::Or)).unwrap();
    }
    let copies = "Probe: 9, 3, end\nWire: 5, 3,  9, 3\nProbe: 9, 6, end1\nWire: 5, 6,  9, 6\n";
    assert_eq!(text(&session), format!("Wire: 0, 0,  4, 0\n{copies}"));
}

#[test]
fn a_failed_edit_changes_nothing() {
    let mut session = circuit("Board: 20, 20, wrapped\nDiode: 0, 5");
    let before = text(&session);
    assert!(session.edit(Edit::Paint(stroke(&[(0, 0), (30, 0)]), CONDUCTOR)).is_err());
    assert!(session.edit(Edit::Inject(stroke(&[(8, 8)]))).is_err());
    assert_eq!((text(&session), session.can_undo()), (before, false));
}

#[test]
fn a_drawing_of_single_cells_becomes_a_circuit_with_its_first_part() {
    let wires = Example::named("xor").unwrap().circuit().pattern();
    let mut session = Session::new(wires.into(), RunOptions::default());
    session.edit(Edit::Add(Object::probe("out", 18, 12))).unwrap();
    assert!(text(&session).ends_with("Probe: 18, 12, out\n"));
    let blank = Drawing::blank(Rule::wireworld(Neighbourhood::VonNeumann));
    assert!(blank.circuit().unwrap().text().contains("von-neumann"));
}

#[test]
fn live_waveforms_are_those_of_the_test_bench() {
    let adder = Example::named("full-adder").unwrap().circuit();
    let mut options = TraceOptions::default();
    options.drive = ["a", "c"].map(|input| (input.to_owned(), vec![1; 100])).into();
    options.generations = Some(300);
    let trace = adder.trace(&options).unwrap();

    let mut session = Session::new(adder.into(), RunOptions::default());
    ["a", "c"].into_iter().for_each(|input| session.hold(input, true));
    for generation in [20, 297, 99] {
        go_to(&mut session, generation);
        let signals = &session.frame().signals;
        assert_eq!(u64::from(signals.known), (generation + 1).min(128));
        for signal in &signals.list {
            let channel =
                trace.channels.iter().find(|channel| channel.name == signal.name).unwrap();
            for age in 0..signals.known {
                let fired = channel.pulses.contains(&(generation - u64::from(age)));
                assert_eq!(
                    signal.heads >> age & 1 == 1,
                    fired,
                    "{} {age} before {generation}",
                    signal.name
                );
            }
        }
    }
}

#[test]
fn a_fast_circuit_looks_the_same_in_every_frame() {
    let mut session = circuit("Clock: 0, 0, 12, left\nWire: 0, 0, -30, 0\nWire: 0, 30, 9, 30");
    let exposure = |session: &mut Session, generation: u64| {
        session.go_to(&generation.into(), true).unwrap();
        session.frame().exposure.as_ref().unwrap().pattern().cells().clone()
    };
    let first = exposure(&mut session, 100);
    assert_eq!(first.count(CONDUCTOR), 10u32.into(), "the idle wire stays dark");
    for generation in [101, 103, 108, 1133, 1 << 40] {
        assert_eq!(exposure(&mut session, generation), first);
    }
}

#[test]
fn a_run_with_no_end_in_sight_is_stopped_and_goes_on_rightly() {
    let area = Bounds::new(-256, -256, 512u32, 512u32);
    let start = Drawing::blank("Seeds:T512,512".parse().unwrap()).filled(&area, 0.3, 1).unwrap();
    let (sender, wakes) = mpsc::channel();
    let session = Session::new(start.clone(), RunOptions::default());
    let runner = Runner::new(session, Speed::new(0), move || sender.send(()).unwrap_or(()));
    runner.send(Command::GoTo(BigUint::from(1u32) << 200));
    wakes.recv().unwrap();
    runner.send(Command::Pause);
    let status = runner.settled_status();
    assert_eq!(status.motion, Motion::Paused);
    let reached = u64::try_from(status.frame.generation()).unwrap();
    assert_eq!(*status.frame.pattern().cells(), plainly(start.pattern, reached));
}

#[test]
fn a_circuit_with_probes_has_the_engines_cells_after_steps_and_leaps() {
    let start = "Board: 90, 60, wrapped\nClock: 5, 9, 7\nWire: 14, 9, 40, 9\nProbe: 40, 9, end";
    let mut session = circuit(start);
    let pattern = session.frame().pattern().clone();
    for generation in [1, 2, 127, 400, 401, 90, 1 << 40, 5] {
        go_to(&mut session, generation);
        assert_eq!(cells(&session), plainly(pattern.clone(), generation), "{generation}");
    }
}

#[test]
fn a_part_of_the_users_snaps_to_a_wire() {
    let session = circuit("Part: Mine\nDiode: 0, 0\nInput: 0, 0, in\nEnd\nWire: -9, 4, 20, 4");
    let schematic = session.frame().schematic.clone().unwrap();
    let mine = schematic.circuit.defined_part("Mine", &Placement::at(0, 0)).unwrap();
    assert_eq!(schematic.snap(&[mine], &spot(21, 5)), spot(20, 4));
}

#[test]
fn a_stopped_budget_ends_a_run_and_an_animation() {
    let budget = Budget::default();
    budget.stop();
    let adder = Drawing::from(Example::named("adder").unwrap().circuit());
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("adder.gif");
    assert!(adder.save(&file, 1, &budget).is_err() && !file.exists());
    assert!(Session::new(adder, budget.into()).go_to(&9u32.into(), false).is_err());
}

#[test]
fn a_panic_on_the_runners_thread_is_reported_and_leaves_the_frame() {
    let (sender, wakes) = mpsc::channel();
    let is_first_wake = std::cell::Cell::new(true);
    let runner = Runner::new(classic("glider"), Speed::new(0), move || {
        assert!(!is_first_wake.replace(false), "a bug");
        sender.send(()).unwrap();
    });
    runner.send(Command::Play);
    wakes.recv().unwrap();
    assert!(runner.failures().any(|failure| failure.message.ends_with("a bug")));
    assert_eq!(runner.settled_status().frame.population, 5u32.into());
}

#[test]
fn whatever_repeats_is_rewound_to_what_it_came_from() {
    let budget = Budget::default();
    let cells_of = |name: &str| Pattern::classic(name).unwrap().cells().clone();
    let fleet = cells_of("glider").under(&cells_of("pulsar").translated(-40, 9));
    for cells in [cells_of("glider"), cells_of("pentadecathlon"), fleet] {
        let start = Pattern::classic("block").unwrap().with_cells(cells);
        let mut piece = Piece::of(&start.clone().into(), &Rule::life()).unwrap();
        let placed = piece.pattern().cells().clone();
        for back in 1..=7 {
            piece = piece.phased(Phasing::Rewind, &budget).unwrap();
            assert_eq!(plainly(piece.pattern().clone(), back), placed);
        }
    }
}
