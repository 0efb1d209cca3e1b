//! The screen while the player practises.

use eframe::egui::{CentralPanel, Key, Panel, Rect, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use plansza_kalah::{Move, Side};

use super::toolbar::{HINT, SWAP};
use crate::action::Action;
use crate::kalah::board::{BoardOptions, Pace};
use crate::kalah::training::{Exercise, Training};
use crate::layout;
use crate::theme::{Colours, strong};
use crate::widgets::{bar, from_the_right, heading, sidebar, wrapped};

const ANSWER: Action = Action::new(Icon::Eye, "Show the answer").key(Key::W);
const NEXT: Action = Action::new(Icon::ArrowRight, "Next position").key(Key::N);
const LEAVE: Action = Action::new(Icon::Undo2, "Back to the game").key(Key::Escape);
pub const ACTIONS: [Action; 3] = [ANSWER, NEXT, LEAVE];

/// The turns of the right line that are shown.
const TURNS: usize = 10;

/// False once the player has had enough.
pub fn show(ui: &mut Ui, training: &mut Training, pace: Pace) -> bool {
    training.update(ui.ctx());
    let mut stays = true;
    bar(ui, Panel::bottom("training bar"), |ui| {
        show_buttons(ui, training);
        from_the_right(ui, |ui| stays = !LEAVE.fitted_button(ui, true));
    });
    // The task is set in the panel, so that cannot be folded away.
    layout::show_side_panel(ui.ctx(), true);
    sidebar(ui, "training", |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| show_account(ui, training));
    });
    CentralPanel::default().frame(super::table(ui)).show(ui, |ui| show_board(ui, training, pace));
    stays
}

fn show_buttons(ui: &mut Ui, training: &mut Training) {
    if NEXT.primary(ui, training.has_more() && !training.is_preparing()) {
        training.next(ui.ctx());
    }
    let Some(exercise) = training.exercise.as_mut().filter(|one| one.answer.is_none()) else {
        return;
    };
    exercise.has_hint |= HINT.fitted_button(ui, !exercise.has_hint);
    if ANSWER.fitted_button(ui, true) {
        exercise.answer = Some(exercise.puzzle.answer().choice);
        exercise.is_given_up = true;
    } else if exercise.puzzle.game.can_swap() && SWAP.fitted_button(ui, true) {
        training.try_move(Move::Swap);
    }
}

fn show_board(ui: &mut Ui, training: &mut Training, pace: Pace) {
    let exercise = training.exercise.as_ref();
    if let Some(game) = exercise.map(Exercise::game) {
        training.board.animation.follow(&game, ui.input(|input| input.stable_dt), pace, 0);
        if !training.board.animation.is_still_at(&game) {
            ui.ctx().request_repaint();
        }
    }
    let options = BoardOptions {
        near: exercise.map_or(Side::South, |one| one.puzzle.game.to_move()),
        is_playable: exercise.is_some_and(|one| one.answer.is_none()),
        hint: None,
        analysis: None,
    };
    let room = ui.max_rect();
    let wood = Rect::from_center_size(room.center(), training.board.size(room.size()));
    if let Some(pit) = training.board.show(ui, wood, &options).sown {
        training.try_move(pit.into());
        ui.ctx().request_repaint();
    }
}

fn show_account(ui: &mut Ui, training: &Training) {
    let colours = Colours::of(ui);
    let headline = |ui: &mut Ui, text: &str| drop(ui.label(RichText::new(text).font(strong(16.0))));
    let Some(exercise) = &training.exercise else {
        heading(ui, "Practice");
        return headline(
            ui,
            if training.is_preparing() {
                "Looking for a position…"
            } else {
                "There is no position to set."
            },
        );
    };
    let puzzle = &exercise.puzzle;
    let total = puzzle.game.start().total();
    heading(ui, &format!("Position {}", training.set));
    match exercise.answer {
        None => headline(ui, &format!("Find the best move for {}", puzzle.game.to_move())),
        Some(choice) if exercise.is_given_up => {
            headline(ui, &format!("The answer: {}", choice.name()))
        }
        Some(choice) => headline(ui, &format!("Right: {}", choice.name())),
    }
    wrapped(ui, &training.origin, colours.weak);

    // What a wrong move costs is told at once. Why it does would give the answer away.
    let right = puzzle.moves.iter().find(|option| Some(option.choice) == exercise.answer);
    if let Some(right) = right {
        let turns = puzzle.game.turns(&right.line);
        let more = if turns.len() > TURNS { " …" } else { "" };
        let line = turns[..turns.len().min(TURNS)].join(" ");
        wrapped(
            ui,
            &format!("It leads to {}, by {line}{more}", right.value.score(total)),
            colours.text,
        );
    } else if exercise.has_hint {
        let worst = puzzle.moves.last().filter(|last| !puzzle.is_solved_by(last.choice));
        let not = worst
            .map(|worst| format!(", and it is not {}", worst.choice.name()))
            .unwrap_or_default();
        wrapped(
            ui,
            &format!("The best move leads to {}{not}.", puzzle.answer().value.score(total)),
            colours.text,
        );
    }
    for &choice in exercise.wrong_moves.iter().rev() {
        let why = right.and(puzzle.explanation(choice)).unwrap_or_default();
        let cost = puzzle.cost(choice).unwrap_or_default();
        wrapped(
            ui,
            format!("Not {}: that gives away {cost}. {why}", choice.name()).trim_end(),
            colours.error,
        );
    }
    if right.is_some() {
        wrapped(
            ui,
            &format!("You have found {} of {} at the first try.", training.solved, training.set),
            colours.weak,
        );
    }
}
