//! Playing on a server, from connecting to leaving.

use std::io::ErrorKind;
use std::sync::atomic::AtomicBool;

use super::client::{CONNECT_TIMEOUT, Client};
use crate::net::PeerLink;
use crate::{Address, ClientEvent, JoinError, JoinOptions, runtime, stop};

/// Plays on the server at `address` until it says goodbye, the games are played, `stop` is raised
/// or the budget of the options is stopped.
///
/// # Errors
/// If the server cannot be reached, breaks the protocol, turns us away or vanishes during a game.
pub fn join(
    address: &Address,
    options: &JoinOptions,
    stop: &AtomicBool,
    mut on_event: impl FnMut(ClientEvent<'_>),
) -> Result<(), JoinError> {
    join_dyn(address, options, stop, &mut on_event)
}

/// Not generic, so that it is compiled once, and here.
fn join_dyn(
    address: &Address,
    options: &JoinOptions,
    stop: &AtomicBool,
    on_event: &mut dyn FnMut(ClientEvent<'_>),
) -> Result<(), JoinError> {
    let unreachable = |cause| JoinError::Connect(address.clone(), cause);
    let playing = async {
        let connecting = runtime::timeout(CONNECT_TIMEOUT, PeerLink::connect(address));
        let link = tokio::select! {
            link = connecting => link.unwrap_or(Err(ErrorKind::TimedOut.into())),
            () = stop::requested(stop, &options.budget) => return Ok(()),
        };
        let mut client = Client::new(link.map_err(unreachable)?, options, on_event);
        let outcome = tokio::select! {
            outcome = client.run(address) => outcome,
            () = stop::requested(stop, &options.budget) => Ok(()),
        };
        client.leave().await;
        outcome
    };
    runtime::block_on(playing).map_err(unreachable)?
}
