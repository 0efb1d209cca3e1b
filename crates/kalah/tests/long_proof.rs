//! A proof that is split into questions gives the value of an unbroken one, whatever happens to its
//! answers and its folder.

use std::fs;
use std::path::Path;

use plansza_kalah::{
    Analysis, Answer, Capture, CheckpointError, Engine, Game, Limits, Position, Question, Rules,
    Scope, Side, WrongAnswer,
};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn random_game(random: &mut impl Rng) -> Game {
    let pits = random.random_range(2..=4);
    let mut row = || (0..pits).map(|_| random.random_range(1..=4)).collect::<Vec<u16>>();
    let position = Position::new([0, 0], [&row(), &row()]).unwrap();
    let capture = *[Capture::Standard, Capture::Empty].choose(random).unwrap();
    let rules = Rules::default().with_capture(capture).with_pie(random.random());
    let mut game = Game::begun_by(*Side::BOTH.choose(random).unwrap(), position, rules);
    for _ in 0..random.random_range(0..3) {
        let moves: Vec<_> = game.legal_moves().collect();
        moves.choose(random).map(|&choice| game.play(choice));
    }
    game
}

fn solved(game: &Game) -> Analysis {
    Engine::default().analyze(game, Scope::EveryMove, &Limits::default())
}

#[test]
fn answers_may_come_in_any_order_twice_or_never() {
    for seed in 0..60 {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let game = random_game(random);
        let scope = [Scope::BestMove, Scope::EveryMove][seed as usize % 2];
        let right = solved(&game);
        let value = right.value.exact().unwrap();

        let mut engines = [Engine::default(), Engine::default(), Engine::default()];
        let mut plan = engines[0].plan(&game, scope);
        let mut on_their_way: Vec<Answer> = Vec::new();
        while let Some(question) = plan.open_questions().choose(random) {
            // Both travel as text.
            let question: Question = question.to_string().parse().unwrap();
            let engine = &mut engines[random.random_range(0..3)];
            let answer = engine.answer(&question, &Limits::nodes(random.random_range(1..2000)));
            for _ in 0..random.random_range(0..3) {
                on_their_way.push(answer.to_string().parse().unwrap());
            }
            while !on_their_way.is_empty() && random.random_bool(0.6) {
                let arrived = on_their_way.swap_remove(random.random_range(0..on_their_way.len()));
                plan.accept(&arrived).unwrap();
                let so_far = plan.analysis().value;
                assert!((so_far.lower..=so_far.upper).contains(&value), "seed {seed}");
            }
        }
        on_their_way.iter().for_each(|late| plan.accept(late).unwrap());

        let proven = plan.analysis();
        assert!(proven.is_proven() && plan.open_questions().is_empty(), "seed {seed}");
        assert_eq!(proven.value.exact(), Some(value), "seed {seed}");
        for (place, option) in proven.moves.iter().enumerate() {
            let truth = right.moves.iter().find(|one| one.choice == option.choice).unwrap();
            let truth = truth.value.exact().unwrap();
            assert!((option.value.lower..=option.value.upper).contains(&truth), "seed {seed}");
            assert!(place > 0 || truth == value, "seed {seed}: the first move is not the best");
        }
    }
}

fn game(pits: usize, seeds: u16) -> Game {
    Game::new(Position::start(pits, seeds).unwrap(), Rules::default())
}

#[test]
fn questions_that_no_longer_matter_are_dropped() {
    let mut engine = Engine::default();
    let mut plan = engine.plan(&game(4, 4), Scope::BestMove);
    let mut dropped = 0;
    while let Some(&question) = plan.open_questions().first() {
        let others = plan.open_questions()[1..].to_vec();
        plan.accept(&engine.answer(&question, &Limits::default())).unwrap();
        assert!(!plan.matters(&question));
        dropped += others.iter().filter(|other| !plan.matters(other)).count();
    }
    assert!(dropped > 0);
}

#[test]
fn an_answer_that_cannot_belong_is_refused() {
    let mut plan = Engine::default().plan(&game(2, 2), Scope::BestMove);
    let mut accept = |text: &str| plan.accept(&text.parse().unwrap());
    assert_eq!(accept("empty 1 1; <2,0,0,1,1,1,1> 1..2"), Err(WrongAnswer::OtherGame));
    assert_eq!(accept("standard 1 1; <1,0,0,1,1> 1..1"), Err(WrongAnswer::OtherGame));
    assert_eq!(accept("standard 1 1; <2,0,0,1,1,1,1> 3..4"), Ok(()));
    let contradiction = accept("standard 1 1; <2,0,0,1,1,1,1> 0..2");
    assert!(matches!(contradiction, Err(WrongAnswer::Contradiction(_))));
    assert!("standard 1 1; <2,0,0,1,1,1,1> 2 moves 1".parse::<Answer>().is_err());
}

