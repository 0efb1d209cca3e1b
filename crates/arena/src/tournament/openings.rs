//! The position from which each pair of games starts.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use plansza_host::{Place, printable};
use plansza_kalah::{
    Engine, EngineOptions, Game, Limits, Move, Position, Rules, Scope, Side, WrittenBoard,
    WrittenLine,
};

use super::text_file::{FileError, TournamentLoadError, read_text};
use crate::computer::random_player;

/// How often an opening is drawn again for being a repeat.
const DRAWS: usize = 50;
/// A balanced opening is the evenest of so many, or the first whose value is this near to zero.
const CANDIDATES: usize = 16;
const EVEN_ENOUGH: f32 = 0.75;
/// The nodes with which one is judged: about ten milliseconds.
const JUDGING_NODES: u64 = 30_000;
/// When no new position turns up, openings grow by up to so many moves before old ones come again.
const MOST_EXTRA_MOVES: u32 = 8;
/// So many candidates are remembered, to avoid repeats.
const MOST_REMEMBERED: usize = 1 << 16;
const MOST_LISTED: usize = 100_000;

/// Where the openings of a tournament come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Openings {
    /// Random moves after which the engine judges the game to be about even.
    #[default]
    Balanced,
    /// Random moves, however lopsided the game then is.
    Random,
    /// These, in order, and again from the first if there are too few.
    Listed(Vec<Opening>),
}

/// A start, and the moves that are imposed from it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// The board, with South to move.
    pub start: Position,
    /// The moves.
    pub moves: Vec<Move>,
}

impl Opening {
    /// The start and the moves of a game in which South moved first.
    pub fn of(game: &Game) -> Self {
        let moves = game.history().iter().map(|played| played.choice).collect();
        Self { start: game.start(), moves }
    }

    /// The game after it, unless it is illegal under these rules or leaves nothing to play.
    pub(super) fn game(&self, rules: Rules) -> Option<Game> {
        let mut game = Game::new(self.start, rules);
        self.moves.iter().try_for_each(|&choice| game.play(choice).map(drop)).ok()?;
        Some(game).filter(|game| !game.is_over())
    }
}

impl Openings {
    /// The openings that `word` names, if it is `balanced` or `random`.
    pub fn named(word: &str) -> Option<Self> {
        [Self::Balanced, Self::Random].into_iter().find(|one| one.name().eq_ignore_ascii_case(word))
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Balanced => "balanced",
            Self::Random => "random",
            Self::Listed(_) => "listed",
        }
    }

    /// Reads a file of openings for `game`, in whatever encoding it was saved.
    ///
    /// # Errors
    /// If the file cannot be read, is over 1 MiB, or is refused by [`Self::from_list`].
    pub fn load(path: &Path, game: &Game) -> Result<Self, TournamentLoadError> {
        Ok(Self::from_list(&read_text(path)?, game)?)
    }

    /// Reads one opening from each line: moves from the start of `game`, or a position in angle
    /// brackets. `#` starts a comment.
    ///
    /// # Errors
    /// At the first line that is neither, or that ends the game; or if there are none, or over
    /// 100,000.
    pub fn from_list(text: &str, game: &Game) -> Result<Self, FileError> {
        let mut openings = Vec::new();
        for line in text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()) {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            let fault = |message: String| FileError {
                place: Place::of(text, start..start + line.len()),
                message: printable(&message),
            };
            if openings.len() == MOST_LISTED && !line.is_empty() {
                return Err(fault("this is past the limit of 100,000 openings".to_owned()));
            } else if !line.is_empty() {
                openings.push(listed_opening(line, game).map_err(fault)?);
            }
        }
        if openings.is_empty() {
            let message = "there are no openings; write the moves of one on each line".to_owned();
            return Err(FileError { place: Place::of(text, 0..0), message });
        }
        Ok(Self::Listed(openings))
    }

    /// What each round of pairs starts from, without end. It is cheap to pass over one: a choice
    /// is only judged when it is [`OpeningChoice::made`].
    pub(super) fn choices(
        &self,
        start: &Game,
        moves: u32,
        seed: u64,
    ) -> Box<dyn Iterator<Item = OpeningChoice> + Send> {
        let rules = start.rules();
        let mut drawer = OpeningDrawer {
            start: start.clone(),
            moves,
            random_move: Box::new(random_player(seed)),
            seen: HashSet::new(),
        };
        match self {
            Self::Listed(openings) => {
                Box::new(openings.clone().into_iter().cycle().map(move |opening| {
                    OpeningChoice(vec![opening.game(rules).expect("it has been checked")])
                }))
            }
            Self::Balanced if moves > 0 => Box::new(std::iter::repeat_with(move || {
                drawer.candidates(moves + MOST_EXTRA_MOVES)
            })),
            _ => Box::new(std::iter::repeat_with(move || OpeningChoice(vec![drawer.any()]))),
        }
    }
}

