//! Keys that come faster than frames.

use eframe::egui::{Event, Key};

/// Input that is held back so that each frame has one new key press. A button asks only whether
/// its key was pressed, so two presses in a frame would count once, and out of order.
#[derive(Default)]
pub struct Typeahead {
    waiting: Vec<Event>,
    /// A dialog keeps the keyboard for a frame after it has closed, so that frame gets no key.
    may_have_closed_a_dialog: bool,
}

impl Typeahead {
    /// Leaves in `events` what this frame should see. True if another frame has to follow.
    pub fn release_one_stroke(&mut self, events: &mut Vec<Event>) -> bool {
        self.waiting.append(events);
        if std::mem::take(&mut self.may_have_closed_a_dialog) {
            return !self.waiting.is_empty();
        }
        let is_press = |event: &Event| matches!(event, Event::Key { pressed: true, .. });
        // A key that is held down repeats with no release between, and may well count once.
        let is_release = |event: &Event| matches!(event, Event::Key { pressed: false, .. });
        let first = self.waiting.iter().position(is_press).unwrap_or(self.waiting.len());
        let released = self.waiting[first..].iter().position(is_release);
        events.extend(
            self.waiting.drain(..released.map_or(self.waiting.len(), |later| first + later + 1)),
        );
        let closes = |event: &Event| {
            matches!(event, Event::Key { key: Key::Escape | Key::Enter, pressed: true, .. })
        };
        self.may_have_closed_a_dialog = events.iter().any(closes);
        self.may_have_closed_a_dialog || !self.waiting.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::Modifiers;

    use super::*;

    #[test]
    fn each_frame_gets_one_stroke_and_none_is_lost() {
        let event = |(key, pressed)| Event::Key {
            key,
            pressed,
            physical_key: None,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        let a = Key::A;
        let b = Key::B;
        let typed = [(a, true), (a, false), (a, true), (a, false), (b, true), (b, true)].map(event);
        let mut typeahead = Typeahead::default();
        let mut events = typed.to_vec();
        for (frame, expected) in typed.chunks(2).enumerate() {
            assert_eq!(typeahead.release_one_stroke(&mut events), frame < 2);
            assert_eq!(std::mem::take(&mut events), expected);
        }
    }
}
