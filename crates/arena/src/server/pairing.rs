//! A client's way through the server: it is accepted, greeted, paired in the lobby, refereed, and
//! then returned to the lobby.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use plansza_kalah::{Record, Seat, Side};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, watch};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::archive::{Archive, RecordDraft, save_transcript};
use super::listener::{Incoming, ListeningSocket};
use super::{ServerEvent, ServerOptions};
use crate::computer::seed_of_game;
use crate::kgp::KgpSession;
use crate::referee::{Contestant, Referee, RefereeEvent};
use crate::request::Forfeit;
use crate::transcript::Transcript;

/// How many surplus clients are told at once that the server is full. The rest are cut off.
const REFUSALS: usize = 64;

/// What all of a server's tasks share.
struct ServerState {
    options: ServerOptions,
    archive: Option<Arc<Archive>>,
    events: mpsc::Sender<ServerEvent>,
    lobby: mpsc::UnboundedSender<ConnectedClient>,
    /// A permit for each client that may be connected, and for each that may be being refused.
    connections: Arc<Semaphore>,
    refusals: Arc<Semaphore>,
    arrivals_so_far: AtomicU64,
    closing: CancellationToken,
}

struct ConnectedClient {
    session: KgpSession,
    /// Stands in for a name until the client gives one.
    address: String,
    /// Its place in the order of arrival. Of two clients, the earlier is South.
    arrival: u64,
    _permit: OwnedSemaphorePermit,
}

impl ConnectedClient {
    fn name(&self) -> &str {
        self.session.name().unwrap_or(&self.address)
    }
}

/// Starts the server's tasks, which all end soon after the token is cancelled.
pub(super) fn start(
    options: ServerOptions,
    listeners: impl Iterator<Item = ListeningSocket>,
    archive: Option<Archive>,
    events: mpsc::Sender<ServerEvent>,
) -> CancellationToken {
    let (lobby, arrivals) = mpsc::unbounded_channel();
    let connections = Arc::new(Semaphore::new(options.connections.min(Semaphore::MAX_PERMITS)));
    let refusals = Arc::new(Semaphore::new(REFUSALS));
    let closing = CancellationToken::new();
    let archive = archive.map(Arc::new);
    let arrivals_so_far = AtomicU64::new(0);
    let state = Arc::new(ServerState {
        options,
        archive,
        events,
        lobby,
        connections,
        refusals,
        arrivals_so_far,
        closing,
    });
    for listener in listeners {
        tokio::spawn(Arc::clone(&state).accept_all(listener));
    }
    tokio::spawn(Arc::clone(&state).pair_clients(arrivals));
    state.closing.clone()
}

impl ServerState {
    async fn accept_all(self: Arc<Self>, listener: ListeningSocket) {
        while let Some(incoming) = self.closing.run_until_cancelled(listener.accept()).await {
            if let Ok(permit) = Arc::clone(&self.connections).try_acquire_owned() {
                tokio::spawn(Arc::clone(&self).admit(incoming, self.next_arrival(), permit));
            } else if let Ok(refusal) = Arc::clone(&self.refusals).try_acquire_owned() {
                tokio::spawn(Arc::clone(&self).refuse(incoming, refusal));
            }
        }
    }

    /// Completes any WebSocket handshake.
    async fn open_session(&self, incoming: Incoming) -> Option<KgpSession> {
        let name = incoming.peer.to_string();
        let link = self.closing.run_until_cancelled(incoming.link(&self.options)).await??;
        let refused =
            |why: &std::io::Error| self.tell(ServerEvent::Left { name, why: why.to_string() });
        link.inspect_err(refused).ok().map(KgpSession::new)
    }

    async fn refuse(self: Arc<Self>, incoming: Incoming, _refusal: OwnedSemaphorePermit) {
        let why = format!("the server is full at {} connections", self.options.connections);
        let name = incoming.peer.to_string();
        if let Some(mut session) = self.open_session(incoming).await {
            self.tell(ServerEvent::Left { name, why: format!("was turned away: {why}") });
            session.refuse(&why).await;
        }
    }

    async fn admit(
        self: Arc<Self>,
        incoming: Incoming,
        arrival: u64,
        permit: OwnedSemaphorePermit,
    ) {
        let peer = incoming.peer;
        let Some(session) = self.open_session(incoming).await else { return };
        let mut client =
            ConnectedClient { session, address: peer.to_string(), arrival, _permit: permit };
        let greeting = client.session.greet(self.options.patience);
        let greeted = self.closing.run_until_cancelled(greeting).await;
        if greeted == Some(Ok(())) {
            self.tell(ServerEvent::Joined { name: client.name().to_owned(), peer });
        }
        self.queue(client, greeted);
    }

    /// Sends a client to the lobby if it has passed its test, and otherwise away.
    fn queue(self: &Arc<Self>, client: ConnectedClient, test: Option<Result<(), Forfeit>>) {
        match test {
            Some(Ok(())) => {
                if let Err(closed) = self.lobby.send(client) {
                    self.dismiss(closed.0, None);
                }
            }
            failed => self.dismiss(client, failed.and_then(Result::err)),
        }
    }

