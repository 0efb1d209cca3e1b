//! The folder from which a proof goes on.
//!
//! It holds one journal of text: the version, the game, the guesses, and then each answer. Every
//! line but the first starts with its CRC-32, since one wrong digit would make a wrong proof.
//! Answers do not depend on each other, so a line that fails its check is only asked again.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use plansza_host::Instant;
use plansza_host::files::{self, LockedFile};

use super::plan::{ProofPlan, WrongAnswer};
use super::question::Answer;
use crate::{Game, Move, Scope, Side};

const FILE_NAME: &str = "proof.txt";
const SIGNATURE: &str = "kalah-proof";
const VERSION: u32 = 1;
/// Closes a line that a kill has cut short, so that it is not taken for damage.
const CUT_OFF: &str = " (cut off)";
/// Answers that follow a save more closely than this wait for the next.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
/// An answer takes about 130 bytes, so an engine on long questions writes under a megabyte a day.
const LARGEST: u64 = 4 << 30;

/// A [`ProofPlan`] whose answers are kept in a folder. Only one process at a time can have it.
#[derive(Debug)]
pub struct Checkpoint {
    plan: ProofPlan,
    path: PathBuf,
    file: LockedFile,
    unsaved: String,
    last_save: Instant,
    damaged_lines: usize,
}

/// Why a proof cannot be kept in a folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// This file cannot be read or written.
    #[error("cannot use {}", .0.display())]
    Storage(PathBuf, #[source] io::Error),
    /// Another process is at work in this folder.
    #[error("another proof is being made in {}", .0.display())]
    Busy(PathBuf),
    /// This folder holds the proof of the game that is described.
    #[error("{} holds the proof of another game: {}", .0.display(), .1)]
    OtherGame(PathBuf, String),
    /// The journal is not one of ours, comes from a newer version, or contradicts itself.
    #[error("{}, line {line}: {message}", path.display())]
    #[non_exhaustive]
    Journal {
        /// The journal.
        path: PathBuf,
        /// The line at fault, counted from 1.
        line: usize,
        /// What is wrong with it.
        message: String,
    },
    /// An answer was refused.
    #[error(transparent)]
    Answer(#[from] WrongAnswer),
}

impl Checkpoint {
    /// Takes up the proof in `folder`, or starts the one that `begin` plans.
    pub(crate) fn open(
        folder: &Path,
        game: &Game,
        scope: Scope,
        begin: impl FnOnce() -> ProofPlan,
    ) -> Result<Self, CheckpointError> {
        let path = folder.join(FILE_NAME);
        let unusable = |cause| CheckpointError::Storage(path.clone(), cause);
        let file = files::create_folder(folder).and_then(|()| LockedFile::open(&path));
        let mut file = file.map_err(unusable)?.ok_or(CheckpointError::Busy(folder.to_owned()))?;
        let text = read_text(&file).map_err(unusable)?;

        // A kill may have left a part of the heading, and then nothing after it.
        let heading = format!("{SIGNATURE} {VERSION}\n") + &checked_line(&description(game));
        let is_new = heading.starts_with(&text)
            || text.strip_prefix(&heading).is_some_and(|rest| !rest.contains('\n'));
        let mut damaged_lines = 0;
        let plan = if is_new {
            let plan = begin();
            let lines = heading + &checked_line(&guesses_text(plan.guesses()));
            file.truncate(0).and_then(|()| file.append(lines.as_bytes())).map_err(unusable)?;
            plan
        } else {
            let reader = JournalReader { folder, path: &path, game, scope };
            let plan = reader.plan(&text, &mut damaged_lines)?;
            if let Some(last) = text.lines().last().filter(|_| !text.ends_with('\n')) {
                let mark = if checked(last).is_some() { "" } else { CUT_OFF };
                file.append(format!("{mark}\n").as_bytes()).map_err(unusable)?;
            }
            plan
        };
        Ok(Self {
            plan,
            path,
            file,
            unsaved: String::new(),
            last_save: Instant::now(),
            damaged_lines,
        })
    }

    /// The proof so far.
    pub fn plan(&self) -> &ProofPlan {
        &self.plan
    }

    /// How many lines of the journal failed their check. Their questions are asked again.
    pub fn damaged_lines(&self) -> usize {
        self.damaged_lines
    }

    /// Gives the plan an answer, and keeps it. One that comes within a quarter of a second of the
    /// last save reaches the disk with the next, or when this is dropped.
    ///
    /// # Errors
    /// If the plan refuses it, or the journal cannot be written.
    pub fn accept(&mut self, answer: &Answer) -> Result<(), CheckpointError> {
        self.plan.accept(answer)?;
        self.unsaved += &checked_line(&answer.to_string());
        if self.last_save.elapsed() >= SAVE_INTERVAL { self.save() } else { Ok(()) }
    }

    /// Makes sure that every answer so far is on the disk.
    ///
    /// # Errors
    /// If the journal cannot be written.
    pub fn save(&mut self) -> Result<(), CheckpointError> {
        if !self.unsaved.is_empty() {
            let appended = self.file.append(self.unsaved.as_bytes());
            appended.map_err(|cause| CheckpointError::Storage(self.path.clone(), cause))?;
            self.unsaved.clear();
            self.last_save = Instant::now();
        }
        Ok(())
    }
}

impl Drop for Checkpoint {
    fn drop(&mut self) {
        let _ = self.save();
    }
}

/// The journal with plain line ends. It is appended to, so it has to stay UTF-8.
fn read_text(file: &LockedFile) -> io::Result<String> {
    let mut bytes = Vec::new();
    if file.read_from(0)?.take(LARGEST + 1).read_to_end(&mut bytes)? as u64 > LARGEST {
        return Err(io::Error::other("it is past the limit of 4 GiB"));
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

struct JournalReader<'a> {
    folder: &'a Path,
    path: &'a Path,
    game: &'a Game,
    scope: Scope,
}

impl JournalReader<'_> {
    fn fault(&self, line: usize, message: impl ToString) -> CheckpointError {
        CheckpointError::Journal { path: self.path.to_owned(), line, message: message.to_string() }
    }

    fn plan(&self, text: &str, damaged_lines: &mut usize) -> Result<ProofPlan, CheckpointError> {
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let (number, first) = lines.next().unwrap_or((1, ""));
        match first.strip_prefix(SIGNATURE).and_then(|version| version.trim().parse().ok()) {
            Some(VERSION) => {}
            Some(other) => {
                let message = format!("the proof has version {other}; only {VERSION} is known");
                return Err(self.fault(number, message));
            }
            None => return Err(self.fault(number, "this is not the journal of a proof in UTF-8")),
        }

        // The game and the guesses cannot be done without.
        let mut heading = || {
            let (number, line) = lines.next().unwrap_or((number, ""));
            Ok((number, checked(line).ok_or_else(|| self.fault(number, "this line is damaged"))?))
        };
        let (_, theirs) = heading().map_err(|error: CheckpointError| error)?;
        if theirs != description(self.game) {
            let theirs = plansza_host::printable(theirs);
            return Err(CheckpointError::OtherGame(self.folder.to_owned(), theirs));
        }
        let (number, guesses) = heading()?;
        let guesses = parse_guesses(guesses, self.game);
        let guesses =
            guesses.ok_or_else(|| self.fault(number, "these are not the game's moves"))?;

        let mut plan = ProofPlan::new(self.game, self.scope, guesses);
        let is_torn = |number| !text.ends_with('\n') && number == text.lines().count();
        for (number, line) in lines {
            match checked(line).and_then(|line| line.parse().ok()) {
                Some(answer) => plan.accept(&answer).map_err(|wrong| self.fault(number, wrong))?,
                None if line.ends_with(CUT_OFF.trim()) || is_torn(number) => {}
                None => *damaged_lines += 1,
            }
        }
        Ok(plan)
    }
}

fn checked_line(text: &str) -> String {
    format!("{:08x} {text}\n", crc32fast::hash(text.as_bytes()))
}

/// The text of a line that passes its check.
fn checked(line: &str) -> Option<&str> {
    let (checksum, text) = line.trim().split_once(' ')?;
    (u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(text.as_bytes()))).then_some(text)
}

