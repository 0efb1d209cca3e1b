//! The Kalah screen.
//!
//! The [`MatchView`] holds the library's match, as plain state. Everything else follows it: the
//! [`BoardWidget`] animates its moves; the computers, the hints, the analysis and the review each
//! search in a job that is dropped when the match moves on; and a [`NetworkGame`] lets a referee
//! lead it.

mod analysis;
mod board;
mod editor;
mod fields;
#[cfg_attr(not(feature = "network"), path = "network/absent.rs")]
mod network;
mod panels;
mod preferences;
mod review;
mod searches;
mod setup;
mod training;
mod variations;
mod view;

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{Context, Ui};
use plansza_kalah::{Engine, Match, Move, Player, Record, Seat, Side};

use analysis::LiveAnalysis;
use board::{BoardAnimation, BoardWidget};
use network::{NetworkGame, NetworkPlan, NetworkRole, Program};
use panels::MoveList;
pub use preferences::KalahPreferences;
use review::LiveReview;
use searches::{ComputerPlayers, Forfeit, HintSearch, TimedMove};
use setup::{GameKind, NewGameDialog};
use training::Training;
use view::MatchView;

use crate::action::Action;
use crate::job::{self, Job};
use crate::notice::{Notice, Notices};
use crate::question::LineDialog;
use crate::screen::{Contents, Document, FileKind, Gesture, PromisedContents, Screen, Writer};

/// How many of a referee's moves may wait to be played out.
const BACKLOG: usize = 6;

/// A game to show, as it was opened or set up.
pub struct KalahDocument {
    pub record: Record,
    /// The network game that takes the record's place when it begins.
    plan: Option<NetworkPlan>,
    /// By seat.
    programs: [Option<Program>; 2],
    /// Those that it was set up with.
    preferences: Option<KalahPreferences>,
}

impl From<Record> for KalahDocument {
    fn from(record: Record) -> Self {
        Self { record, plan: None, programs: [None, None], preferences: None }
    }
}

/// A program's thinking about the match at one revision.
struct ProgramMove {
    revision: u64,
    job: Option<Job<Result<TimedMove, Forfeit>>>,
}

pub struct KalahScreen {
    view: MatchView,
    board: BoardWidget,
    context: Context,
    /// The folder of endgame tables and proofs.
    cache: Option<PathBuf>,
    computers: ComputerPlayers,
    /// By seat. One plays only while the match says that it has the seat.
    programs: [Option<Program>; 2],
    program_move: Option<ProgramMove>,
    training: Option<Training>,
    commenting: Option<LineDialog>,
    hints: HintSearch,
    analysis: LiveAnalysis,
    review: Option<LiveReview>,
    network: Option<NetworkGame>,
    setup: NewGameDialog,
    /// A game that the user has set up, and the shell has yet to load.
    replacement: Option<KalahDocument>,
    preferences: KalahPreferences,
    is_flipped: bool,
    move_list: MoveList,
    /// The time of the last frame, if the screen was in it.
    last_shown: Option<f64>,
    is_in_sight: bool,
}

impl KalahScreen {
    /// A game like the last that was set up. Two computers do not start unasked.
    pub fn new(context: &Context, preferences: KalahPreferences, cache: Option<PathBuf>) -> Self {
        let mut view = MatchView::new(Match::between(preferences.game(), preferences.players));
        if !view.has_human() {
            view.toggle_pause();
        }
        Self {
            board: BoardWidget::new(view.game()),
            view,
            computers: ComputerPlayers::new(cache.clone()),
            programs: [None, None],
            program_move: None,
            training: None,
            commenting: None,
            hints: HintSearch::new(searches::engine(cache.clone())),
            analysis: LiveAnalysis::new(searches::engine(cache.clone())),
            context: context.clone(),
            review: None,
            network: None,
            setup: NewGameDialog::new(cache.clone()),
            cache,
            replacement: None,
            preferences,
            is_flipped: false,
            move_list: MoveList::default(),
            last_shown: None,
            is_in_sight: false,
        }
    }

    pub fn preferences(&self) -> &KalahPreferences {
        &self.preferences
    }

    fn engine(&self) -> Engine {
        searches::engine(self.cache.clone())
    }

    /// The document that the user has asked for in place of this one, if any.
    pub fn take_replacement(&mut self) -> Option<KalahDocument> {
        self.replacement.take()
    }

