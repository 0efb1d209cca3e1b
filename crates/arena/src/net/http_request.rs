//! The first words on a port that serves both WebSocket and pages.

use std::io::{self, Cursor};

use http::{HeaderName, Response, header};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;

/// A browser's request is a few hundred bytes, and its cookies for the host.
const LONGEST_HEAD: usize = 64 << 10;
const MOST_HEADERS: usize = 124;

/// A request whose head has been read, and that has not been answered.
pub(crate) struct HttpRequest {
    stream: TcpStream,
    /// All that has been read.
    bytes: Vec<u8>,
    /// Nothing, if that is not HTTP.
    head: Option<http::Request<()>>,
}

impl HttpRequest {
    /// `None` if the peer hangs up without a word, as a browser does on a spare connection.
    pub async fn read(mut stream: TcpStream) -> io::Result<Option<Self>> {
        stream.set_nodelay(true)?;
        let mut bytes = Vec::with_capacity(4 << 10);
        while bytes.len() < LONGEST_HEAD && stream.read_buf(&mut bytes).await? > 0 {
            let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
            let mut parsed = httparse::Request::new(&mut headers);
            let head = match parsed.parse(&bytes) {
                Ok(httparse::Status::Partial) => continue,
                Ok(httparse::Status::Complete(_)) => owned(&parsed),
                Err(_) => None,
            };
            return Ok(Some(Self { stream, bytes, head }));
        }
        Ok((!bytes.is_empty()).then_some(Self { stream, bytes, head: None }))
    }

    pub fn head(&self) -> Option<&http::Request<()>> {
        self.head.as_ref()
    }

    /// Whether a header has this `word`, in any case.
    pub fn says(&self, name: HeaderName, word: &str) -> bool {
        let value = self.head().and_then(|head| head.headers().get(name)?.to_str().ok());
        value.is_some_and(|value| value.to_ascii_lowercase().contains(word))
    }

    pub fn wants_websocket(&self) -> bool {
        self.says(header::UPGRADE, "websocket")
    }

    /// Whether it came to an address of loopback.
    pub fn is_on_loopback(&self) -> io::Result<bool> {
        Ok(self.stream.local_addr()?.ip().is_loopback())
    }

    /// The connection, as if nothing had been read from it.
    pub fn into_stream(self) -> impl AsyncRead + AsyncWrite + Send + Unpin + use<> {
        let (input, output) = self.stream.into_split();
        tokio::io::join(Cursor::new(self.bytes).chain(input), output)
    }

    /// Answers, and hangs up.
    pub async fn answer(mut self, response: Response<&[u8]>) -> io::Result<()> {
        let mut head = format!("HTTP/1.1 {}\r\n", response.status());
        for (name, value) in response.headers() {
            head += &format!("{name}: {}\r\n", value.to_str().map_err(io::Error::other)?);
        }
        head += &format!("content-length: {}\r\nconnection: close\r\n\r\n", response.body().len());
        self.stream.write_all(head.as_bytes()).await?;
        if self.head.is_none_or(|head| head.method() != http::Method::HEAD) {
            self.stream.write_all(response.body()).await?;
        }
        self.stream.shutdown().await
    }
}

fn owned(parsed: &httparse::Request<'_, '_>) -> Option<http::Request<()>> {
    let mut request = http::Request::builder().method(parsed.method?).uri(parsed.path?);
    for header in &*parsed.headers {
        request = request.header(header.name, header.value);
    }
    request.body(()).ok()
}
