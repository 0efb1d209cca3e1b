//! A two-way stream of lines over a socket, a WebSocket or a pair of pipes.
//!
//! Sending never waits: lines go to a queue that a task of its own writes out, so a peer that stops
//! reading holds up nobody. Receiving reads the stream directly, so a peer that floods is slowed by
//! its own full buffers and costs no memory here.

use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{future, io};

use futures_util::{Sink, SinkExt, StreamExt, TryStreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead, FramedWrite};
use tokio_util::io::StreamReader;

use super::address::{Address, UrlScheme};
use super::hangup::Hangup;
use super::http_request::HttpRequest;
use super::websocket;
use crate::quote::quoted;
use crate::transcript::SeatTranscript;

/// The longest line in bytes, as the Kalah Game Protocol sets it.
const LINE_LIMIT: usize = 16 << 10;
/// How many lines may wait for a peer whose buffers are full.
const BACKLOG: usize = 1024;
/// How long a peer gets to take its last lines and hang up.
const LINGER: Duration = Duration::from_millis(500);

pub(crate) struct PeerLink {
    incoming: FramedRead<Box<dyn AsyncRead + Send + Unpin>, AnyDelimiterCodec>,
    outgoing: Option<mpsc::Sender<String>>,
    writer: JoinHandle<Option<()>>,
    is_backlogged: bool,
    transcript: Option<SeatTranscript>,
}

impl PeerLink {
    pub async fn connect(address: &Address) -> io::Result<Self> {
        let open_socket = async {
            let stream = TcpStream::connect((address.bare_host(), address.port)).await?;
            stream.set_nodelay(true)?;
            io::Result::Ok(stream)
        };
        let url = address.to_string();
        match address.scheme {
            UrlScheme::Tcp => Ok(Self::tcp(open_socket.await?)),
            UrlScheme::WebSocket => Self::open_websocket(&url, open_socket.await?).await,
            #[cfg(feature = "tls")]
            UrlScheme::SecureWebSocket => {
                let stream = super::tls::secure(open_socket.await?, address.bare_host()).await?;
                Self::open_websocket(&url, stream).await
            }
            #[cfg(not(feature = "tls"))]
            UrlScheme::SecureWebSocket => Err(io::Error::new(
                io::ErrorKind::Unsupported,
                "wss:// needs the `tls` feature of plansza-arena, which this build lacks",
            )),
        }
    }

    pub fn tcp(stream: TcpStream) -> Self {
        // Without this a line can be held back for 40 ms; failing to set it costs only that.
        let _ = stream.set_nodelay(true);
        let (input, output) = stream.into_split();
        Self::pipes(input, output)
    }

    pub fn pipes(
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + 'static,
    ) -> Self {
        let mut sink = Box::pin(FramedWrite::new(output, AnyDelimiterCodec::new(vec![], vec![])));
        let (outgoing, queue) = mpsc::channel::<String>(BACKLOG);
        Self::new(input, outgoing, async move {
            write_out(queue, &mut sink, |line| line).await.ok()?;
            SinkExt::<String>::close(&mut sink).await.ok()
        })
    }

    /// Answers a WebSocket handshake. Of other sites' pages, only the `allowed` origins get in.
    pub async fn accept_websocket(request: HttpRequest, allowed: &[String]) -> io::Result<Self> {
        websocket::accept(request, allowed, websocket_limits()).await.map(Self::websocket)
    }

    async fn open_websocket(
        url: &str,
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    ) -> io::Result<Self> {
        let limits = Some(websocket_limits());
        let socket = tokio_tungstenite::client_async_with_config(url, stream, limits);
        Ok(Self::websocket(socket.await.map_err(io::Error::other)?.0))
    }

    /// Each line goes out as one message, as some clients need. Incoming messages are joined,
    /// because others spread a line over several.
    fn websocket(
        socket: WebSocketStream<impl AsyncRead + AsyncWrite + Send + Unpin + 'static>,
    ) -> Self {
        let (mut sink, stream) = socket.split();

        // A fault in what is read becomes the code with which the writer closes.
        let fault = Arc::new(OnceLock::new());
        let noted = Arc::clone(&fault);
        let bytes = stream
            .try_filter(|message| future::ready(message.is_text() || message.is_binary()))
            .map_ok(Message::into_data)
            .map_err(move |error| {
                let (code, kind) = match error {
                    tungstenite::Error::Capacity(_) => {
                        (CloseCode::Size, io::ErrorKind::FileTooLarge)
                    }
                    tungstenite::Error::Utf8(_) => (CloseCode::Invalid, io::ErrorKind::InvalidData),
                    _ => (CloseCode::Protocol, io::ErrorKind::Other),
                };
                noted.get_or_init(|| code);
                io::Error::from(kind)
            });
        let (outgoing, queue) = mpsc::channel(BACKLOG);
        Self::new(StreamReader::new(bytes), outgoing, async move {
            write_out(queue, &mut sink, Message::text).await.ok()?;
            let code = fault.get().copied().unwrap_or(CloseCode::Normal);
            let _ = sink.send(Message::Close(Some(CloseFrame { code, reason: "".into() }))).await;
            sink.close().await.ok()
        })
    }

