//! A pointer that is worked with the keyboard.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Rect, Ui};
use num_bigint::BigInt;
use plansza_automata::Point;
use plansza_live::BigPoint;

use super::View;
use crate::action::has_key;

/// With Shift, an arrow key goes this many times as far.
const SHIFTED_STEP: i8 = 8;
/// The view pans so that the cursor stays this many points from its edges.
const MARGIN: f32 = 72.0;

/// The cells that a key moves something by, if it is an arrow.
pub fn arrow_step(key: Key, modifiers: Modifiers) -> Option<Point<i8>> {
    let length = if modifiers.shift { SHIFTED_STEP } else { 1 };
    match key {
        Key::ArrowLeft => Some(Point::new(-length, 0)),
        Key::ArrowRight => Some(Point::new(length, 0)),
        Key::ArrowUp => Some(Point::new(0, -length)),
        Key::ArrowDown => Some(Point::new(0, length)),
        _ => None,
    }
}

pub struct KeyCursor {
    pub cell: BigPoint,
    is_dragging: bool,
}

impl KeyCursor {
    pub fn new(cell: BigPoint) -> Self {
        Self { cell, is_dragging: false }
    }

    /// What a pointer would have done for the keys of this frame.
    pub fn events(&mut self, ui: &Ui, board: Rect, view: &mut View) -> Vec<Event> {
        let mut events = Vec::new();
        for event in ui.input(|input| input.events.clone()) {
            let Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            let step = arrow_step(key, modifiers);
            if !has_key(ui, key) || (step.is_none() && key != Key::Enter) {
                continue;
            }
            self.cell = self.cell.clone() + step.unwrap_or_default().map(BigInt::from);
            let place = |view: &View| view.painter(ui, board).cell(&self.cell).center();
            let stray = place(view) - board.shrink(MARGIN).clamp(place(view));
            view.pan(-stray);

            let pos = place(view);
            events.push(Event::PointerMoved(pos));
            let button = |pressed| Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers,
            };
            if key == Key::Enter {
                events.extend((!self.is_dragging).then(|| button(true)));
                self.is_dragging = modifiers.shift && !self.is_dragging;
                events.extend((!self.is_dragging).then(|| button(false)));
            }
        }
        events
    }
}