    fn dismiss(self: &Arc<Self>, mut client: ConnectedClient, cause: Option<Forfeit>) {
        if let Some(Forfeit { detail, .. }) = cause {
            self.tell(ServerEvent::Left { name: client.name().to_owned(), why: detail });
        }
        // The server runs for as long as anyone holds the state.
        let state = Arc::clone(self);
        tokio::spawn(async move {
            client.session.close().await;
            drop((client, state));
        });
    }

    /// The lobby: it holds one client until a second comes, and then starts their game.
    async fn pair_clients(self: Arc<Self>, mut arrivals: mpsc::UnboundedReceiver<ConnectedClient>) {
        let mut waiting: Option<ConnectedClient> = None;
        let mut games = JoinSet::new();
        let mut started = 0;
        while self.options.games.is_none_or(|games| started < games) {
            let departure = async {
                match &mut waiting {
                    Some(client) => client.session.wait().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                () = self.closing.cancelled() => break,
                cause = departure => self.dismiss(waiting.take().expect("it left"), Some(cause)),
                Some(_) = games.join_next() => continue,
                Some(second) = arrivals.recv() => match waiting.take() {
                    Some(first) => {
                        started += 1;
                        games.spawn(Arc::clone(&self).referee_game(started, [first, second]));
                    }
                    None => waiting = Some(second),
                },
            }
        }

        // No more games will start. Send away whoever waits, and let the running games end.
        arrivals.close();
        while let Some(client) = waiting.take().or_else(|| arrivals.try_recv().ok()) {
            self.dismiss(client, None);
        }
        while games.join_next().await.is_some() {}
        self.closing.cancel();
    }

    async fn referee_game(self: Arc<Self>, game: u64, mut clients: [ConnectedClient; 2]) {
        clients.sort_by_key(|client| client.arrival);
        let ServerOptions { time, margin, on_timeout, seed, .. } = self.options;
        let names = clients.each_ref().map(ConnectedClient::name);
        let mut record = Record::new(self.options.game.clone(), names);
        let (drafts, latest) = watch::channel(RecordDraft { record: record.clone(), detail: None });
        let state = Arc::clone(&self);
        let on_saved = move |file, moves| state.tell(ServerEvent::Saved { game, file, moves });
        let saver =
            self.archive.clone().map(|archive| tokio::spawn(archive.keep(latest, on_saved)));
        self.tell(ServerEvent::Started { game, record: record.clone() });

        // Play the game. Each move goes to the archive and to the caller.
        let tell = |event: RefereeEvent<'_>| match event {
            RefereeEvent::Moved { record, clocks } => {
                drafts.send_replace(RecordDraft { record: record.clone(), detail: None });
                self.tell(ServerEvent::Moved { game, record: record.clone(), clocks });
            }
            RefereeEvent::Ignored { seat, why } => {
                let side = Side::BOTH[seat as usize];
                self.tell(ServerEvent::Ignored { game, side, why: why.to_owned() });
            }
        };
        let seed = seed_of_game(seed, game);
        let referee = Referee { number: game, clocks: [time; 2], margin, on_timeout, seed };
        let transcript = self.options.transcripts.then(Transcript::start);
        for (client, seat) in clients.iter_mut().zip(Seat::BOTH) {
            client.session.transcribe(transcript.as_ref().map(|whole| whole.of(seat)));
        }
        let contestants = clients.each_mut().map(|client| Contestant::Kgp(&mut client.session));
        let play = referee.play(&mut record, contestants, &tell);
        let detail = self.closing.run_until_cancelled(play).await.flatten();

        // The end is told only once the last draft is on the disk.
        if detail.is_some() {
            drafts.send_replace(RecordDraft { record: record.clone(), detail: detail.clone() });
        }
        drop(drafts);
        let mut file = match saver {
            Some(saver) => Some(saver.await.expect("saving does not panic")),
            None => None,
        };
        clients.iter_mut().for_each(|client| client.session.transcribe(None));
        let names = Seat::BOTH.map(|seat| record.name(seat));
        if let Some(text) = transcript.and_then(|whole| whole.text(names, detail.as_deref()))
            && let Some(Ok(path)) = &file
            && let Err(cause) = save_transcript(path, text).await
        {
            file = Some(Err(cause));
        }
        let _ = self.events.send(ServerEvent::Ended { game, record, detail, file }).await;
        // North comes back first, so that two clients who meet again exchange sides.
        for client in clients.into_iter().rev() {
            tokio::spawn(
                Arc::clone(&self)
                    .requeue(ConnectedClient { arrival: self.next_arrival(), ..client }),
            );
        }
    }

    /// A client that leaves on hearing its result must not be paired again in the meantime, so it
    /// has to answer a ping first.
    async fn requeue(self: Arc<Self>, mut client: ConnectedClient) {
        if self.lobby.is_closed() {
            return self.dismiss(client, None);
        }
        let ping = client.session.ping(self.options.patience);
        let answered = self.closing.run_until_cancelled(ping).await;
        self.queue(client, answered);
    }

    fn next_arrival(&self) -> u64 {
        self.arrivals_so_far.fetch_add(1, Ordering::Relaxed)
    }

    /// Passes on an event, unless the caller is too far behind.
    fn tell(&self, event: ServerEvent) {
        let _ = self.events.try_send(event);
    }
}
