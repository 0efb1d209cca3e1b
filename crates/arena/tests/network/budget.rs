//! The server, the client, the agent and tournaments under a budget.

use std::sync::atomic::AtomicBool;
use std::sync::mpsc;

use plansza_arena::{
    AgentOptions, Budget, ClientEvent, Entrant, JoinOptions, Tournament, join, run_agent,
};
use plansza_kalah::{Ending, Game, Level};

use crate::peer::{FOREVER, host, play_out};

/// A budget that stops itself at its first report.
fn stopping_at_first_report() -> Budget {
    let budget = Budget::default();
    let stopper = budget.clone();
    budget.with_progress(move |_| stopper.stop())
}

#[test]
fn a_server_reports_each_game_and_is_stopped_by_its_budget() {
    let (report, shares) = mpsc::channel();
    let budget = Budget::default().with_threads(1).with_progress(move |done| {
        let _ = report.send(done.share);
    });
    let server = host(|options| {
        options.budget = budget.clone();
        options.games = Some(4);
    });
    let (mut south, mut north) = server.pair();
    play_out(Game::default(), &mut south, &mut north);
    assert_eq!(server.result().0.ending(), Ending::Finished);
    assert_eq!(shares.recv_timeout(FOREVER), Ok(Some(0.25)));
    budget.stop();
    south.until("goodbye");
}

#[test]
fn a_server_admits_only_the_connections_that_its_memory_allows() {
    let server = host(|options| options.budget = Budget::default().with_memory(512 << 10));
    let _pair = server.pair();
    assert!(server.caller().until(" error ").contains("full at 2 connections"));
}

#[test]
fn a_client_takes_its_threads_and_memory_from_a_budget_and_leaves_when_that_is_stopped() {
    let server = host(|_| {});
    let options = JoinOptions::from(Budget::default().with_threads(3).with_memory(4 << 20));
    assert_eq!((options.computer.threads, options.computer.memory), (3, 4 << 20));
    let address = server.address.to_string().parse().unwrap();
    let leave = |event: ClientEvent<'_>| {
        assert!(matches!(event, ClientEvent::Connected));
        options.budget.stop();
    };
    join(&address, &options, &AtomicBool::new(false), leave).unwrap();
}

#[test]
fn a_stopped_agent_reads_no_further() {
    let mut options = AgentOptions::from(stopping_at_first_report());
    options.level = Level::Random;
    let mut output = Vec::new();
    run_agent(&b"START;South\nnonsense\n"[..], &mut output, &options).unwrap();
    assert!(output.starts_with(b"MOVE;"));
}

#[test]
fn a_tournament_is_stopped_by_its_budget_and_then_plays_on_to_the_whole() {
    let entrants = ["easy", "random"].map(|level| Entrant::new(level.parse().unwrap()));
    let mut tournament = Tournament::new(entrants.into());
    tournament.games = 2;
    let folder = tempfile::tempdir().unwrap();
    let stopped = tournament.run_within(folder.path(), &stopping_at_first_report(), |_| {});
    assert_eq!(stopped.unwrap().games().len(), 0);

    let (report, shares) = mpsc::channel();
    let budget = Budget::default().with_progress(move |done| report.send(done.share).unwrap());
    assert!(tournament.run_within(folder.path(), &budget, |_| {}).unwrap().is_complete());
    assert_eq!(shares.try_iter().flatten().collect::<Vec<_>>(), [0.0, 0.5, 1.0]);
}

#[test]
fn games_are_the_same_in_memory_and_read_back_from_the_folder() {
    let entrants = ["random", "random"].map(|level| Entrant::new(level.parse().unwrap()));
    let mut tournament = Tournament::new(entrants.into());
    tournament.concurrency = 3;
    let folder = tempfile::tempdir().unwrap();
    let read_back = tournament.run_within(folder.path(), &Budget::default(), |_| {}).unwrap();
    let unread = read_back.clone();
    let in_memory = tournament.run(folder.path(), &false.into(), |_| {}).unwrap();
    assert_eq!(read_back.json(), in_memory.json());
    assert_eq!(read_back.html(), in_memory.html());
    assert!(read_back.games().eq(in_memory.games()));

    Tournament::discard(folder.path()).unwrap();
    assert_eq!(in_memory.games().len(), 20);
    let error = unread.write_json(&mut Vec::new()).unwrap_err();
    assert!(error.to_string().contains("no longer holds game 1"), "{error}");
}
