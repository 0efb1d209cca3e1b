//! A client's way through the server: in at a door, through the lobby to a table, and back.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use plansza_kalah::{Record, Side};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::archive::Archive;
use super::door::{Caller, Door};
use super::{ServerEvent, ServerOptions};
use crate::kgp::Session;
use crate::referee::{Contestant, Forfeit, Happening, Referee};
use crate::thinker::seed_of_game;

/// How many surplus callers are told at once that the server is full. The rest are cut off.
const REFUSALS: usize = 64;

/// What all of a server's tasks share.
struct Hall {
    options: ServerOptions,
    archive: Option<Arc<Archive>>,
    events: mpsc::Sender<ServerEvent>,
    lobby: mpsc::UnboundedSender<Client>,
    places: Arc<Semaphore>,
    refusals: Arc<Semaphore>,
    tickets: AtomicU64,
    closing: CancellationToken,
}

struct Client {
    session: Session,
    /// Stands in for a name until the client gives one.
    address: String,
    /// Its turn of arrival. Of two clients, the one with the lower ticket is South.
    ticket: u64,
    _place: OwnedSemaphorePermit,
}

impl Client {
    fn name(&self) -> &str {
        self.session.name().unwrap_or(&self.address)
    }
}

/// Starts the server's tasks, which all end soon after the token is cancelled.
pub(super) fn open(
    options: ServerOptions,
    doors: impl Iterator<Item = Door>,
    archive: Option<Archive>,
    events: mpsc::Sender<ServerEvent>,
) -> CancellationToken {
    let (lobby, arrivals) = mpsc::unbounded_channel();
    let places = Arc::new(Semaphore::new(options.connections.min(Semaphore::MAX_PERMITS)));
    let (refusals, closing) = (Arc::new(Semaphore::new(REFUSALS)), CancellationToken::new());
    let (archive, tickets) = (archive.map(Arc::new), AtomicU64::new(0));
    let hall =
        Arc::new(Hall { options, archive, events, lobby, places, refusals, tickets, closing });
    for door in doors {
        tokio::spawn(Arc::clone(&hall).keep_door(door));
    }
    tokio::spawn(Arc::clone(&hall).keep_lobby(arrivals));
    hall.closing.clone()
}

impl Hall {
    async fn keep_door(self: Arc<Self>, door: Door) {
        while let Some(caller) = self.closing.run_until_cancelled(door.next()).await {
            if let Ok(place) = Arc::clone(&self.places).try_acquire_owned() {
                tokio::spawn(Arc::clone(&self).admit(caller, self.ticket(), place));
            } else if let Ok(refusal) = Arc::clone(&self.refusals).try_acquire_owned() {
                tokio::spawn(Arc::clone(&self).turn_away(caller, refusal));
            }
        }
    }

    async fn answer(&self, caller: Caller) -> Option<Session> {
        let link = self.closing.run_until_cancelled(timeout(self.options.patience, caller.link()));
        Some(Session::new(link.await?.ok()?.ok()?))
    }

    async fn turn_away(self: Arc<Self>, caller: Caller, _refusal: OwnedSemaphorePermit) {
        let why = format!("the server is full at {} connections", self.options.connections);
        let name = caller.peer.to_string();
        if let Some(mut session) = self.answer(caller).await {
            self.tell(ServerEvent::Left { name, why: format!("was turned away: {why}") });
            session.refuse(&why).await;
        }
    }

    async fn admit(self: Arc<Self>, caller: Caller, ticket: u64, place: OwnedSemaphorePermit) {
        let peer = caller.peer;
        let Some(session) = self.answer(caller).await else { return };
        let mut client = Client { session, address: peer.to_string(), ticket, _place: place };
        let greeting = client.session.greet(self.options.patience);
        let greeted = self.closing.run_until_cancelled(greeting).await;
        if greeted == Some(Ok(())) {
            self.tell(ServerEvent::Joined { name: client.name().to_owned(), peer });
        }
        self.queue(client, greeted);
    }

