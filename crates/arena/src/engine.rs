//! An engine that is a program of its own: its command line, and how it is brought to a game.

use std::io;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::str::FromStr;
use std::time::Duration;

use plansza_host::{files, printable};
use plansza_kalah::Fault;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use crate::Protocol;
use crate::net::PeerLink;
use crate::process::{Process, Program, Streams};
use crate::request::Forfeit;

/// How long an engine may still connect after its command has ended well.
const LAUNCHER_GRACE: Duration = Duration::from_secs(2);

/// The command that starts an engine, without a shell.
///
/// A KGP engine finds its referee in the variables `KGP_HOST` and `KGP_PORT`, or through `{host}`,
/// `{port}` and `{address}` in its arguments. The text form is a command line with quotes as in a
/// shell, after an optional `kgp:` or `manchester:`.
///
/// ```
/// use plansza_arena::{EngineCommand, Protocol};
///
/// let command: EngineCommand = "manchester:java -jar 'My Agent.jar'".parse()?;
/// assert_eq!(command.protocol, Protocol::Manchester);
/// assert_eq!(command.arguments, ["-jar", "My Agent.jar"]);
/// # Ok::<(), plansza_arena::CommandError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineCommand {
    /// The program: a name to look up in `PATH`, or a path from `folder`.
    pub program: String,
    /// Its arguments.
    pub arguments: Vec<String>,
    /// What it speaks.
    pub protocol: Protocol,
    /// The folder that it runs in; empty for the current one.
    pub folder: PathBuf,
    /// Variables to add to its environment.
    pub environment: Vec<(String, String)>,
    /// The port of this machine to which a KGP engine connects, if it cannot be told another.
    pub port: Option<u16>,
}