    /// A failure of the `writer` shows as the end of the input, where it is dealt with.
    fn new(
        input: impl AsyncRead + Send + Unpin + 'static,
        outgoing: mpsc::Sender<String>,
        writer: impl Future<Output = Option<()>> + Send + 'static,
    ) -> Self {
        let codec = AnyDelimiterCodec::new_with_max_length(vec![b'\n'], vec![], LINE_LIMIT + 1);
        Self {
            incoming: FramedRead::new(Box::new(input), codec),
            outgoing: Some(outgoing),
            writer: tokio::spawn(writer),
            is_backlogged: false,
            transcript: None,
        }
    }

    /// Copies every line from now on to `transcript`, or to none.
    pub fn transcribe(&mut self, transcript: Option<SeatTranscript>) {
        self.transcript = transcript;
    }

    /// Queues `line`, which carries its own ending.
    pub fn send(&mut self, line: String) {
        if let Some(outgoing) = &self.outgoing {
            self.transcript.iter().for_each(|transcript| transcript.sent(&line));
            self.is_backlogged |=
                matches!(outgoing.try_send(line), Err(mpsc::error::TrySendError::Full(_)));
        }
    }

    /// The next line without its LF, but with a CR if one came. Cancelling this loses nothing.
    pub async fn receive(&mut self) -> Result<String, Hangup> {
        let received = self.read_line().await;
        match (&self.transcript, &received) {
            (Some(transcript), Ok(line)) => transcript.received(line),
            (Some(transcript), Err(hangup)) => transcript.remark(&hangup.to_string()),
            (None, _) => {}
        }
        received
    }

    async fn read_line(&mut self) -> Result<String, Hangup> {
        // Buffered lines are always ready, and would otherwise keep other games off the thread.
        tokio::task::coop::consume_budget().await;
        if self.is_backlogged {
            return Err(Hangup::NotReading);
        }
        match self.incoming.next().await {
            Some(Ok(bytes)) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Some(Err(AnyDelimiterCodecError::MaxChunkLengthExceeded)) => Err(Hangup::LineTooLong),
            Some(Err(AnyDelimiterCodecError::Io(error))) => Err(match error.kind() {
                io::ErrorKind::FileTooLarge => Hangup::LineTooLong,
                io::ErrorKind::InvalidData => Hangup::NotText,
                _ => Hangup::Closed,
            }),
            None => Err(Hangup::Closed),
        }
    }

    /// In words to follow the peer's name, what has arrived of a line that has not ended.
    pub fn unended_line(&self) -> Option<String> {
        let rest = String::from_utf8_lossy(self.incoming.read_buffer());
        (!rest.is_empty()).then(|| format!("sent {} with no line ending", quoted(&rest)))
    }

    /// Writes what is queued and hangs up.
    pub async fn close(&mut self) {
        self.outgoing = None;
        let closing = async {
            // Closing a socket with unread input resets it, and the peer may lose our last lines.
            let _ = tokio::io::copy(self.incoming.get_mut(), &mut tokio::io::sink()).await;
            if !self.writer.is_finished() {
                let _ = (&mut self.writer).await;
            }
        };
        let _ = tokio::time::timeout(LINGER, closing).await;
    }
}

impl Drop for PeerLink {
    fn drop(&mut self) {
        self.writer.abort();
    }
}

async fn write_out<Item, S: Sink<Item> + Unpin>(
    mut queue: mpsc::Receiver<String>,
    sink: &mut S,
    item: fn(String) -> Item,
) -> Result<(), S::Error> {
    while let Some(line) = queue.recv().await {
        sink.feed(item(line)).await?;
        if queue.is_empty() {
            sink.flush().await?;
        }
    }
    Ok(())
}

fn websocket_limits() -> WebSocketConfig {
    let message = Some(4 * LINE_LIMIT);
    WebSocketConfig::default()
        .read_buffer_size(4 << 10)
        .max_write_buffer_size(1 << 20)
        .max_message_size(message)
        .max_frame_size(message)
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncWriteExt;

    use super::*;

    #[tokio::test]
    async fn a_line_may_be_16_kib_and_no_more() {
        let (near, mut far) = tokio::io::duplex(1 << 16);
        let mut link = PeerLink::pipes(near, tokio::io::sink());
        let longest = "x".repeat(LINE_LIMIT);
        far.write_all(format!("{longest}\r\n{longest}xx").as_bytes()).await.unwrap();
        assert_eq!(link.receive().await.unwrap().trim_end(), longest);
        assert_eq!(link.receive().await, Err(Hangup::LineTooLong));
    }

    #[tokio::test]
    async fn a_peer_that_never_reads_is_given_up() {
        let (near, _far) = tokio::io::duplex(16);
        let (input, output) = tokio::io::split(near);
        let mut link = PeerLink::pipes(input, output);
        for _ in 0..=BACKLOG {
            link.send("ping\n".into());
        }
        assert_eq!(link.receive().await, Err(Hangup::NotReading));
    }
}
