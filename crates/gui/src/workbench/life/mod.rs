//! The panel beside a board of Life.

mod board;
mod gallery;
mod identity;
mod plot;

use eframe::egui::{Frame, Margin, Panel, ScrollArea, Ui};

use self::board::BoardPage;
pub use self::board::Chance;
use self::gallery::Gallery;
use self::identity::IdentityPage;
use super::{Canvas, Hand, Link, Opening};
use crate::widgets::{choice, sidebar};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Patterns,
    Board,
    About,
}

#[derive(Default)]
pub struct LifePanel {
    page: Page,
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
        canvas: &Canvas,
        replacement: &mut Option<Opening>,
    ) {
        sidebar(ui, "life", |ui| {
            let pages = [
                (Page::Patterns, "Patterns"),
                (Page::Board, "Rule & fill"),
                (Page::About, "Identify"),
            ];
            choice(ui, &mut self.page, &pages);
            let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
            let height = (ui.available_height() * 0.25).clamp(120.0, 220.0);
            Panel::bottom("plot").resizable(false).exact_size(height).frame(frame).show(ui, |ui| {
                plot::show(ui, &link.status.history);
            });
            ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false).show(ui, |ui| {
                match self.page {
                    Page::Patterns => self.gallery.show(
                        ui,
                        link,
                        hand,
                        canvas.scheme(ui, link.rule()),
                        replacement,
                    ),
                    Page::Board => self.board.show(ui, link, canvas),
                    Page::About => self.identity.show(ui, link),
                }
            });
        });
    }
}
