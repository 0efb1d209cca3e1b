//! The Kalah screen.
//!
//! The [`MatchView`] holds the library's match, as plain state. Everything else follows it: the
//! [`BoardWidget`] animates its moves; the computers, the hints, the analysis and the review each
//! search in a job that is dropped when the match moves on; and a [`NetworkGame`] lets a referee
//! lead it.

mod analysis;
mod board;
mod fields;
#[cfg_attr(not(feature = "network"), path = "network/absent.rs")]
mod network;
mod panels;
mod review;
mod searches;
mod setup;
mod view;

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{Context, Ui};
use plansza_kalah::{Game, Level, Match, Move, Player, Record, Side};

use analysis::LiveAnalysis;
use board::{BoardAnimation, BoardWidget, Pace};
use network::{NetworkGame, NetworkPlan};
use panels::ListScroll;
use review::LiveReview;
use searches::{ComputerPlayers, HintSearch, TimedMove};
use setup::{GameKind, NewGameDialog};
use view::MatchView;

use crate::action::Action;
use crate::notice::Notices;
use crate::screen::{Contents, FileKind, PromisedContents, Screen, Writer};

/// A newcomer's first opponent: it punishes blunders, and can be beaten.
const FIRST_OPPONENT: Level = Level::Easy;
/// How many of a referee's moves may wait to be played out.
const BACKLOG: usize = 6;

/// A game to show, as it was opened or set up.
pub struct KalahDocument {
    pub record: Record,
    /// The network game that takes the record's place when it begins.
    plan: Option<NetworkPlan>,
    thinking_time: Option<Duration>,
}

impl From<Record> for KalahDocument {
    fn from(record: Record) -> Self {
        Self { record, plan: None, thinking_time: None }
    }
}

/// What the user has chosen to see, and how long the engine thinks.
struct KalahPreferences {
    thinking_time: Duration,
    pace: Pace,
    shows_analysis: bool,
    shows_review: bool,
    is_flipped: bool,
}

pub struct KalahScreen {
    view: MatchView,
    board: BoardWidget,
    context: Context,
    computers: ComputerPlayers,
    hints: HintSearch,
    analysis: LiveAnalysis,
    review: Option<LiveReview>,
    network: Option<NetworkGame>,
    setup: NewGameDialog,
    /// A game that the user has set up, and the shell has yet to load.
    replacement: Option<KalahDocument>,
    preferences: KalahPreferences,
    list_scroll: ListScroll,
    /// The time of the last frame, if the screen was in it.
    last_shown: Option<f64>,
    is_in_sight: bool,
}

impl KalahScreen {
    /// A game of a human against the computer.
    pub fn new(context: &Context) -> Self {
        let players = [Player::Human, Player::Computer(FIRST_OPPONENT)];
        let view = MatchView::new(Match::between(Game::default(), players));
        Self {
            board: BoardWidget::new(view.game()),
            view,
            computers: ComputerPlayers::default(),
            hints: HintSearch::new(),
            analysis: LiveAnalysis::new(),
            context: context.clone(),
            review: None,
            network: None,
            setup: NewGameDialog::default(),
            replacement: None,
            preferences: KalahPreferences {
                thinking_time: Duration::from_secs(1),
                pace: Pace::Normal,
                shows_analysis: false,
                shows_review: true,
                is_flipped: false,
            },
            list_scroll: ListScroll::default(),
            last_shown: None,
            is_in_sight: false,
        }
    }

    /// The document that the user has asked for in place of this one, if any.
    pub fn take_replacement(&mut self) -> Option<KalahDocument> {
        self.replacement.take()
    }

    pub fn load(&mut self, KalahDocument { record, plan, thinking_time }: KalahDocument) {
        self.network = plan.map(|plan| NetworkGame::open(&self.context, plan));
        self.preferences.thinking_time = thinking_time.unwrap_or(self.preferences.thinking_time);
        self.board.animation = BoardAnimation::new(record.game());
        self.computers = ComputerPlayers::default();
        self.preferences.is_flipped = false;
        self.view.load(record.clone());
        if self.network.is_some() {
            self.view.follow(record);
        }
    }

    /// Whether a person at this window is to move in the position in view.
    fn is_our_turn(&self) -> bool {
        let is_asked = match &self.network {
            Some(network) => network.is_our_turn(self.view.game()),
            None => self.view.awaited() == Some(Player::Human),
        };
        is_asked && !self.view.is_looking_back() && self.board.animation.game() == self.view.game()
    }

    /// A person who plays before a referee gets no help from the engine.
    fn may_use_engine(&self) -> bool {
        !self.network.as_ref().is_some_and(NetworkGame::has_human)
    }

    fn shows_analysis(&self) -> bool {
        self.preferences.shows_analysis && self.may_use_engine()
    }

