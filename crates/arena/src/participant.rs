//! A player that has been started for one game, and is ended after it.

use std::time::Duration;

use tokio::time::timeout;

use crate::EngineCommand;
use crate::Protocol;
use crate::computer::BackgroundComputer;
use crate::engine::{Launch, ending};
use crate::function::PlayerFunction;
use crate::kgp::KgpSession;
use crate::manchester::ManchesterSession;
use crate::process::Process;
use crate::quote::quoted;
use crate::referee::Contestant;
use crate::request::Forfeit;
use crate::transcript::SeatTranscript;

/// How long an engine that has hung up gets to show how it ended.
const TIME_TO_EXIT: Duration = Duration::from_millis(500);

pub(crate) enum Participant {
    BuiltIn(BackgroundComputer),
    Function(PlayerFunction),
    Kgp(Process, KgpSession),
    Manchester(Process, ManchesterSession),
    /// It was started, but never became ready to play.
    Absent(Process, Forfeit),
}

impl Participant {
    /// Greets an engine that has been launched, and gives it `startup` to answer.
    pub async fn greet(
        Launch { process, link }: Launch,
        protocol: Protocol,
        startup: Duration,
        transcript: Option<SeatTranscript>,
    ) -> Self {
        let mut link = match link {
            Ok(link) => link,
            Err(absence) => {
                transcript.inspect(|transcript| transcript.remark(&absence.detail));
                return Self::Absent(process, absence);
            }
        };
        link.transcribe(transcript);
        match protocol {
            Protocol::Manchester => {
                Self::Manchester(process, ManchesterSession::new(link, startup))
            }
            Protocol::Kgp => {
                let mut session = KgpSession::new(link);
                match session.greet(startup).await {
                    Ok(()) => Self::Kgp(process, session),
                    Err(absence) => Self::Absent(process, absence),
                }
            }
        }
    }

    pub fn contestant(&mut self) -> Result<Contestant<'_>, &Forfeit> {
        match self {
            Self::BuiltIn(computer) => Ok(Contestant::BuiltIn(computer)),
            Self::Function(function) => Ok(Contestant::Function(function)),
            Self::Kgp(_, session) => Ok(Contestant::Kgp(session)),
            Self::Manchester(_, session) => Ok(Contestant::Manchester(session)),
            Self::Absent(_, absence) => Err(absence),
        }
    }

    /// How the process of a player that hung up in a game has ended, if it has. That says more
    /// than the hang-up does.
    pub async fn crash(&mut self) -> Option<String> {
        let (Self::Kgp(process, _) | Self::Manchester(process, _)) = self else { return None };
        let status = timeout(TIME_TO_EXIT, process.exit()).await.ok()?;
        Some(format!("{} during the game", ending(status)))
    }

    /// Ends it, and gives the last of what it printed.
    pub async fn shut_down(mut self) -> String {
        match &mut self {
            Self::Kgp(_, session) => session.close().await,
            Self::Manchester(_, session) => session.close().await,
            Self::BuiltIn(_) | Self::Function(_) | Self::Absent(..) => {}
        }
        match &mut self {
            Self::Kgp(process, _) | Self::Manchester(process, _) | Self::Absent(process, _) => {
                process.end().await
            }
            Self::BuiltIn(_) | Self::Function(_) => String::new(),
        }
    }
}

/// What to add to the account of a crash, from what the engine printed. That account is published,
/// so it never has the value of a variable that the engine's `command` was given.
pub(crate) fn last_words(output: &str, command: Option<&EngineCommand>) -> String {
    let values = || command.iter().flat_map(|command| &command.environment).map(|(_, value)| value);
    let is_public = |line: &&str| !values().any(|value| line.contains(value));
    let last = output.lines().rfind(|line| !line.trim().is_empty()).filter(is_public);
    last.map(|line| format!(", and last printed {}", quoted(line))).unwrap_or_default()
}
