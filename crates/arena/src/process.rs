//! An engine's process: started without a shell, its output kept, and ended with its children.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::net::Link;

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
    family: family::Family,
    child: Child,
    log: Arc<Mutex<Log>>,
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
        let (mut child, family) = family::start(&mut command)?;

        let log = Arc::new(Mutex::new(Log { path: log, ..Log::default() }));
        let mut readers = JoinSet::new();
        readers.spawn(keep(child.stderr.take().expect("it is piped"), Arc::clone(&log)));
        if streams == Streams::Log {
            readers.spawn(keep(child.stdout.take().expect("it is piped"), Arc::clone(&log)));
        }
        Ok(Self { child, family, log, readers })
    }

    /// The standard input and output of a process started with [`Streams::Protocol`].
    pub fn link(&mut self) -> Link {
        let pipes = self.child.stdout.take().zip(self.child.stdin.take());
        let (input, output) = pipes.expect("the streams are piped and taken once");
        Link::pipes(input, output)
    }

    /// Waits until the process ends by itself.
    pub async fn exit(&mut self) -> Option<ExitStatus> {
        self.child.wait().await.ok()
    }

    /// Ends the process and all that it started, and gives the last of what it printed.
    pub async fn end(&mut self) -> String {
        self.family.end().await;
        let _ = self.child.kill().await;
        let _ = timeout(DRAIN, async { while self.readers.join_next().await.is_some() {} }).await;
        self.log.lock().expect("no reader panics").close()
    }
}

async fn keep(mut output: impl AsyncRead + Unpin, log: Arc<Mutex<Log>>) {
    let mut buffer = vec![0; 8 << 10];
    while let Ok(length @ 1..) = output.read(&mut buffer).await {
        log.lock().expect("no reader panics").add(&buffer[..length]);
    }
}

/// The start of the output goes to disk as it comes, and the end when the process is over.
#[derive(Default)]
struct Log {
    path: Option<PathBuf>,
    file: Option<File>,
    length: usize,
    tail: VecDeque<u8>,
}

impl Log {
    fn add(&mut self, bytes: &[u8]) {
        let room = KEPT_BYTES.saturating_sub(self.length);
        self.write(&bytes[..bytes.len().min(room)]);
        self.length += bytes.len();
        self.tail.extend(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
    }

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
            self.file = File::create(path).ok();
        }
        if let Some(file) = &mut self.file {
            let _ = file.write_all(bytes);
        }
    }
}

/// The engine joins the process group of a warden, which waits for the end of its own input and
/// then kills the group. We hold the other end of that pipe, so the engine and its children go even
/// when we are killed outright and can run no code.
#[cfg(unix)]
mod family {
    use super::{Child, Command, Stdio, io};

    pub struct Family {
        warden: Option<Child>,
    }

    pub fn start(engine: &mut Command) -> io::Result<(Child, Family)> {
        let mut warden = Command::new("/bin/sh");
        warden.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]).process_group(0);
        let warden = warden.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // A system without `sh` still runs the engine, and ends only that one process.
        let warden = warden.spawn().ok();
        let group = warden.as_ref().and_then(Child::id).map_or(0, u32::cast_signed);
        Ok((engine.process_group(group).spawn()?, Family { warden }))
    }

    impl Family {
        pub async fn end(&mut self) {
            if let Some(mut warden) = self.warden.take() {
                // Waiting closes the warden's input first.
                let _ = warden.wait().await;
            }
        }
    }
}

/// Windows ends a tree of processes with `taskkill`; where that is missing, only the engine ends.
#[cfg(not(unix))]
mod family {
    use super::{Child, Command, io};

    pub struct Family {
        root: Option<u32>,
    }

    pub fn start(engine: &mut Command) -> io::Result<(Child, Family)> {
        let child = engine.spawn()?;
        let root = child.id();
        Ok((child, Family { root }))
    }

    impl Family {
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

    impl Drop for Family {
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
            let mut log = Log { path: Some(path.clone()), ..Log::default() };
            let output: Vec<String> =
                (0..pieces).map(|piece| piece.to_string().repeat(KEPT_BYTES / 2)).collect();
            output.iter().for_each(|piece| log.add(piece.as_bytes()));
            log.close();
            let expected = match pieces {
                9 => {
                    let (start, end) = (output[..2].concat(), output[7..].concat());
                    format!("{start}\n[{} bytes left out]\n{end}", 5 * KEPT_BYTES / 2)
                }
                _ => output.concat(),
            };
            assert!(std::fs::read_to_string(path).unwrap() == expected, "{pieces} pieces");
        }
    }
}