/// Why a command cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// There is no program, or a quote is not closed.
    #[error("expected a program and its arguments, with every quote closed")]
    Syntax,
    /// The folder to run in is missing.
    #[error("there is no folder {}", .0.display())]
    Folder(PathBuf),
    /// The program is missing, or is not executable.
    #[error(
        "found no program `{0}` that can be run; a file in this folder needs ./ before its name, \
         and a script may need its interpreter"
    )]
    NotFound(String),
    /// The system would not start the program.
    #[error("cannot start `{0}`")]
    Start(String, #[source] io::Error),
    /// The port for the engine is taken.
    #[error("cannot listen for the engine on port {0}")]
    Listen(u16, #[source] io::Error),
}

impl FromStr for EngineCommand {
    type Err = CommandError;

    fn from_str(text: &str) -> Result<Self, CommandError> {
        let prefix = text.split_once(':').and_then(|(word, rest)| Some((word.parse().ok()?, rest)));
        let (protocol, line) = prefix.unwrap_or((Protocol::default(), text));
        // On Windows a backslash belongs to a path, and protects nothing.
        let line = if cfg!(windows) { line.replace('\\', r"\\") } else { line.to_owned() };
        let command = Self::from_words(shlex::split(&line).ok_or(CommandError::Syntax)?)?;
        Ok(Self { protocol, ..command })
    }
}

/// A started engine, and the link to it unless it never connected.
pub(crate) struct Launch {
    pub process: Process,
    pub link: Result<PeerLink, Forfeit>,
}

impl EngineCommand {
    /// The command of a KGP engine, from its program and arguments.
    ///
    /// # Errors
    /// If there is no program.
    pub fn from_words(words: Vec<String>) -> Result<Self, CommandError> {
        let mut words = words.into_iter();
        Ok(Self {
            program: words.next().filter(|word| !word.is_empty()).ok_or(CommandError::Syntax)?,
            arguments: words.collect(),
            protocol: Protocol::default(),
            folder: PathBuf::new(),
            environment: Vec::new(),
            port: None,
        })
    }

    /// The name of the script or archive that it runs, or else of the program.
    pub fn nickname(&self) -> String {
        let is_file = |word: &&String| {
            let extension = Path::new(word).extension().and_then(|extension| extension.to_str());
            !word.starts_with('-')
                && extension.is_some_and(|end| end.chars().all(char::is_alphabetic))
        };
        let file = self.arguments.iter().find(is_file).unwrap_or(&self.program);
        printable(&Path::new(file).file_stem().unwrap_or(file.as_ref()).to_string_lossy())
    }

    /// Checks that its program and its folder exist.
    ///
    /// # Errors
    /// If either is missing.
    pub fn validate(&self) -> Result<(), CommandError> {
        self.locate(Path::new("")).map(drop)
    }

    /// Finds the program and its folder, with a relative folder taken from `base`.
    pub(crate) fn locate(&self, base: &Path) -> Result<Program, CommandError> {
        let folder = base.join(&self.folder);
        let absolute = std::path::absolute(Path::new(".").join(&folder)).ok();
        let is_folder = |path: &PathBuf| files::info(path).is_some_and(|found| found.is_folder);
        let folder = absolute.filter(is_folder).ok_or(CommandError::Folder(folder))?;
        let own_path = self.environment.iter().find(|(name, _)| name == "PATH");
        let search = own_path.map(|(_, path)| path.into()).or_else(|| std::env::var_os("PATH"));
        let path = which::which_in(&self.program, search, &folder)
            .map_err(|_| CommandError::NotFound(self.program.clone()))?;
        let arguments = self.arguments.clone();
        let environment = self.environment.clone();
        Ok(Program { path, arguments, folder, environment })
    }

    /// Starts the engine, and gives a KGP engine `patience` to connect.
    pub(crate) async fn launch(
        &self,
        base: &Path,
        patience: Duration,
        log: Option<PathBuf>,
    ) -> Result<Launch, CommandError> {
        let mut program = self.locate(base)?;
        let not_started = |cause| CommandError::Start(self.program.clone(), cause);
        if self.protocol == Protocol::Manchester {
            let mut process =
                Process::start(&program, Streams::Protocol, log).map_err(not_started)?;
            return Ok(Launch { link: Ok(process.link()), process });
        }

        // Listen on a port of its own, and tell the engine which.
        let host = Ipv4Addr::LOCALHOST;
        let wanted = self.port.unwrap_or(0);
        let not_listening = |cause| CommandError::Listen(wanted, cause);
        let listener = TcpListener::bind((host, wanted)).await.map_err(not_listening)?;
        let address = listener.local_addr().map_err(not_listening)?;
        let host = host.to_string();
        let port = address.port().to_string();
        for argument in &mut program.arguments {
            let filled = argument.replace("{address}", &address.to_string());
            *argument = filled.replace("{host}", &host).replace("{port}", &port);
        }
        program.environment.extend([("KGP_HOST".into(), host), ("KGP_PORT".into(), port)]);
        let mut process = Process::start(&program, Streams::Log, log).map_err(not_started)?;

        // Wait until it connects, ends, or has taken too long.
        let crash = async {
            let status = process.exit().await;
            // A launcher may leave the engine itself running in the background.
            if status.is_some_and(|status| status.success()) {
                sleep(patience.min(LAUNCHER_GRACE)).await;
            }
            format!("{} before it connected", ending(status))
        };
        let link = tokio::select! {
            biased;
            accepted = timeout(patience, listener.accept()) => match accepted {
                Ok(accepted) => Ok(PeerLink::tcp(accepted.map_err(not_listening)?.0)),
                Err(_) => Err(format!("did not connect within {patience:?}")),
            },
            detail = crash => Err(detail),
        };
        Ok(Launch { process, link: link.map_err(|detail| Forfeit::new(Fault::Disconnect, detail)) })
    }
}

/// How a process ended, to follow its name.
pub(crate) fn ending(status: Option<ExitStatus>) -> String {
    status.map_or("ended".to_owned(), |status| format!("ended ({status})"))
}
