//! The cache of endgame tables, in good health and bad.

use std::fs;
use std::path::Path;

use plansza_kalah::{
    BuildError, Cache, Capture, Engine, EngineOptions, Game, Limits, Position, Rules, Scope,
};

/// Solves four pits of four, and gives the seeds of the table that it used.
fn solve(folder: &Path) -> Option<u32> {
    let mut options = EngineOptions::default();
    options.cache = Some(folder.to_owned());
    options.recall = false;
    let game = Game::new(Position::start(4, 4).unwrap(), Rules::default());
    let analysis = Engine::new(options).analyze(&game, Scope::BestMove, &Limits::default());
    assert_eq!(analysis.value.exact(), Some(2));
    analysis.table_seeds
}

fn health(folder: &Path) -> (Option<u32>, usize) {
    let [table] = &Cache::new(folder).tables().unwrap()[..] else { panic!("one table") };
    (table.seeds, table.damaged)
}

#[test]
fn every_kind_of_damage_is_noticed_and_mended() {
    let folder = tempfile::tempdir().unwrap();
    let seeds = solve(folder.path());
    let folder = folder.path();
    let file = folder.join("kalah-4-standard-7.table");
    let sound = fs::read(&file).unwrap();
    let changed = |at: usize| [&sound[..at], &[sound[at] ^ 3], &sound[at + 1..]].concat();
    let half = sound.len() / 2;
    for damaged in [
        Vec::new(),
        sound[..half].to_vec(),
        [&sound[..half], &vec![0; sound.len() - half]].concat(),
        [&sound[..], b"more"].concat(),
        changed(half),
        changed("kalah-table ".len()),
        fs::read(folder.join("kalah-4-standard-6.table")).unwrap(),
    ] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(health(folder), (Some(6), 1));
        solve(folder);
        assert_eq!(health(folder), (seeds, 0));
        assert!(fs::read(&file).unwrap() == sound);
    }
}

#[test]
fn a_sound_file_is_used_and_not_written_again() {
    let folder = tempfile::tempdir().unwrap();
    solve(folder.path());
    let file = fs::File::options().write(true).open(folder.path().join("kalah-4-standard-7.table"));
    file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    solve(folder.path());
    let metadata = fs::metadata(folder.path().join("kalah-4-standard-7.table")).unwrap();
    assert_eq!(metadata.modified().unwrap(), std::time::UNIX_EPOCH);
}

#[test]
fn engines_may_fill_one_cache_at_once() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| solve(folder.path())))));
    assert_eq!(health(folder.path()), (solve(folder.path()), 0));
}

#[test]
fn a_cache_that_cannot_be_written_only_costs_time() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    assert!(solve(&not_a_folder.path().join("cache")).is_some());
}

#[test]
fn building_keeps_to_the_memory_cap_and_clearing_spares_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path());
    let options = EngineOptions::default();
    let build = |pits, seeds| {
        cache.build(pits, Capture::Empty, seeds, &options, &Limits::default(), |_, _| {})
    };
    assert!(matches!(build(6, 30), Err(BuildError::TooLarge { .. })));
    for (pits, seeds) in [(0, 1), (17, 1), (1, 128), (16, 127), (6, u32::MAX)] {
        assert!(matches!(build(pits, seeds), Err(BuildError::Impossible)));
    }
    build(6, 9).unwrap();
    assert_eq!(health(folder.path()), (Some(9), 0));

    fs::write(folder.path().join("kalah-notes.table"), "mine").unwrap();
    assert!(cache.clear().unwrap() > 0);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_table_that_is_truncated_while_in_use_still_gives_the_right_value() {
    let folder = tempfile::tempdir().unwrap();
    solve(folder.path());
    let mut options = EngineOptions::default();
    options.cache = Some(folder.path().to_owned());
    options.recall = false;
    let mut engine = Engine::new(options);
    let value_of = |engine: &mut Engine, seeds| {
        let game = Game::new(Position::start(4, seeds).unwrap(), Rules::default());
        engine.analyze(&game, Scope::BestMove, &Limits::default()).value.exact()
    };
    assert_eq!(value_of(&mut engine, 4), Some(2));
    for file in fs::read_dir(folder.path()).unwrap() {
        fs::File::create(file.unwrap().path()).unwrap();
    }
    assert_eq!(value_of(&mut engine, 3), value_of(&mut Engine::default(), 3));
}
