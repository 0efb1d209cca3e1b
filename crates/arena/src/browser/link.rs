//! A client's lines over the browser's own WebSocket.

use std::io;

use plansza_host::LineSocket;

use crate::net::address::{Address, UrlScheme};
use crate::net::hangup::Hangup;
use crate::runtime::until;

pub(crate) struct PeerLink(LineSocket);

impl PeerLink {
    pub async fn connect(address: &Address) -> io::Result<Self> {
        if address.scheme == UrlScheme::Tcp {
            return Err(io::Error::other("a browser reaches only ws:// and wss:// addresses"));
        }
        let link = Self(LineSocket::open(&address.to_string())?);
        until(|| (link.0.has_opened() || link.0.has_closed()).then_some(())).await;

        // A browser does not tell a page why.
        let unknown = "no server answers there, or it needs --allow-origin for this site";
        if link.0.has_opened() { Ok(link) } else { Err(io::Error::other(unknown)) }
    }

    pub fn send(&mut self, line: String) {
        self.0.send(&line);
    }

    pub async fn receive(&mut self) -> Result<String, Hangup> {
        let hangup = || self.0.has_closed().then_some(Err(Hangup::Closed));
        until(|| self.0.take_line().map(Ok).or_else(hangup)).await
    }

    pub async fn close(&mut self) {
        self.0.close();
    }
}

impl Drop for PeerLink {
    fn drop(&mut self) {
        self.0.close();
    }
}
