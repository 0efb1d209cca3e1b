//! A server's answer to a WebSocket handshake.
//!
//! A browser lets any page open a WebSocket to any address, and says in `Origin` which page that
//! is. So a page that the user merely visits could take a seat, unless it is refused here.

use std::io;
use std::net::IpAddr;

use http::{StatusCode, Uri, header};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::handshake::server::{
    Callback, ErrorResponse, Request, Response,
};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::http_request::HttpRequest;

const NOT_A_PAGE: &str = "This port speaks the Kalah Game Protocol, over WebSocket only.\n";
const FOREIGN: &str = "Pages of this origin may not play here; the server has --allow-origin.\n";

/// Answers a handshake, whatever its path. Pages may connect from the `allowed` origins, from this
/// machine, and from the server's own host.
pub(super) async fn accept(
    request: HttpRequest,
    allowed: &[String],
    limits: WebSocketConfig,
) -> io::Result<WebSocketStream<impl AsyncRead + AsyncWrite + Send + Unpin + use<>>> {
    if !request.wants_websocket() {
        let answer = http::Response::builder()
            .status(StatusCode::UPGRADE_REQUIRED)
            .header(header::UPGRADE, "websocket")
            .header(header::CONTENT_TYPE, "text/plain");
        request.answer(answer.body(NOT_A_PAGE.as_bytes()).map_err(io::Error::other)?).await?;
        return Err(io::Error::other("did not ask for a WebSocket"));
    }
    let check = OriginCheck { allowed, is_loopback: request.is_on_loopback()? };
    let stream = request.into_stream();
    let socket = tokio_tungstenite::accept_hdr_async_with_config(stream, check, Some(limits));
    socket.await.map_err(|error| match error {
        Error::Http(_) => io::Error::other("came from a page that is not allowed"),
        other => io::Error::other(format!("did not open its WebSocket rightly: {other}")),
    })
}

struct OriginCheck<'a> {
    allowed: &'a [String],
    is_loopback: bool,
}

impl OriginCheck<'_> {
    fn admits(&self, request: &Request) -> bool {
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
        // Only browsers must send one.
        let Some(origin) = text(header::ORIGIN) else { return true };
        let is_named =
            |one: &String| one == "*" || one.trim_end_matches('/').eq_ignore_ascii_case(origin);
        if self.allowed.iter().any(is_named) {
            return true;
        }
        let Some(host) = host_of(origin) else { return false };
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();

        // Some libraries send the server's own host. On loopback that proves nothing, since anyone
        // can make a name of theirs lead there.
        host == "localhost"
            || address.is_ok_and(|address| address.is_loopback())
            || (!self.is_loopback && text(header::HOST).and_then(host_of) == Some(host))
    }
}

fn host_of(url: &str) -> Option<String> {
    Some(url.parse::<Uri>().ok()?.host()?.to_ascii_lowercase())
}

impl Callback for OriginCheck<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        if self.admits(request) {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(Some(FOREIGN.to_owned()));
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        refusal.headers_mut().insert(header::CONTENT_LENGTH, FOREIGN.len().into());
        Err(refusal)
    }
}