/// All that the future of a game depends on.
fn description(game: &Game) -> String {
    let game = game.shortened();
    let rules = game.rules();
    let mut parts = vec![game.start().to_string(), format!("{} captures", rules.capture)];
    parts.extend(rules.pie.then(|| "pie rule".to_owned()));
    parts.extend((!rules.first_move_repeats).then(|| "no extra turn at first".to_owned()));
    parts.extend((game.first_to_move() == Side::North).then(|| "North begins".to_owned()));
    parts.extend(game.history().iter().map(|played| format!("then {}", played.choice)));
    parts.join(", ")
}

fn guesses_text(guesses: &[(Move, i32)]) -> String {
    let guesses = guesses.iter().map(|(choice, guess)| format!(" {choice}:{guess:+}"));
    "guesses".to_owned() + &guesses.collect::<String>()
}

fn parse_guesses(text: &str, game: &Game) -> Option<Vec<(Move, i32)>> {
    let guess = |word: &str| {
        let (choice, value) = word.split_once(':')?;
        Some((choice.parse().ok()?, value.parse::<i16>().ok()?.into()))
    };
    let words = text.strip_prefix("guesses")?.split_whitespace();
    let guesses: Vec<(Move, i32)> = words.map(guess).collect::<Option<_>>()?;
    let mut moves: Vec<Move> = guesses.iter().map(|&(choice, _)| choice).collect();
    moves.sort();
    moves.into_iter().eq(game.legal_moves()).then_some(guesses)
}
