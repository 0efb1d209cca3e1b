//! The built-in patterns, to open or to stamp.

use eframe::egui::{Rect, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use plansza_automata::{CLASSICS, Classic};
use plansza_live::Piece;

use crate::action::Action;
use crate::workbench::canvas::Scheme;
use crate::workbench::card::{Card, grid};
use crate::workbench::{Hand, Link, Opening};

const STAMP: Action = Action::new(Icon::Stamp, "Stamp it on this board");

pub struct Gallery(Vec<(&'static Classic, Card)>);

impl Default for Gallery {
    /// The liveliest come first.
    fn default() -> Self {
        let card = |classic: &'static Classic| {
            (classic, Card::new(classic.name, classic.pattern().cells()))
        };
        Self(CLASSICS.iter().rev().map(card).collect())
    }
}

impl Gallery {
    pub fn show(
        &self,
        ui: &mut Ui,
        link: &Link,
        hand: &mut Hand,
        scheme: Scheme,
        replacement: &mut Option<Opening>,
    ) {
        grid(ui, &self.0, |ui, (classic, card)| {
            let shown = card.show(ui, 76.0, scheme, hand.holds(classic.name)).on_hover_ui(|ui| {
                ui.label(classic.summary);
                ui.weak(format!("{}, {}", classic.discoverer, classic.year));
                ui.weak("Click to open it; right click to stamp it.");
            });
            let corner =
                Rect::from_min_size(shown.rect.right_top() + vec2(-38.0, 5.0), vec2(33.0, 28.0));
            let mut corner = ui.new_child(UiBuilder::new().id_salt(classic.name).max_rect(corner));
            corner.spacing_mut().button_padding = vec2(6.0, 2.0);
            let stamp = shown.contains_pointer() && STAMP.icon_button(&mut corner, true);
            if stamp || shown.secondary_clicked() {
                let piece = Piece::of(&classic.pattern().into(), link.rule());
                piece.into_iter().for_each(|piece| hand.take(piece, classic.name, true));
            } else if shown.clicked() {
                *replacement = Some(Opening::new(classic.pattern().into(), classic.name).playing());
            }
        });
    }
}
