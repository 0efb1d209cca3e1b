//! A listening socket, and what is spoken on it.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::ServerError;
use crate::net::PeerLink;

/// A whole class may connect in the same instant.
const BACKLOG: u32 = 1024;
/// The pause after a failure to accept, which mostly means that no file handle is free.
const PAUSE: Duration = Duration::from_millis(50);

/// A socket that clients connect to, by plain TCP or for WebSocket.
#[derive(Debug)]
pub(super) struct ListeningSocket {
    listener: TcpListener,
    pub address: SocketAddr,
    is_websocket: bool,
}

/// A connection that has not been spoken to.
pub(super) struct Incoming {
    stream: TcpStream,
    pub peer: SocketAddr,
    is_websocket: bool,
}

impl ListeningSocket {
    pub fn tcp(address: SocketAddr) -> Result<Self, ServerError> {
        Self::listen(address).map_err(|cause| ServerError::Listen(address, cause))
    }

    pub fn websocket(address: SocketAddr) -> Result<Self, ServerError> {
        Ok(Self { is_websocket: true, ..Self::tcp(address)? })
    }

    fn listen(address: SocketAddr) -> io::Result<Self> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Unix this lets a server restart at once; on Windows it would let two share a port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let listener = socket.listen(BACKLOG)?;
        Ok(Self { address: listener.local_addr()?, listener, is_websocket: false })
    }

    pub async fn accept(&self) -> Incoming {
        loop {
            match self.listener.accept().await {
                Ok((stream, peer)) => {
                    return Incoming { stream, peer, is_websocket: self.is_websocket };
                }
                Err(_) => tokio::time::sleep(PAUSE).await,
            }
        }
    }
}

impl Incoming {
    pub async fn link(self, origins: &[String]) -> io::Result<PeerLink> {
        match self.is_websocket {
            true => PeerLink::accept_websocket(self.stream, origins).await,
            false => Ok(PeerLink::tcp(self.stream)),
        }
    }
}
