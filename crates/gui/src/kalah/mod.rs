//! The Kalah screen.
//!
//! The [`Table`] is the game and all that can be done to it, as plain state. Everything else
//! follows the table: the [`Board`] plays its moves out, the computers, the [`Analyst`] and the
//! [`Reviewer`] each search on a thread that stops when the table moves on, and a [`Link`] lets a
//! referee lead it.

mod analyst;
mod board;
mod job;
mod network;
mod panels;
mod reviewer;
mod setup;
mod table;
mod thinkers;

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{Context, Ui};
use plansza_kalah::{Game, Level, Move, Player, Record, Side};

use analyst::Analyst;
use board::{Board, Pace};
use network::{Link, Plan};
use reviewer::Reviewer;
use setup::{Purpose, Setup};
use table::Table;
use thinkers::{Adviser, Opponent};

use crate::action::Action;
use crate::notice::Notices;
use crate::screen::{FileKind, Screen, Writer};

/// A newcomer's first opponent: it punishes blunders, and can be beaten.
const FIRST_OPPONENT: Level = Level::Easy;
/// How many of a referee's moves may wait to be played out.
const BACKLOG: usize = 6;

/// A game to put on the table.
pub struct Opening {
    record: Record,
    /// The network game that takes the record's place when it begins.
    plan: Option<Plan>,
    thinking_time: Option<Duration>,
}

impl From<Record> for Opening {
    fn from(record: Record) -> Self {
        Self { record, plan: None, thinking_time: None }
    }
}

/// What the user has chosen to see, and how long the engine thinks.
struct Preferences {
    thinking_time: Duration,
    pace: Pace,
    shows_analysis: bool,
    shows_review: bool,
    is_flipped: bool,
}

pub struct KalahScreen {
    table: Table,
    board: Board,
    context: Context,
    opponent: Opponent,
    adviser: Adviser,
    analyst: Analyst,
    reviewer: Option<Reviewer>,
    link: Option<Link>,
    setup: Setup,
    /// A game that the user has set up, and the shell has yet to load.
    replacement: Option<Opening>,
    preferences: Preferences,
    /// The move that the list was last scrolled to, and how many rows it had room for.
    listed: (usize, usize),
    /// The time of the last frame, if the screen was in it.
    last_shown: Option<f64>,
    is_in_sight: bool,
}

impl KalahScreen {
    /// A game of a human against the computer.
    pub fn new(context: &Context) -> Self {
        let names = [Player::Human, Player::Computer(FIRST_OPPONENT)].map(|one| one.to_string());
        let table = Table::new(Record::new(Game::default(), [&names[0], &names[1]]));
        Self {
            board: Board::new(table.game()),
            table,
            opponent: Opponent::default(),
            adviser: Adviser::new(),
            analyst: Analyst::new(),
            context: context.clone(),
            reviewer: None,
            link: None,
            setup: Setup::default(),
            replacement: None,
            preferences: Preferences {
                thinking_time: Duration::from_secs(1),
                pace: Pace::Normal,
                shows_analysis: false,
                shows_review: true,
                is_flipped: false,
            },
            listed: (0, 0),
            last_shown: None,
            is_in_sight: false,
        }
    }

    /// The document that the user has asked for in place of this one, if any.
    pub fn take_replacement(&mut self) -> Option<Opening> {
        self.replacement.take()
    }

    pub fn load(&mut self, Opening { record, plan, thinking_time }: Opening) {
        self.link = plan.map(|plan| Link::open(&self.context, plan));
        self.preferences.thinking_time = thinking_time.unwrap_or(self.preferences.thinking_time);
        self.board.stage = board::Stage::new(record.game());
        (self.opponent, self.preferences.is_flipped) = (Opponent::default(), false);
        self.table.lay(record.clone());
        if self.link.is_some() {
            self.table.follow(record);
        }
    }

    /// Whether a person at this window is to move in the position in view.
    fn is_our_turn(&self) -> bool {
        let is_asked = match &self.link {
            Some(link) => link.is_our_turn(self.table.game()),
            None => self.table.awaited() == Some(Player::Human),
        };
        is_asked && !self.table.is_looking_back() && self.board.stage.game() == self.table.game()
    }

    /// A person who plays before a referee gets no help from the engine.
    fn may_consult(&self) -> bool {
        !self.link.as_ref().is_some_and(Link::has_human)
    }

    fn shows_analysis(&self) -> bool {
        self.preferences.shows_analysis && self.may_consult()
    }

    /// The side at the bottom of the board: ours, if only one is.
    fn near(&self) -> Side {
        let ours = self.link.as_ref().map_or(self.table.lone_human(), Link::seat);
        let side = ours.map_or(Side::South, |seat| self.table.game().side_of(seat));
        if self.preferences.is_flipped { !side } else { side }
    }

