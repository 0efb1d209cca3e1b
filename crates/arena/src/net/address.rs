//! Where a server is.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use http::Uri;

use crate::DEFAULT_PORT;

const HTTP_PORT: u16 = 80;
const HTTPS_PORT: u16 = 443;

/// The address of a server: `HOST`, `HOST:PORT`, `:PORT` on this machine, or a `ws://` or
/// `wss://` URL. Connecting to the last needs the `tls` feature.
///
/// ```
/// let address: plansza_arena::Address = "localhost".parse()?;
/// assert_eq!(address.to_string(), "localhost:2671");
/// # Ok::<(), plansza_arena::AddressError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub(super) scheme: UrlScheme,
    /// An IPv6 address keeps its brackets.
    host: String,
    pub(super) port: u16,
    path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UrlScheme {
    Tcp,
    WebSocket,
    SecureWebSocket,
}

/// A text that is not an [`Address`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected HOST, HOST:PORT with a port up to 65535, or a URL that starts ws:// or wss://")]
#[non_exhaustive]
pub struct AddressError;

impl Address {
    /// The address at which this machine reaches a TCP server of its own that listens on `bound`.
    pub(crate) fn of_own_server(bound: SocketAddr) -> Self {
        let host = match bound.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.to_string(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => format!("[{}]", Ipv6Addr::LOCALHOST),
            IpAddr::V4(host) => host.to_string(),
            IpAddr::V6(host) => format!("[{host}]"),
        };
        Self { scheme: UrlScheme::Tcp, host, port: bound.port(), path: "/".to_owned() }
    }

    pub(super) fn bare_host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }
}

impl UrlScheme {
    fn usual_port(self) -> u16 {
        match self {
            Self::Tcp => DEFAULT_PORT,
            Self::WebSocket => HTTP_PORT,
            Self::SecureWebSocket => HTTPS_PORT,
        }
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("tcp", text.trim()));
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "tcp" => UrlScheme::Tcp,
            "ws" => UrlScheme::WebSocket,
            "wss" => UrlScheme::SecureWebSocket,
            _ => return Err(AddressError),
        };

        // Spell out the short forms, so that what is left reads as a URI.
        let rest = match rest {
            _ if rest.parse::<Ipv6Addr>().is_ok() => format!("[{rest}]"),
            _ if rest.parse::<u64>().is_ok() => format!("127.0.0.1:{rest}"),
            _ if rest.starts_with(':') => format!("127.0.0.1{rest}"),
            _ => rest.to_owned(),
        };
        let uri: Uri = format!("ws://{rest}").parse().map_err(|_| AddressError)?;
        let (authority, host) = uri.authority().zip(uri.host()).ok_or(AddressError)?;
        let port = if authority == host {
            scheme.usual_port()
        } else {
            uri.port_u16().ok_or(AddressError)?
        };
        let path = uri.path_and_query().map_or("/", |path| path.as_str());
        if !is_host(host)
            || authority.as_str().contains('@')
            || (scheme == UrlScheme::Tcp && path != "/")
        {
            return Err(AddressError);
        }
        Ok(Self { scheme, host: host.to_owned(), port, path: path.to_owned() })
    }
}

/// Whether a text is a name, an IPv4 address, or an IPv6 address in brackets. A URI allows more.
fn is_host(text: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
    };
    let Some(inside) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return is_name(text);
    };
    let (address, interface) = inside.split_once('%').unwrap_or((inside, "0"));
    address.parse::<Ipv6Addr>().is_ok() && is_name(interface)
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scheme, host, port, path } = self;
        match (scheme, *port) {
            (UrlScheme::Tcp, _) => write!(f, "{host}:{port}"),
            (UrlScheme::WebSocket, HTTP_PORT) => write!(f, "ws://{host}{path}"),
            (UrlScheme::WebSocket, _) => write!(f, "ws://{host}:{port}{path}"),
            (UrlScheme::SecureWebSocket, HTTPS_PORT) => write!(f, "wss://{host}{path}"),
            (UrlScheme::SecureWebSocket, _) => write!(f, "wss://{host}:{port}{path}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_read_in_every_form_and_round_trip() {
        for (text, full) in [
            ("localhost", "localhost:2671"),
            (":9000", "127.0.0.1:9000"),
            ("9000", "127.0.0.1:9000"),
            ("::1", "[::1]:2671"),
            ("tcp://[::1]:5", "[::1]:5"),
            ("WS://localhost:8080/socket", "ws://localhost:8080/socket"),
            ("wss://localhost:443/a?b", "wss://localhost/a?b"),
        ] {
            let address: Address = text.parse().unwrap();
            assert_eq!(address.to_string(), full);
            assert_eq!(full.parse(), Ok(address));
        }
    }

    #[test]
    fn a_server_on_every_network_is_reached_on_loopback() {
        for (bound, reached) in
            [("0.0.0.0:5", "127.0.0.1:5"), ("[::]:5", "[::1]:5"), ("127.0.0.2:5", "127.0.0.2:5")]
        {
            assert_eq!(Address::of_own_server(bound.parse().unwrap()), reached.parse().unwrap());
        }
    }

    #[test]
    fn other_texts_are_refused() {
        let hosts = ["", "a b", "ws://", "9015[:90]:00", "[a]", "[]:1", "ws://user@a:80", "a;b"];
        for text in ["a:70000", "70000", "a:b", "http://a", "a/socket"].into_iter().chain(hosts) {
            assert_eq!(text.parse::<Address>(), Err(AddressError), "{text}");
        }
    }
}
