//! A player that is a function of the calling program.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use plansza_host::Thread;
use plansza_kalah::{Fault, Game, Move};
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::request::{Forfeit, MoveRequest};

type Choose = dyn Fn(&Game) -> Result<Move, String> + Send + Sync;

/// A function that chooses moves. Clones are equal, and no others.
///
/// Each call has a thread of its own. One that runs out of time is not waited for.
#[derive(Clone)]
pub struct PlayerFunction(Arc<Choose>);

// It is only ever called on a thread of its own, whose panic is a forfeit.
impl UnwindSafe for PlayerFunction {}
impl RefUnwindSafe for PlayerFunction {}

impl PlayerFunction {
    /// An error forfeits the game. It says what the player did, as in `raised an exception`.
    pub fn new(choose: impl Fn(&Game) -> Result<Move, String> + Send + Sync + 'static) -> Self {
        Self(Arc::new(choose))
    }

    /// Gives no move if the time ran out.
    pub(crate) async fn choose(&self, request: &MoveRequest<'_>) -> Result<Option<Move>, Forfeit> {
        let (sender, answer) = oneshot::channel();
        let choose = Arc::clone(&self.0);
        let game = request.game.clone();
        Thread::spawn("player", move || sender.send(choose(&game)))
            .map_err(|cause| Forfeit::new(Fault::Disconnect, format!("did not start: {cause}")))?;
        let Ok(answer) = timeout(request.clock.time() + request.margin, answer).await else {
            return Ok(None);
        };
        let forfeit = |detail: String| Forfeit::new(Fault::IllegalMove, detail);
        let choice = answer.unwrap_or_else(|_| Err("panicked".to_owned())).map_err(forfeit)?;
        match request.game.preview(choice) {
            Ok(_) => Ok(Some(choice)),
            Err(illegal) => Err(forfeit(format!("chose {choice}, but {illegal}"))),
        }
    }
}

impl PartialEq for PlayerFunction {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for PlayerFunction {}

impl fmt::Debug for PlayerFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlayerFunction").finish_non_exhaustive()
    }
}
