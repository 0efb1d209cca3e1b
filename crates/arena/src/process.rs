//! An engine's process: started without a shell, its output kept, and ended with its children.

use std::collections::VecDeque;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plansza_host::files;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::net::PeerLink;

/// How much is kept of the start of an engine's output, and again of its end, where a crash is.
const KEPT_BYTES: usize = 512 << 10;
/// How long output may still trickle in after the process has ended.
const DRAIN: Duration = Duration::from_millis(500);

/// A command line and where to run it.
pub(crate) struct Program {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    pub environment: Vec<(String, String)>,
}

/// What an engine's standard input and output are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Streams {
    Protocol,
    Log,
}

pub(crate) struct Process {
    /// Dropped first, while the engine is still there to lead to its children.
    group: group::ProcessGroup,
    child: Child,
    log: Arc<Mutex<OutputLog>>,
    readers: JoinSet<()>,
}

impl Process {
    /// Starts `program`. What it prints is written to `log`, a file that is made if it prints.
    pub fn start(program: &Program, streams: Streams, log: Option<PathBuf>) -> io::Result<Self> {
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).envs(program.environment.iter().cloned());
        command.current_dir(&program.folder);
        command.stdin(if streams == Streams::Protocol { Stdio::piped() } else { Stdio::null() });
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let (mut child, group) = group::start(&mut command)?;

        let log = Arc::new(Mutex::new(OutputLog { path: log, ..OutputLog::default() }));
        let mut readers = JoinSet::new();
        readers.spawn(copy_to_log(child.stderr.take().expect("it is piped"), Arc::clone(&log)));
        if streams == Streams::Log {
            readers.spawn(copy_to_log(child.stdout.take().expect("it is piped"), Arc::clone(&log)));
        }
        Ok(Self { child, group, log, readers })
    }

    /// The standard input and output of a process started with [`Streams::Protocol`].
    pub fn link(&mut self) -> PeerLink {
        let pipes = self.child.stdout.take().zip(self.child.stdin.take());
        let (input, output) = pipes.expect("the streams are piped and taken once");
        PeerLink::pipes(input, output)
    }

    /// Waits until the process ends by itself.
    pub async fn exit(&mut self) -> Option<ExitStatus> {
        self.child.wait().await.ok()
    }

    /// The last of what it has printed so far.
    pub fn printed(&self) -> String {
        let log = self.log.lock().expect("no reader panics");
        String::from_utf8_lossy(&Vec::from(log.tail.clone())).into_owned()
    }

    /// Ends the process and all that it started, and gives the last of what it printed.
    pub async fn end(&mut self) -> String {
        self.group.end().await;
        let _ = self.child.kill().await;
        let _ = timeout(DRAIN, std::mem::take(&mut self.readers).join_all()).await;
        self.log.lock().expect("no reader panics").close()
    }
}

/// Copies one of an engine's streams into its log.
async fn copy_to_log(mut output: impl AsyncRead + Unpin, log: Arc<Mutex<OutputLog>>) {
    let mut buffer = vec![0; 8 << 10];
    while let Ok(length @ 1..) = output.read(&mut buffer).await {
        log.lock().expect("no reader panics").add(&buffer[..length]);
    }
}

/// The start of the output goes to disk as it comes, and the end when the process is over.
#[derive(Default)]
struct OutputLog {
    path: Option<PathBuf>,
    file: Option<Box<dyn Write + Send>>,
    length: usize,
    tail: VecDeque<u8>,
}

impl OutputLog {
    fn add(&mut self, bytes: &[u8]) {
        let room = KEPT_BYTES.saturating_sub(self.length);
        self.write(&bytes[..bytes.len().min(room)]);
        self.length += bytes.len();
        self.tail.extend(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
    }

    /// Writes what is missing of the end, and gives that end.
    fn close(&mut self) -> String {
        let tail = Vec::from(std::mem::take(&mut self.tail));
        let unwritten = std::mem::take(&mut self.length).saturating_sub(KEPT_BYTES);
        if unwritten > tail.len() {
            self.write(format!("\n[{} bytes left out]\n", unwritten - tail.len()).as_bytes());
        }
        self.write(&tail[tail.len().saturating_sub(unwritten)..]);
        String::from_utf8_lossy(&tail).into_owned()
    }

    /// A log that cannot be written is no reason to spoil a game.
    fn write(&mut self, bytes: &[u8]) {
        if let Some(path) = self.path.take_if(|_| !bytes.is_empty()) {
            let Ok(mut file) = files::create(&path) else { return };
            if file.write_all(bytes).is_err()
                && files::info(&path).is_some_and(|log| log.is_file && log.bytes == 0)
            {
                // The disk is full, and an empty log would only be litter.
                let _ = files::remove(&path);
                return;
            }
            self.file = Some(Box::new(file));
        } else if let Some(file) = &mut self.file {
            let _ = file.write_all(bytes);
        }
    }
}

/// The engine joins the process group of a watchdog, which waits for the end of its own input and
/// then kills the group. We hold the other end of that pipe, so the engine and its children go even
/// when we are killed outright and can run no code.
#[cfg(unix)]
mod group {
    use super::{Child, Command, Stdio, io};

    pub struct ProcessGroup {
        watchdog: Option<Child>,
    }

    pub fn start(engine: &mut Command) -> io::Result<(Child, ProcessGroup)> {
        let mut watchdog = Command::new("/bin/sh");
        watchdog
            .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
            .process_group(0);
        let watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // A system without `sh` still runs the engine, and ends only that one process.
        let watchdog = watchdog.spawn().ok();
        let id = watchdog.as_ref().and_then(Child::id).map_or(0, u32::cast_signed);
        Ok((engine.process_group(id).spawn()?, ProcessGroup { watchdog }))
    }

    impl ProcessGroup {
        pub async fn end(&mut self) {
            if let Some(mut watchdog) = self.watchdog.take() {
                // Waiting closes the watchdog's input first.
                let _ = watchdog.wait().await;
            }
        }
    }
}

/// Windows ends a tree of processes with `taskkill`; where that is missing, only the engine ends.
#[cfg(not(unix))]
mod group {
    use super::{Child, Command, io};

    pub struct ProcessGroup {
        root: Option<u32>,
    }

    pub fn start(engine: &mut Command) -> io::Result<(Child, ProcessGroup)> {
        let child = engine.spawn()?;
        let root = child.id();
        Ok((child, ProcessGroup { root }))
    }

    impl ProcessGroup {
        pub async fn end(&mut self) {
            self.kill();
        }

        fn kill(&mut self) {
            if let Some(root) = self.root.take() {
                let mut taskkill = std::process::Command::new("taskkill");
                let _ = taskkill.args(["/F", "/T", "/PID", &root.to_string()]).output();
            }
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            self.kill();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_keeps_both_ends_of_a_long_output() {
        for pieces in [1, 3, 4, 9] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("log");
            let mut log = OutputLog { path: Some(path.clone()), ..OutputLog::default() };
            let output: Vec<String> =
                (0..pieces).map(|piece| piece.to_string().repeat(KEPT_BYTES / 2)).collect();
            output.iter().for_each(|piece| log.add(piece.as_bytes()));
            log.close();
            let expected = match pieces {
                9 => {
                    let start = output[..2].concat();
                    let end = output[7..].concat();
                    format!("{start}\n[{} bytes left out]\n{end}", 5 * KEPT_BYTES / 2)
                }
                _ => output.concat(),
            };
            assert!(std::fs::read_to_string(path).unwrap() == expected, "{pieces} pieces");
        }
    }
}
