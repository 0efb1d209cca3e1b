//! Where a server is, and how to reach it.

use std::net::Ipv6Addr;
use std::str::FromStr;
use std::{fmt, io};

use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::http::Uri;

use super::{Link, tls};
use crate::DEFAULT_PORT;

/// The address of a server: `HOST`, `HOST:PORT`, `:PORT` on this machine, or a `ws://` or
/// `wss://` URL.
///
/// ```
/// let address: plansza_arena::Address = "localhost".parse()?;
/// assert_eq!(address.to_string(), "localhost:2671");
/// # Ok::<(), plansza_arena::AddressError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    transport: Transport,
    /// An IPv6 address keeps its brackets.
    host: String,
    port: u16,
    path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Transport {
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
    pub(crate) async fn connect(&self) -> io::Result<Link> {
        let host = self.host.trim_matches(['[', ']']);
        let stream = TcpStream::connect((host, self.port)).await?;
        stream.set_nodelay(true)?;
        let url = self.to_string();
        match self.transport {
            Transport::Tcp => Ok(Link::tcp(stream)),
            Transport::WebSocket => Link::open_websocket(&url, stream).await,
            Transport::SecureWebSocket => {
                Link::open_websocket(&url, tls::secure(stream, host).await?).await
            }
        }
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("tcp", text.trim()));
        let (transport, usual_port) = match scheme.to_ascii_lowercase().as_str() {
            "tcp" => (Transport::Tcp, DEFAULT_PORT),
            "ws" => (Transport::WebSocket, 80),
            "wss" => (Transport::SecureWebSocket, 443),
            _ => return Err(AddressError),
        };
        let rest = match rest {
            _ if rest.parse::<Ipv6Addr>().is_ok() => format!("[{rest}]"),
            _ if rest.parse::<u64>().is_ok() => format!("127.0.0.1:{rest}"),
            _ if rest.starts_with(':') => format!("127.0.0.1{rest}"),
            _ => rest.to_owned(),
        };
        let uri: Uri = format!("ws://{rest}").parse().map_err(|_| AddressError)?;
        let (authority, host) = uri.authority().zip(uri.host()).ok_or(AddressError)?;
        let port =
            if authority == host { usual_port } else { uri.port_u16().ok_or(AddressError)? };
        let path = uri.path_and_query().map_or("/", |path| path.as_str());
        if !is_host(host)
            || authority.as_str().contains('@')
            || (transport == Transport::Tcp && path != "/")
        {
            return Err(AddressError);
        }
        Ok(Self { transport, host: host.to_owned(), port, path: path.to_owned() })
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
        let Self { transport, host, port, path } = self;
        match (transport, port) {
            (Transport::Tcp, _) => write!(f, "{host}:{port}"),
            (Transport::WebSocket, 80) => write!(f, "ws://{host}{path}"),
            (Transport::WebSocket, _) => write!(f, "ws://{host}:{port}{path}"),
            (Transport::SecureWebSocket, 443) => write!(f, "wss://{host}{path}"),
            (Transport::SecureWebSocket, _) => write!(f, "wss://{host}:{port}{path}"),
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
    fn other_texts_are_refused() {
        let hosts = ["", "a b", "ws://", "9015[:90]:00", "[a]", "[]:1", "ws://user@a:80", "a;b"];
        for text in ["a:70000", "70000", "a:b", "http://a", "a/socket"].into_iter().chain(hosts) {
            assert_eq!(text.parse::<Address>(), Err(AddressError), "{text}");
        }
    }
}