    pub fn load(&mut self, KalahDocument { record, plan, programs, preferences }: KalahDocument) {
        self.network = plan.map(|plan| NetworkGame::open(&self.context, plan));
        self.preferences = preferences.unwrap_or_else(|| self.preferences.clone());
        self.board.animation = BoardAnimation::new(record.game());
        self.computers = ComputerPlayers::new(self.cache.clone());
        self.is_flipped = false;
        self.training = None;
        self.view.load(record.clone());
        for (seat, program) in Seat::BOTH.into_iter().zip(&programs) {
            program.as_ref().inspect(|program| self.view.seat_program(seat, program.name()));
        }
        self.programs = programs;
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
        if self.is_flipped { !side } else { side }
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
    fn let_computer_move(&mut self, context: &Context, notices: &mut Notices) {
        let seat = self.view.game().seat_to_move();
        let is_a_programs = self.view.is_program(seat) && self.view.awaited().is_some();
        self.program_move.take_if(|asked| !is_a_programs || asked.revision != self.view.revision());
        let Some(Player::Computer(level)) = self.view.awaited() else {
            return self.computers.stop();
        };
        if is_a_programs {
            return self.let_program_move(context, seat, notices);
        }
        let time = self.preferences.thinking_time;
        self.computers.think(context, self.view.game(), level, time);
        if self.board.animation.is_still_at(self.view.shown())
            && let Some(TimedMove { choice, time }) = self.computers.take_move()
        {
            self.view.play(choice, Some(time));
        }
    }

    fn let_program_move(&mut self, context: &Context, seat: Seat, notices: &mut Notices) {
        let Some(program) = &self.programs[seat as usize] else { return };
        let asked = self.program_move.get_or_insert_with(|| ProgramMove {
            revision: self.view.revision(),
            job: Some(program.ask(context, self.view.record())),
        });
        if !self.board.animation.is_still_at(self.view.shown()) {
            return;
        }
        match job::finish(&mut asked.job) {
            Some(Ok(TimedMove { choice, time })) => self.view.play(choice, Some(time)),
            Some(Err(Forfeit { name, fault, account })) => {
                Notice::warnings(&name, &account)
                    .into_iter()
                    .for_each(|notice| notices.add(notice));
                self.view.forfeit(seat, fault);
            }
            None => {}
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
            self.review = Some(LiveReview::start(context, game, self.engine()));
        }
        self.review.iter_mut().for_each(LiveReview::update);
    }

    /// Opens the dialog of the last role there is, which is to join a game.
    pub fn offer_to_join(&mut self) {
        if let Some(&role) = NetworkRole::ALL.last() {
            self.open_dialog(GameKind::Network(role));
        }
    }

    fn open_dialog(&mut self, kind: GameKind) {
        self.setup.open(kind, &self.view, &self.preferences);
    }
}

impl Screen for KalahScreen {
    fn show(&mut self, ui: &mut Ui, notices: &mut Notices) {
        if let Some(document) = self.setup.show(ui.ctx()) {
            self.replacement = Some(document);
        }
        if self.training.is_some() {
            self.training
                .take_if(|training| !panels::show_training(ui, training, self.preferences.pace));
            return;
        }
        self.is_in_sight = true;
        self.pass_time(ui);
        self.let_computer_move(ui.ctx(), notices);
        self.update_searches(ui.ctx());
        self.show_panels(ui);
        let advice = "It is kept in the record, after the move in view.";
        if let Some(text) = LineDialog::ask(&mut self.commenting, ui.ctx(), "Add a comment", advice)
        {
            self.view.add_comment(&text);
        }
        if !self.board.animation.is_still_at(self.view.shown()) {
            ui.ctx().request_repaint();
        }
    }

    fn start_new(&mut self) {
        self.open_dialog(GameKind::Local);
    }

    fn actions(&self) -> Vec<Action> {
        panels::actions()
    }

    fn gestures(&self) -> Vec<Gesture> {
        vec![
            ("Click", "Sow a pit"),
            ("Point", "See where a pit's seeds would fall"),
            ("1 to 9, 0", "Sow pit 1 to 10"),
            ("Left, Right, Enter", "Choose a pit, and sow it"),
            ("+, −", "Change a hole of a position that is being set up"),
            ("Tab, Shift+Tab", "Go from control to control; Esc leaves them"),
        ]
    }
}

impl Document for KalahScreen {
    fn update(&mut self, notices: &mut Notices) {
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

    fn name(&self) -> String {
        "game".to_owned()
    }

    fn revision(&self) -> u64 {
        self.view.revision()
    }

    fn can_undo(&self) -> bool {
        self.network.is_none() && self.training.is_none() && self.view.can_undo()
    }

    fn can_redo(&self) -> bool {
        self.network.is_none() && self.training.is_none() && self.view.can_redo()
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
}