    /// Sends a client to the lobby if it has passed its test, and otherwise away.
    fn queue(self: &Arc<Self>, client: Client, test: Option<Result<(), Forfeit>>) {
        match test {
            Some(Ok(())) => {
                if let Err(closed) = self.lobby.send(client) {
                    self.dismiss(closed.0, None);
                }
            }
            failed => self.dismiss(client, failed.and_then(Result::err)),
        }
    }

    fn dismiss(self: &Arc<Self>, mut client: Client, cause: Option<Forfeit>) {
        if let Some(Forfeit { detail, .. }) = cause {
            self.tell(ServerEvent::Left { name: client.name().to_owned(), why: detail });
        }
        // The server runs for as long as anyone holds the hall.
        let hall = Arc::clone(self);
        tokio::spawn(async move {
            client.session.close().await;
            drop((client, hall));
        });
    }

    async fn keep_lobby(self: Arc<Self>, mut arrivals: mpsc::UnboundedReceiver<Client>) {
        let mut waiting: Option<Client> = None;
        let mut tables = JoinSet::new();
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
                Some(_) = tables.join_next() => {}
                Some(second) = arrivals.recv() => match waiting.take() {
                    Some(first) => {
                        started += 1;
                        tables.spawn(Arc::clone(&self).keep_table(started, [first, second]));
                    }
                    None => waiting = Some(second),
                },
            }
        }
        arrivals.close();
        while let Some(client) = waiting.take().or_else(|| arrivals.try_recv().ok()) {
            self.dismiss(client, None);
        }
        while tables.join_next().await.is_some() {}
        self.closing.cancel();
    }

    async fn keep_table(self: Arc<Self>, game: u64, mut clients: [Client; 2]) {
        clients.sort_by_key(|client| client.ticket);
        let ServerOptions { time, on_timeout, seed, .. } = self.options;
        let names = clients.each_ref().map(Client::name);
        let mut record = Record::new(self.options.game.clone(), names);
        let (drafts, latest) = watch::channel((record.clone(), None));
        let scribe = self.archive.clone().map(|archive| tokio::spawn(archive.keep(latest)));
        self.tell(ServerEvent::Started { game, record: record.clone() });

        let tell = |happening: Happening<'_>| match happening {
            Happening::Moved { record, clocks } => {
                drafts.send_replace((record.clone(), None));
                self.tell(ServerEvent::Moved { game, record: record.clone(), clocks });
            }
            Happening::Ignored { seat, why } => {
                let side = Side::BOTH[seat as usize];
                self.tell(ServerEvent::Ignored { game, side, why: why.to_owned() });
            }
        };
        let seed = seed_of_game(seed, game);
        let referee = Referee { number: game, clocks: [time; 2], on_timeout, seed };
        let contestants = clients.each_mut().map(|client| Contestant::Kgp(&mut client.session));
        let play = referee.play(&mut record, contestants, &tell);
        let detail = self.closing.run_until_cancelled(play).await.flatten();

        if detail.is_some() {
            drafts.send_replace((record.clone(), detail.clone()));
        }
        drop(drafts);
        let file = match scribe {
            Some(scribe) => Some(scribe.await.expect("saving does not panic")),
            None => None,
        };
        let _ = self.events.send(ServerEvent::Ended { game, record, detail, file }).await;
        // North comes back first, so that two clients who meet again exchange sides.
        for client in clients.into_iter().rev() {
            tokio::spawn(Arc::clone(&self).readmit(Client { ticket: self.ticket(), ..client }));
        }
    }

    /// A client that leaves on hearing its result must not be paired again in the meantime, so it
    /// has to answer a ping first.
    async fn readmit(self: Arc<Self>, mut client: Client) {
        if self.lobby.is_closed() {
            return self.dismiss(client, None);
        }
        let ping = client.session.ping(self.options.patience);
        let answered = self.closing.run_until_cancelled(ping).await;
        self.queue(client, answered);
    }

    fn ticket(&self) -> u64 {
        self.tickets.fetch_add(1, Ordering::Relaxed)
    }

    /// Passes on an event, unless the caller is too far behind.
    fn tell(&self, event: ServerEvent) {
        let _ = self.events.try_send(event);
    }
}