    /// The side at the bottom of the board: ours, if only one is.
    fn near_side(&self) -> Side {
        let ours = self.network.as_ref().map_or(self.view.lone_human(), NetworkGame::seat);
        let side = ours.map_or(Side::South, |seat| self.view.game().side_of(seat));
        if self.preferences.is_flipped { !side } else { side }
    }

    fn play(&mut self, choice: Move) {
        match &mut self.network {
            Some(network) => network.play(choice),
            None => self.view.play(choice, None),
        }
    }

    /// Runs the clocks and the board on to this frame.
    fn pass_time(&mut self, ui: &Ui) {
        let now = ui.input(|input| input.time);
        let frame = ui.input(|input| input.stable_dt);
        let passed = now - self.last_shown.replace(now).unwrap_or(now);
        // Nobody is charged for the time in which the seeds fall.
        if self.board.animation.is_still_at(self.view.shown()) {
            self.view.pass_time(Duration::try_from_secs_f64(passed).unwrap_or_default());
        }
        // A referee's moves may wait their turn, unless that would use up our human's clock.
        let is_led =
            self.network.as_ref().is_some_and(|network| !network.is_urgent(self.view.game()));
        let backlog = if is_led && !self.view.is_looking_back() { BACKLOG } else { 0 };
        self.board.animation.follow(self.view.shown(), frame, self.preferences.pace, backlog);
    }

    /// The computer thinks while the last move is played out, and moves when that is done.
    fn let_computer_move(&mut self, context: &Context) {
        let Some(Player::Computer(level)) = self.view.awaited() else {
            return self.computers.stop();
        };
        let time = self.preferences.thinking_time;
        self.computers.think(context, self.view.game(), level, time);
        if self.board.animation.is_still_at(self.view.shown())
            && let Some(TimedMove { choice, time }) = self.computers.take_move()
        {
            self.view.play(choice, Some(time));
        }
    }

    /// Keeps the hint, the analysis and the review in step with the match.
    fn update_searches(&mut self, context: &Context) {
        self.hints.update(self.view.shown());
        if self.shows_analysis() {
            self.analysis.update(context, self.view.shown());
        } else {
            self.analysis.stop();
        }

        // The review starts once the last seed has come to rest.
        let game = self.view.game();
        let is_wanted =
            self.preferences.shows_review && self.view.has_ended() && !game.history().is_empty();
        self.review.take_if(|review| !is_wanted || review.game() != game);
        if is_wanted && self.review.is_none() && self.board.animation.is_still_at(self.view.shown())
        {
            self.review = Some(LiveReview::start(context, game));
        }
        self.review.iter_mut().for_each(LiveReview::update);
    }

    fn open_dialog(&mut self, kind: GameKind) {
        self.setup.open(kind, &self.view, self.preferences.thinking_time);
    }
}

impl Screen for KalahScreen {
    fn update(&mut self, _: &Context, notices: &mut Notices) {
        self.network.take_if(|network| !network.update(&mut self.view, notices));
        if !std::mem::take(&mut self.is_in_sight) {
            // Out of sight, a local game stands still.
            self.last_shown = None;
            self.computers.stop();
            self.analysis.stop();
            self.review.take_if(|review| {
                review.update();
                review.so_far().unreviewed > 0
            });
        }
    }

    fn show(&mut self, ui: &mut Ui, _: &mut Notices) {
        self.is_in_sight = true;
        self.pass_time(ui);
        self.let_computer_move(ui.ctx());
        self.update_searches(ui.ctx());
        self.show_panels(ui);
        if let Some(document) = self.setup.show(ui.ctx()) {
            self.replacement = Some(document);
        }
        if !self.board.animation.is_still_at(self.view.shown()) {
            ui.ctx().request_repaint();
        }
    }

    fn name(&self) -> String {
        "game".to_owned()
    }

    fn start_new(&mut self) {
        self.open_dialog(GameKind::Local);
    }

    fn revision(&self) -> u64 {
        self.view.revision()
    }

    fn can_undo(&self) -> bool {
        self.network.is_none() && self.view.can_undo()
    }

    fn can_redo(&self) -> bool {
        self.network.is_none() && self.view.can_redo()
    }

    fn undo(&mut self) {
        self.view.undo();
    }

    fn redo(&mut self) {
        self.view.redo();
    }

    fn file_kinds(&self) -> &'static [FileKind] {
        &[FileKind { name: "Game record", extension: "kalah" }]
    }

    fn contents(&mut self) -> PromisedContents {
        let record = Box::new(self.view.record().clone());
        Box::new(|| Contents::Kalah(record))
    }

    fn writer(&mut self, path: PathBuf) -> Writer {
        let record = self.view.record().clone();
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