    fn play(&mut self, choice: Move) {
        match &mut self.link {
            Some(link) => link.play(choice),
            None => self.table.play(choice, None),
        }
    }

    /// Runs the clocks and the board on to this frame.
    fn pass_time(&mut self, ui: &Ui) {
        let (now, frame) = ui.input(|input| (input.time, input.stable_dt));
        let passed = now - self.last_shown.replace(now).unwrap_or(now);
        // Nobody is charged for the time in which the seeds fall.
        if self.board.stage.rests_at(self.table.in_view()) {
            self.table.pass_time(Duration::try_from_secs_f64(passed).unwrap_or_default());
        }
        let is_led = self.link.as_ref().is_some_and(|link| !link.is_urgent(self.table.game()));
        let patience = if is_led && !self.table.is_looking_back() { BACKLOG } else { 0 };
        self.board.stage.follow(self.table.in_view(), frame, self.preferences.pace, patience);
    }

    /// The computer thinks while the last move is played out, and moves when that is done.
    fn let_computer_move(&mut self, context: &Context) {
        let Some(Player::Computer(level)) = self.table.awaited() else {
            return self.opponent.rest();
        };
        let time = self.preferences.thinking_time;
        self.opponent.think(context, self.table.game(), level, time);
        if self.board.stage.rests_at(self.table.in_view())
            && let Some((choice, time)) = self.opponent.answer()
        {
            self.table.play(choice, Some(time));
        }
    }

    /// Keeps the hint, the analysis and the review in step with the table.
    fn consult(&mut self, context: &Context) {
        self.adviser.update(self.table.in_view());
        if self.shows_analysis() {
            self.analyst.study(context, self.table.in_view());
        } else {
            self.analyst.rest();
        }
        let game = self.table.game();
        let is_wanted =
            self.preferences.shows_review && self.table.has_ended() && !game.history().is_empty();
        self.reviewer.take_if(|reviewer| !is_wanted || reviewer.game() != game);
        if is_wanted && self.reviewer.is_none() && self.board.stage.rests_at(self.table.in_view()) {
            self.reviewer = Some(Reviewer::start(context, game));
        }
        self.reviewer.iter_mut().for_each(Reviewer::update);
    }

    fn ask_for(&mut self, purpose: Purpose) {
        self.setup.open(purpose, &self.table, self.preferences.thinking_time);
    }
}

impl Screen for KalahScreen {
    fn update(&mut self, _: &Context, notices: &mut Notices) {
        self.link.take_if(|link| !link.update(&mut self.table, notices));
        if !std::mem::take(&mut self.is_in_sight) {
            // Out of sight, a game at this table stands still.
            self.last_shown = None;
            self.opponent.rest();
            self.analyst.rest();
            self.reviewer.take_if(|reviewer| {
                reviewer.update();
                reviewer.unjudged() > 0
            });
        }
    }

    fn show(&mut self, ui: &mut Ui, _: &mut Notices) {
        self.is_in_sight = true;
        self.pass_time(ui);
        self.let_computer_move(ui.ctx());
        self.consult(ui.ctx());
        self.show_panels(ui);
        if let Some(opening) = self.setup.show(ui.ctx()) {
            self.replacement = Some(opening);
        }
        if !self.board.stage.rests_at(self.table.in_view()) {
            ui.ctx().request_repaint();
        }
    }

    fn name(&self) -> String {
        "game".to_owned()
    }

    fn start_new(&mut self) {
        self.ask_for(Purpose::Play);
    }

    fn revision(&self) -> u64 {
        self.table.revision()
    }

    fn can_undo(&self) -> bool {
        self.link.is_none() && self.table.can_undo()
    }

    fn can_redo(&self) -> bool {
        self.link.is_none() && self.table.can_redo()
    }

    fn undo(&mut self) {
        self.table.undo();
    }

    fn redo(&mut self) {
        self.table.redo();
    }

    fn file_kinds(&self) -> &'static [FileKind] {
        &[FileKind { name: "Game record", extension: "kalah" }]
    }

    fn writer(&mut self, path: PathBuf) -> Writer {
        let record = self.table.record().clone();
        Box::new(move |_| record.save(&path).map(|()| None).map_err(|error| error.to_string()))
    }

    fn actions(&self) -> Vec<Action> {
        panels::ACTIONS.to_vec()
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Click", "Sow a pit"),
            ("Point", "See where a pit's seeds would fall"),
            ("1 to 9, 0", "Sow pit 1 to 10"),
            ("Left, Right, Enter", "Choose a pit, and sow it"),
        ]
    }
}
