//! Where to listen, as people write it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use crate::DEFAULT_PORT;

/// A text that names no address to listen on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected HOST:PORT, such as 127.0.0.1:2671, or 0.0.0.0:2671 for all networks")]
#[non_exhaustive]
pub struct ListenError;

/// Reads `HOST:PORT`, a host alone, or a port alone, which is one of this machine's loopback.
///
/// ```
/// assert_eq!(plansza_arena::listen_address("4000")?.to_string(), "127.0.0.1:4000");
/// # Ok::<(), plansza_arena::ListenError>(())
/// ```
///
/// # Errors
/// If the text has none of these forms, or its host is a name that the system cannot look up.
pub fn listen_address(text: &str) -> Result<SocketAddr, ListenError> {
    if let Ok(port) = text.trim_start_matches(':').parse::<u16>()
        && text.matches(':').count() <= 1
    {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = match text.parse::<IpAddr>() {
        Ok(host) => return Ok((host, DEFAULT_PORT).into()),
        Err(_) if text.contains(':') => text.to_socket_addrs(),
        Err(_) if text.contains(char::is_alphabetic) => (text, DEFAULT_PORT).to_socket_addrs(),
        Err(_) => return Err(ListenError),
    };
    // Most clients reach `localhost` by IPv4.
    found.ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6)).ok_or(ListenError)
}
