//! A listening socket, and what is spoken on it.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::timeout;

use super::site::Site;
use super::{ServerError, ServerOptions};
use crate::net::{HttpRequest, PeerLink};

/// A whole class may connect in the same instant.
const BACKLOG: u32 = 1024;
/// The pause after a failure to accept, which mostly means that no file handle is free.
const PAUSE: Duration = Duration::from_millis(50);
/// The time for the largest file of the site, while a whole class shares a slow network.
const DOWNLOAD_TIME: Duration = Duration::from_secs(600);

#[derive(Clone, Debug)]
enum Service {
    Tcp,
    /// With any site that is served on the same port.
    WebSocket(Option<Arc<Site>>),
}

/// A socket that clients connect to, by plain TCP or for WebSocket.
#[derive(Debug)]
pub(super) struct ListeningSocket {
    listener: TcpListener,
    pub address: SocketAddr,
    service: Service,
}

/// A connection that has not been spoken to.
pub(super) struct Incoming {
    stream: TcpStream,
    pub peer: SocketAddr,
    service: Service,
}

impl ListeningSocket {
    pub fn tcp(address: SocketAddr) -> Result<Self, ServerError> {
        Self::listen(address).map_err(|cause| ServerError::Listen(address, cause))
    }

    pub fn websocket(address: SocketAddr, site: Option<Site>) -> Result<Self, ServerError> {
        Ok(Self { service: Service::WebSocket(site.map(Arc::new)), ..Self::tcp(address)? })
    }

    fn listen(address: SocketAddr) -> io::Result<Self> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Unix this lets a server restart at once; on Windows it would let two share a port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let listener = socket.listen(BACKLOG)?;
        Ok(Self { address: listener.local_addr()?, listener, service: Service::Tcp })
    }

    pub async fn accept(&self) -> Incoming {
        loop {
            match self.listener.accept().await {
                Ok((stream, peer)) => {
                    return Incoming { stream, peer, service: self.service.clone() };
                }
                Err(_) => tokio::time::sleep(PAUSE).await,
            }
        }
    }
}

impl Incoming {
    /// Completes any handshake. `None` if there is no player: the peer wanted a file of the site,
    /// and has got it, or it has said nothing in time.
    pub async fn link(self, options: &ServerOptions) -> Option<io::Result<PeerLink>> {
        let Service::WebSocket(site) = self.service else {
            return Some(Ok(PeerLink::tcp(self.stream)));
        };
        let request =
            timeout(options.patience, HttpRequest::read(self.stream)).await.ok()?.ok()??;
        if let Some(site) = site.filter(|_| !request.wants_websocket()) {
            // A visitor may leave before the file has come.
            let _ = timeout(DOWNLOAD_TIME, site.answer(request)).await;
            return None;
        }
        timeout(options.patience, PeerLink::accept_websocket(request, &options.origins)).await.ok()
    }
}
