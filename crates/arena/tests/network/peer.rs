//! A server on a thread, and a scripted end of a connection.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use plansza_arena::{Server, ServerEvent, ServerOptions, TimeControl};
use plansza_kalah::{Game, Position, Record, Rules};

/// Reached only when a test has failed.
pub const FOREVER: Duration = Duration::from_secs(30);

pub struct Hosted {
    pub address: SocketAddr,
    pub websocket: SocketAddr,
    events: mpsc::Receiver<ServerEvent>,
    stop: Arc<AtomicBool>,
}

pub fn host(adjust: impl FnOnce(&mut ServerOptions)) -> Hosted {
    let mut options = ServerOptions::default();
    options.listen.set_port(0);
    options.websocket = Some(options.listen);
    adjust(&mut options);
    let server = Server::bind(options).unwrap();
    let address = server.address();
    let websocket = server.websocket_address().unwrap();
    let (tell, events) = mpsc::channel();
    let stop = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&stop);
    thread::spawn(move || server.run(&flag, |event| drop(tell.send(event))));
    Hosted { address, websocket, events, stop }
}

pub fn millis(time: u64) -> TimeControl {
    TimeControl::PerMove(Duration::from_millis(time))
}

pub fn game_at(position: &str) -> Game {
    Game::new(position.parse().unwrap(), Rules::default())
}

impl Hosted {
    /// Connects a client, and waits until it is in the lobby.
    pub fn client(&self, name: &str) -> Peer {
        let mut client = self.caller();
        client.send(&format!("1 set info:name {name}\r\n3 mode freeplay"));
        self.next(|event| matches!(event, ServerEvent::Joined { .. }).then_some(()));
        client
    }

    pub fn caller(&self) -> Peer {
        Peer::new(TcpStream::connect(self.address).unwrap())
    }

    /// South and North of a game that has begun.
    pub fn pair(&self) -> (Peer, Peer) {
        let mut pair = (self.client("south"), self.client("north"));
        assert_eq!(pair.0.option("plansza:side"), "south");
        pair
    }

    pub fn next<T>(&self, mut pick: impl FnMut(ServerEvent) -> Option<T>) -> T {
        std::iter::repeat_with(|| self.events.recv_timeout(FOREVER).unwrap())
            .find_map(&mut pick)
            .unwrap()
    }

    pub fn result(&self) -> (Record, Option<String>) {
        self.next(|event| match event {
            ServerEvent::Ended { record, detail, .. } => Some((record, detail)),
            _ => None,
        })
    }

    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        self.stop();
    }
}

pub struct Peer {
    pub stream: BufReader<TcpStream>,
    pub heard: Vec<String>,
}

impl Peer {
    pub fn new(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(FOREVER)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream: BufReader::new(stream), heard: Vec::new() }
    }

    /// A server may hang up on a flood before it is all written.
    pub fn send(&mut self, line: &str) {
        let _ = self.stream.get_mut().write_all(format!("{line}\r\n").as_bytes());
    }

    /// Reads on to the first line that holds `words`.
    pub fn until(&mut self, words: &str) -> String {
        loop {
            let mut line = String::new();
            let length = self.stream.read_line(&mut line).unwrap();
            assert!(length > 0, "no `{words}` after {:#?}", self.heard);
            self.heard.push(line.clone());
            if line.contains(words) {
                return line.trim_end().to_owned();
            }
        }
    }

    pub fn option(&mut self, key: &str) -> String {
        let line = self.until(&format!("set {key} "));
        line.rsplit(' ').next().unwrap().trim_matches('"').to_owned()
    }

    /// The id and the position of the next request.
    pub fn state(&mut self) -> (u32, Position) {
        let line = self.until(" state ");
        let (id, position) = line.split_once(" state ").unwrap();
        (id.parse().unwrap(), position.parse().unwrap())
    }

    pub fn answer(&mut self, state: u32, pit: impl std::fmt::Display) {
        self.send(&format!("@{state} move {pit}\r\n@{state} yield"));
    }

    /// Returns once the server has dealt with everything sent so far.
    pub fn sync(&mut self) {
        self.send("99 ping");
        self.until("@99 pong");
    }
}

/// Plays a game to its end, each side always sowing its first legal pit.
pub fn play_out(mut game: Game, south: &mut Peer, north: &mut Peer) {
    while let Some(choice) = game.legal_moves().next() {
        let mover = &mut [&mut *south, &mut *north][game.to_move() as usize];
        let (state, position) = mover.state();
        assert_eq!(position, game.position());
        mover.answer(state, choice);
        game.play(choice).unwrap();
    }
}
