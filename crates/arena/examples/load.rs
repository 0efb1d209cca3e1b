//! Measures what the referee adds to a move while 200 games run at once on loopback.
//!
//! ```text
//! cargo run --release -p plansza-arena --example load -- [GAMES [MILLISECONDS-OF-THOUGHT]]
//! ```
//!
//! The added time runs from just before a client writes its move until the next player has read its
//! request, so it includes both trips through the kernel and the clients' own scheduling. Records
//! are written to disk as usual. Clients think for 100 ms on average, against a clock of a second
//! more than their longest thought, and any time-out fails the run.

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use plansza_arena::{Server, ServerEvent, ServerOptions, TimeControl};
use plansza_kalah::{Computer, ComputerOptions, Ending, Game, Level, Limits};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::Barrier;
use tokio::task::JoinSet;

fn main() -> Result<(), Box<dyn Error>> {
    let argument =
        |index, usual| std::env::args().nth(index).map_or(Ok(usual), |text| text.parse());
    let games = argument(1, 200_u64)?;
    let thinking_time = Duration::from_millis(argument(2, 100)?);
    let records = tempfile::tempdir()?;
    let mut options = ServerOptions::default();
    options.listen.set_port(0);
    options.games = Some(games);
    options.time = TimeControl::PerMove(2 * thinking_time + Duration::from_secs(1));
    options.records = Some(records.path().to_owned());
    let server = Server::bind(options)?;
    let address = server.address();

    let referee = std::thread::spawn(move || {
        let mut finished = 0;
        server.run(&AtomicBool::new(false), |event| {
            if let ServerEvent::Ended { record, file: Some(Ok(_)), .. } = event {
                finished += u64::from(record.ending() == Ending::Finished);
            }
        });
        finished
    });
    let clients = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut added: Vec<Duration> = clients
        .block_on(async {
            let all_seated = Arc::new(Barrier::new(games as usize));
            let mut running = JoinSet::new();
            for seed in 0..games {
                let mut pair = [LoadClient::join(address).await?, LoadClient::join(address).await?];
                let first_is_south = pair[0].until("plansza:side").await?.contains("south");
                pair.rotate_left(usize::from(!first_is_south));
                running.spawn(play(pair, seed, thinking_time, Arc::clone(&all_seated)));
            }
            running.join_all().await.into_iter().collect::<io::Result<Vec<_>>>()
        })?
        .concat();

    let finished = referee.join().expect("the server does not panic");
    assert_eq!(finished, games, "every game is played to its end and saved");
    added.sort_unstable();
    let percentile = |percent: usize| added[(added.len() - 1) * percent / 100];
    println!("{games} games at once, {} moves, no time-out", added.len());
    println!(
        "added to a move: median {:.0?}, 90% {:.0?}, 99% {:.0?}, most {:.0?}",
        percentile(50),
        percentile(90),
        percentile(99),
        percentile(100)
    );
    Ok(())
}

/// Plays both sides of one game at random, and gives the time added to each move.
async fn play(
    mut pair: [LoadClient; 2],
    seed: u64,
    thinking_time: Duration,
    all_seated: Arc<Barrier>,
) -> io::Result<Vec<Duration>> {
    let mut options = ComputerOptions::default();
    options.seed = seed;
    let mut random_player = Computer::new(Level::Random, options);
    let mut game = Game::default();
    let mut added = Vec::new();
    let mut sent = None::<Instant>;
    all_seated.wait().await;
    while let Some(choice) = random_player.choose(&game, &Limits::default()) {
        let mover = &mut pair[game.to_move() as usize];
        let request = mover.until(" state ").await?;
        added.extend(sent.map(|sent| sent.elapsed()));
        let (id, position) = request.trim_end().split_once(" state ").expect("it is a request");
        assert_eq!(position, game.position().to_string(), "the referee plays the same game");

        // Steps of the golden ratio spread the thoughts evenly from none to twice the average.
        let share = ((seed + 7 * added.len() as u64) as f64 * 0.618_034).fract();
        tokio::time::sleep(thinking_time.mul_f64(2.0 * share)).await;
        sent = Some(Instant::now());
        mover.0.write_all(format!("@{id} move {choice}\r\n@{id} yield\r\n").as_bytes()).await?;
        game.play(choice).expect("the move is legal");
    }
    for client in &mut pair {
        client.until("plansza:result").await?;
    }
    Ok(added)
}

struct LoadClient(BufReader<TcpStream>);

impl LoadClient {
    async fn join(address: std::net::SocketAddr) -> io::Result<Self> {
        let mut stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        stream.write_all(b"mode freeplay\r\n").await?;
        Ok(Self(BufReader::new(stream)))
    }

    async fn until(&mut self, words: &str) -> io::Result<String> {
        let mut line = String::new();
        while !line.contains(words) {
            line.clear();
            if self.0.read_line(&mut line).await? == 0 {
                return Err(io::Error::other("the server ended a game early"));
            }
        }
        Ok(line)
    }
}
