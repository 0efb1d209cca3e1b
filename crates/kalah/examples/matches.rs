//! Measures strength. Players think on one thread, without a cache.
//!
//! ```text
//! cargo run --release -p plansza-kalah --example matches -- MATCH PITS SEEDS GAMES LIMIT
//! ```
//!
//! | MATCH | Measures |
//! |---|---|
//! | `evaluation` | The learned evaluation against the store difference, in the same search |
//! | `ladder` | Each level against the one below |
//! | `random` | The engine as North against random play |
//! | `perfect` | The seeds that a new engine gives away, on each side, against each level in turn |
//!
//! LIMIT is a time for each move, such as `20ms`, or a number of nodes, such as `50000`.

use std::error::Error;
use std::time::{Duration, Instant};

use plansza_kalah::{
    Computer, ComputerOptions, Engine, EngineOptions, Evaluation, Game, Level, Limits, Move,
    Position, Rules, Scope, Side,
};

/// The random moves that begin each pair of games.
const OPENING: usize = 4;

type Player = Box<dyn FnMut(&Game) -> Move>;

fn main() -> Result<(), Box<dyn Error>> {
    const USAGE: &str = "usage: matches evaluation|ladder|random|perfect PITS SEEDS GAMES LIMIT";
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [kind, pits, seeds, games, limit] = &arguments[..] else { return Err(USAGE.into()) };
    let start = Game::new(Position::start(pits.parse()?, seeds.parse()?)?, Rules::default());
    let games: u64 = games.parse()?;
    let limits = match limit.parse() {
        Ok(nodes) => Limits::nodes(nodes),
        Err(_) => Limits::time(plansza_host::parse_duration(limit)?),
    };
    match kind.as_str() {
        "evaluation" => {
            let players = [Evaluation::Learned, Evaluation::StoreDifference]
                .map(|kind| engine(kind, &limits));
            println!("learned against store difference: {}", paired(&start, games, players));
        }
        "ladder" => {
            for levels in Level::ALL.windows(2) {
                let players = [1, 0].map(|index| computer(levels[index], index as u64, &limits));
                println!("{} against {}: {}", levels[1], levels[0], paired(&start, games, players));
            }
        }
        "random" => against_random(&start, games, &limits),
        "perfect" => check_perfection(&start, games, &limits)?,
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

fn engine(evaluation: Evaluation, limits: &Limits) -> Player {
    let mut options = EngineOptions::default();
    options.evaluation = evaluation;
    let mut engine = Engine::new(options);
    let limits = limits.clone();
    Box::new(move |game| engine.analyze(game, Scope::Play, &limits).moves[0].choice)
}

fn computer(level: Level, seed: u64, limits: &Limits) -> Player {
    let mut options = ComputerOptions::default();
    options.seed = seed;
    options.memory = 1 << 30;
    let mut computer = Computer::new(level, options);
    let limits = limits.clone();
    Box::new(move |game| computer.choose(game, &limits).expect("the game is not over"))
}

/// Plays a game out with the first player on `side`. Gives it, and the longest time for a move.
fn play_out(mut game: Game, side: Side, players: &mut [Player; 2]) -> (Game, Duration) {
    let mut longest = Duration::ZERO;
    while !game.is_over() {
        let started = Instant::now();
        let choice = players[usize::from(game.to_move() != side)](&game);
        longest = longest.max(started.elapsed());
        game.play(choice).expect("players make legal moves");
    }
    (game, longest)
}

/// Plays each random opening from both sides, and describes the first player's result.
fn paired(start: &Game, games: u64, mut players: [Player; 2]) -> String {
    let mut scores = Vec::new();
    let mut tally = [0; 3];
    let mut longest = Duration::ZERO;
    for pair in 0..games.div_ceil(2) {
        let mut opening = start.clone();
        let mut random = computer(Level::Random, pair, &Limits::default());
        while opening.history().len() < OPENING && !opening.is_over() {
            opening.play(random(&opening)).expect("players make legal moves");
        }
        let half_points = Side::BOTH.map(|side| {
            let (game, time) = play_out(opening.clone(), side, &mut players);
            longest = longest.max(time);
            let half_points = (game.view(side).lead().signum() + 1) as usize;
            tally[half_points] += 1;
            half_points
        });
        scores.push((half_points[0] + half_points[1]) as f64 / 4.0);
    }
    // The two games of a pair are not independent, so the error is that of the pairs.
    let pairs = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / pairs;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (pairs - 1.0);
    let error = 1.96 * (variance / pairs).sqrt();
    let [low, elo, high] = [mean - error, mean, mean + error]
        .map(|score| -400.0 * (1.0 / score.clamp(0.0, 1.0) - 1.0).log10());
    let [lost, drawn, won] = tally;
    format!(
        "+{won} ={drawn} -{lost}, {elo:+.0} Elo (95%: {low:+.0} to {high:+.0}), longest move {longest:.1?}"
    )
}

fn against_random(start: &Game, games: u64, limits: &Limits) {
    let mut won = 0;
    let mut longest = Duration::ZERO;
    for seed in 0..games {
        let mut players =
            [Level::Perfect, Level::Random].map(|level| computer(level, seed, limits));
        let (game, time) = play_out(start.clone(), Side::North, &mut players);
        won += u64::from(game.leader() == Some(Side::North));
        longest = longest.max(time);
    }
    println!("the engine won {won} of {games} as North, longest move {longest:.1?}");
}

fn check_perfection(start: &Game, games: u64, limits: &Limits) -> Result<(), &'static str> {
    let mut judge = Engine::default();
    let mut total = 0.0;
    let pairings = Level::ALL.iter().rev().flat_map(|&level| Side::BOTH.map(|side| (level, side)));
    for (seed, (level, side)) in (0..games).zip(pairings.cycle()) {
        let mut players = [Level::Perfect, level].map(|level| computer(level, seed, limits));
        let (game, longest) = play_out(start.clone(), side, &mut players);
        let given_away =
            judge.review(&game, &Limits::default(), |_| {}).given_away(game.seat_of(side));
        let lead = game.view(side).lead();
        println!(
            "as {side} against {level}: {lead:+}, gave away {given_away}, longest move {longest:.1?}"
        );
        total += given_away;
    }
    if total == 0.0 { Ok(()) } else { Err("the engine gave away seeds") }
}
