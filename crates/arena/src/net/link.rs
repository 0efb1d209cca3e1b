//! A two-way stream of lines over a socket, a WebSocket or a pair of pipes.
//!
//! Sending never waits: lines go to a queue that a task of its own writes out, so a peer that stops
//! reading holds up nobody. Receiving reads the stream directly, so a peer that floods is slowed by
//! its own full buffers and costs no memory here.

use std::pin::pin;
use std::time::Duration;
use std::{future, io};

use futures_util::{Sink, SinkExt, StreamExt, TryStreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead, FramedWrite};
use tokio_util::io::StreamReader;

/// The longest line in bytes, as the Kalah Game Protocol sets it.
const LINE_LIMIT: usize = 16 << 10;
/// How many lines may wait for a peer whose buffers are full.
const BACKLOG: usize = 1024;
/// How long a peer gets to take its last lines and hang up.
const LINGER: Duration = Duration::from_millis(500);

/// Why no more lines will come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Hangup {
    #[error("closed the connection")]
    Closed,
    #[error("sent a line of more than 16 KiB")]
    LineTooLong,
    #[error("stopped reading what it was sent")]
    NotReading,
}

pub(crate) struct PeerLink {
    incoming: FramedRead<Box<dyn AsyncRead + Send + Unpin>, AnyDelimiterCodec>,
    outgoing: Option<mpsc::Sender<String>>,
    writer: JoinHandle<()>,
    is_backlogged: bool,
}

impl PeerLink {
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
        Self::new(input, FramedWrite::new(output, AnyDelimiterCodec::new(vec![], vec![])))
    }

    /// Answers a WebSocket handshake, whatever its path.
    pub async fn accept_websocket(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        let socket = tokio_tungstenite::accept_async_with_config(stream, Some(websocket_limits()));
        Ok(Self::websocket(socket.await.map_err(io::Error::other)?))
    }

    pub async fn open_websocket(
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
        let (sink, stream) = socket.split();
        let bytes = stream
            .try_filter(|message| future::ready(message.is_text() || message.is_binary()))
            .map_ok(Message::into_data)
            .map_err(|error| match error {
                tungstenite::Error::Capacity(_) => io::ErrorKind::FileTooLarge.into(),
                error => io::Error::other(error),
            });
        let as_message = |line| future::ready(Ok::<_, tungstenite::Error>(Message::text(line)));
        Self::new(StreamReader::new(bytes), sink.with(as_message))
    }

    fn new(
        input: impl AsyncRead + Send + Unpin + 'static,
        sink: impl Sink<String, Error: Send> + Send + 'static,
    ) -> Self {
        let (outgoing, queue) = mpsc::channel(BACKLOG);
        let codec = AnyDelimiterCodec::new_with_max_length(vec![b'\n'], vec![], LINE_LIMIT + 1);
        Self {
            incoming: FramedRead::new(Box::new(input), codec),
            outgoing: Some(outgoing),
            // A failure to write shows as the end of the input, where it is dealt with.
            writer: tokio::spawn(async { drop(write_out(queue, sink).await) }),
            is_backlogged: false,
        }
    }

    /// Queues `line`, which carries its own ending.
    pub fn send(&mut self, line: String) {
        if let Some(outgoing) = &self.outgoing {
            self.is_backlogged |=
                matches!(outgoing.try_send(line), Err(mpsc::error::TrySendError::Full(_)));
        }
    }

    /// The next line without its LF, but with a CR if one came. Cancelling this loses nothing.
    pub async fn receive(&mut self) -> Result<String, Hangup> {
        // Buffered lines are always ready, and would otherwise keep other games off the thread.
        tokio::task::coop::consume_budget().await;
        if self.is_backlogged {
            return Err(Hangup::NotReading);
        }
        match self.incoming.next().await {
            Some(Ok(bytes)) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Some(Err(AnyDelimiterCodecError::MaxChunkLengthExceeded)) => Err(Hangup::LineTooLong),
            Some(Err(AnyDelimiterCodecError::Io(error)))
                if error.kind() == io::ErrorKind::FileTooLarge =>
            {
                Err(Hangup::LineTooLong)
            }
            Some(Err(_)) | None => Err(Hangup::Closed),
        }
    }

    /// What has arrived of a line that has not ended.
    pub fn unfinished_line(&self) -> String {
        String::from_utf8_lossy(self.incoming.read_buffer()).into_owned()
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

async fn write_out<S: Sink<String>>(
    mut queue: mpsc::Receiver<String>,
    sink: S,
) -> Result<(), S::Error> {
    let mut sink = pin!(sink);
    while let Some(line) = queue.recv().await {
        sink.feed(line).await?;
        if queue.is_empty() {
            sink.flush().await?;
        }
    }
    sink.close().await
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
