//! The panel beside a board of Life.

mod board;
mod gallery;
mod identity;
mod plot;

use eframe::egui::{Frame, Margin, Panel, ScrollArea, Ui};

use self::board::BoardPage;
pub use self::board::{Chance, Filling};
use self::gallery::Gallery;
use self::identity::IdentityPage;
use super::{BoardView, Hand, Link, Opening};
use crate::widgets::{choice, sidebar};

#[derive(Clone, Copy, Default, PartialEq)]
enum LifePage {
    #[default]
    Patterns,
    Board,
    About,
}

#[derive(Default)]
pub struct LifePanel {
    page: LifePage,
    gallery: Gallery,
    board: BoardPage,
    identity: IdentityPage,
}

impl LifePanel {
    pub fn start_over(&mut self) {
        self.identity = IdentityPage::default();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        link: &Link,
        hand: &mut Hand,
        canvas: &BoardView,
        replacement: &mut Option<Opening>,
    ) {
        sidebar(ui, "life", |ui| {
            let pages = [
                (LifePage::Patterns, "Patterns"),
                (LifePage::Board, "Rule & fill"),
                (LifePage::About, "Identify"),
            ];
            choice(ui, &mut self.page, &pages);
            let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
            let height = (ui.available_height() * 0.25).clamp(120.0, 220.0);
            Panel::bottom("plot").resizable(false).exact_size(height).frame(frame).show(ui, |ui| {
                plot::show(ui, &link.status.history);
            });
            ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false).show(ui, |ui| {
                match self.page {
                    LifePage::Patterns => self.gallery.show(
                        ui,
                        link,
                        hand,
                        canvas.scheme(ui, link.rule()),
                        replacement,
                    ),
                    LifePage::Board => self.board.show(ui, link, canvas),
                    LifePage::About => self.identity.show(ui, link),
                }
            });
        });
    }
}