fn listed_opening(line: &str, start: &Game) -> Result<Opening, String> {
    let game = if line.starts_with('<') {
        let board = line.parse::<WrittenBoard>().map_err(|cause| cause.to_string())?;
        let position = board.game(None, Side::South, start.rules()).position();
        Game::new(position, start.rules())
    } else {
        let moves = line.parse::<WrittenLine>().map_err(|cause| cause.to_string())?;
        moves.played_from(start).map_err(|cause| format!("at move {}, {cause}", cause.number))?
    };
    if game.is_over() {
        Err("this leaves nothing to play".to_owned())
    } else {
        Ok(Opening::of(&game))
    }
}

/// One or more games, of which a round starts from the evenest.
pub(super) struct OpeningChoice(Vec<Game>);

impl OpeningChoice {
    pub fn made(mut self) -> Game {
        if self.0.len() == 1 {
            return self.0.remove(0);
        }

        // A fresh engine on one thread judges alike on every machine.
        let mut options = EngineOptions::default();
        options.tables = false;
        options.memory = 16 << 20;
        let mut engine = Engine::new(options);
        let mut evenest = (f32::INFINITY, 0);
        for (index, game) in self.0.iter().enumerate() {
            let value = engine.analyze(game, Scope::Play, &Limits::nodes(JUDGING_NODES)).value;
            if value.estimate.abs() < evenest.0 {
                evenest = (value.estimate.abs(), index);
            }
            if evenest.0 <= EVEN_ENOUGH {
                break;
            }
        }
        self.0.swap_remove(evenest.1)
    }
}

type RandomMove = Box<dyn FnMut(&Game) -> Option<Move> + Send>;

/// Draws openings that all lead to different positions, for as long as such are easily found.
struct OpeningDrawer {
    start: Game,
    moves: u32,
    random_move: RandomMove,
    seen: HashSet<u64>,
}

impl OpeningDrawer {
    /// An opening ends early rather than decide the game.
    fn draw(&mut self) -> Game {
        let mut game = self.start.clone();
        for _ in 0..self.moves {
            let choice = (self.random_move)(&game).expect("the game is not over");
            if game.play(choice).is_ok() && is_settled(&game) {
                game.undo();
                break;
            }
        }
        game
    }

    fn novel(&mut self) -> Option<Game> {
        (0..DRAWS)
            .find_map(|_| Some(self.draw()).filter(|game| self.seen.insert(fingerprint(game))))
    }

    /// When no new position turns up, the old ones may be used again.
    fn any(&mut self) -> Game {
        self.novel().unwrap_or_else(|| {
            self.seen.clear();
            self.draw()
        })
    }

    /// Only one candidate in several is played, so they run out sooner. Openings then grow, up to
    /// the `longest`.
    fn candidates(&mut self, longest: u32) -> OpeningChoice {
        if self.seen.len() >= MOST_REMEMBERED {
            self.seen.clear();
        }
        let mut games = Vec::new();
        while games.len() < CANDIDATES {
            match self.novel() {
                Some(game) => games.push(game),
                None if self.moves < longest => self.moves += 1,
                None => games.push(self.any()),
            }
        }
        OpeningChoice(games)
    }
}

/// It stands for a game's position in a tenth of the memory.
fn fingerprint(game: &Game) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(game.position())
}

/// Whether the winner is known, however the rest is played.
fn is_settled(game: &Game) -> bool {
    game.is_over() || game.position().lead().unsigned_abs() > game.position().in_play().into()
}