/// Answers up to so many questions in `folder` with a new engine, and gives what is then proven.
fn work_on(folder: &Path, game: &Game, questions: usize) -> Analysis {
    let mut engine = Engine::default();
    let mut checkpoint = engine.checkpoint(folder, game, Scope::BestMove).unwrap();
    for _ in 0..questions {
        let Some(question) = checkpoint.plan().open_questions().first() else { break };
        checkpoint.accept(&engine.answer(question, &Limits::nodes(3000))).unwrap();
    }
    checkpoint.plan().analysis()
}

#[test]
fn a_journal_that_is_cut_anywhere_goes_on_to_the_same_value() {
    let game = game(4, 4);
    let value = solved(&game).value.exact();
    for seed in 0..4 {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let folder = tempfile::tempdir().unwrap();
        let journal = folder.path().join("proof.txt");
        let mut kills = 0;
        while !work_on(folder.path(), &game, 3).is_proven() {
            let text = fs::read(&journal).unwrap();
            let lost = random.random_range(0..if kills == 0 { text.len() } else { 90 });
            fs::write(&journal, &text[..text.len() - lost]).unwrap();
            kills += 1;
        }
        let reopened = Engine::default().checkpoint(folder.path(), &game, Scope::BestMove).unwrap();
        assert_eq!(
            (reopened.plan().analysis().value.exact(), reopened.damaged_lines()),
            (value, 0)
        );
        assert!(kills > 1);
    }
}

#[test]
fn a_changed_digit_is_noticed_and_its_question_asked_again() {
    let game = game(4, 4);
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("proof.txt");
    let value = work_on(folder.path(), &game, usize::MAX).value.exact();
    let text = fs::read_to_string(&journal).unwrap();
    let last_bounds = text.rfind("..").unwrap();
    fs::write(&journal, format!("{}1{}", &text[..last_bounds], &text[last_bounds..])).unwrap();

    let mut engine = Engine::default();
    let mut checkpoint = engine.checkpoint(folder.path(), &game, Scope::BestMove).unwrap();
    assert_eq!(checkpoint.damaged_lines(), 1);
    assert!(!checkpoint.plan().analysis().is_proven());
    let progress = engine.prove(&mut checkpoint, &Limits::default()).unwrap();
    assert_eq!((progress.analysis.value.exact(), progress.nodes_left), (value, Some(0.0)));
}

#[test]
fn a_folder_of_another_game_or_version_or_in_use_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("proof.txt");
    let open = |game: &Game| Engine::default().checkpoint(folder.path(), game, Scope::BestMove);
    let first = open(&game(4, 4)).unwrap();
    assert!(matches!(open(&game(4, 4)), Err(CheckpointError::Busy(_))));
    drop(first);

    let text = fs::read_to_string(&journal).unwrap();
    let start = game(4, 4).start();
    for other in [
        game(4, 3),
        Game::new(start, Rules::default().with_pie(true)),
        Game::new(start, Rules::default().with_capture(Capture::Empty)),
    ] {
        assert!(matches!(open(&other), Err(CheckpointError::OtherGame(..))));
        assert_eq!(fs::read_to_string(&journal).unwrap(), text);
    }
    fs::write(&journal, text.replace("kalah-proof 1", "kalah-proof 2")).unwrap();
    assert!(open(&game(4, 4)).unwrap_err().to_string().contains("version 2"));
}

#[test]
fn a_proof_of_version_1_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("proof.txt"), include_str!("fixtures/proof-1.txt")).unwrap();
    let before = work_on(folder.path(), &game(6, 4), 0).value;
    assert!((-48 < before.lower && before.lower <= 8) && (8 <= before.upper && before.upper < 48));
    assert!(work_on(folder.path(), &game(6, 4), 2).value.lower >= before.lower);
}

#[test]
fn engines_that_share_their_tables_take_turns_at_a_proof() {
    let folder = tempfile::tempdir().unwrap();
    let game = Game::new(Position::start(6, 3).unwrap(), Rules::default());
    let mut options = plansza_kalah::EngineOptions::default();
    options.shared_tables = Some(folder.path().to_owned());
    let mut engines = [Engine::new(options.clone()), Engine::new(options)];
    let mut plan = engines[0].plan(&game, Scope::BestMove);
    while let Some(&question) = plan.open_questions().first() {
        engines.reverse();
        let answer = engines[0].take_turn(&game, 0, &question, &Limits::default());
        plan.accept(&answer).unwrap();
    }
    assert_eq!(plan.analysis().value.exact(), Some(2));
    assert!(plansza_kalah::Cache::new(folder.path()).tables().unwrap()[0].seeds > Some(8));
}
