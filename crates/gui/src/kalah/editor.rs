//! Setting up any position, by clicking on its holes or by typing it.

use eframe::egui::{Button, Key, RichText, ScrollArea, Ui, Vec2, vec2};
use plansza_kalah::{Game, HoleOrder, Position, Rules, Side, WrittenBoard};

use super::fields::{row, sized};
use crate::theme::{Colours, strong};
use crate::widgets::{choice, code_field, wrapped};

const LARGEST_HOLE: f32 = 44.0;
const HOLE_GAP: f32 = 3.0;

pub struct PositionEditor {
    /// By side, each row in its order of sowing.
    rows: [Vec<u16>; 2],
    stores: [u16; 2],
    to_move: Side,
    typed: String,
    order: Option<HoleOrder>,
    /// What is typed, if it is a board; or else why it is none.
    written: Result<WrittenBoard, String>,
}

impl PositionEditor {
    pub fn new(game: &Game) -> Self {
        let position = game.view(Side::South);
        let mut editor = Self {
            rows: Default::default(),
            stores: [0; 2],
            to_move: game.to_move(),
            typed: position.to_string(),
            order: None,
            written: Ok(position.into()),
        };
        editor.take_written();
        editor
    }

    fn take_written(&mut self) {
        let Ok(written) = &self.written else { return };
        let position = written.position(self.order);
        self.rows = position.rows().map(<[u16]>::to_vec);
        self.stores = position.stores();
        self.to_move = written.to_move().unwrap_or(self.to_move);
    }

    fn take_holes(&mut self) {
        let position = Position::new(self.stores, [&self.rows[0], &self.rows[1]]);
        self.typed = position.as_ref().map(Position::to_string).unwrap_or_default();
        self.written = position.map(WrittenBoard::from).map_err(|cause| cause.to_string());
    }

    /// The game from here, or why there is none.
    pub fn game(&self, rules: Rules) -> Result<Game, String> {
        let position = self.written.clone()?.position(self.order);
        let game = Game::begun_by(self.to_move, position, rules);
        if game.is_over() {
            Err("Each row needs a seed, or the game is over.".to_owned())
        } else {
            Ok(game)
        }
    }

    /// The board, as wide as the dialog.
    pub fn show_holes(&mut self, ui: &mut Ui) {
        let columns = self.rows[0].len() as f32 + 2.0;
        let side =
            ((ui.available_width() + HOLE_GAP) / columns - HOLE_GAP).min(LARGEST_HOLE).floor();
        let pit = vec2(side, LARGEST_HOLE * 0.8);
        let store = vec2(side, 2.0 * pit.y + HOLE_GAP);
        let [south, north] = &mut self.rows;
        let mut has_changed = false;
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(HOLE_GAP);
            ui.spacing_mut().button_padding = Vec2::ZERO;
            ui.spacing_mut().interact_size = Vec2::ZERO;
            ui.add_space((ui.available_width() - columns * (side + HOLE_GAP)).max(0.0) / 2.0);
            has_changed |= show_hole(ui, "North store", &mut self.stores[1], store);
            ui.vertical(|ui| {
                ui.horizontal(|ui| {
                    for (index, seeds) in north.iter_mut().enumerate().rev() {
                        has_changed |=
                            show_hole(ui, &format!("North pit {}", index + 1), seeds, pit);
                    }
                });
                ui.horizontal(|ui| {
                    for (index, seeds) in south.iter_mut().enumerate() {
                        has_changed |=
                            show_hole(ui, &format!("South pit {}", index + 1), seeds, pit);
                    }
                });
            });
            has_changed |= show_hole(ui, "South store", &mut self.stores[0], store);
        });
        if has_changed {
            self.take_holes();
        }
        let colours = Colours::of(ui);
        match self.written.as_ref().map(WrittenBoard::doubt) {
            Err(cause) => wrapped(ui, cause, colours.error),
            Ok(Some(doubt)) => wrapped(ui, &format!("Note that {doubt}."), colours.warning),
            Ok(None) => wrapped(
                ui,
                "A click adds a seed; a right click or a long touch takes one. South is below.",
                colours.weak,
            ),
        };
    }

    /// Its rows of the dialog's grid.
    pub fn show_fields(&mut self, ui: &mut Ui) {
        let mut is_typed = false;
        row(ui, "Or type it", |ui| {
            sized(ui, |ui| {
                let text = ScrollArea::both().max_height(46.0).min_scrolled_height(46.0);
                is_typed = text
                    .show(ui, |ui| code_field(ui, "Position", &mut self.typed, 2))
                    .inner
                    .changed();
            });
        });
        if is_typed {
            self.order = None;
            self.written = self.typed.parse::<WrittenBoard>().map_err(|cause| cause.to_string());
            self.take_written();
        }
        if let Some(usual) = self.written.as_ref().ok().and_then(WrittenBoard::usual_order) {
            let mut order = self.order.unwrap_or(usual);
            let menu =
                eframe::egui::ComboBox::from_id_salt("order").selected_text(order.description());
            row(ui, "In the order", |ui| {
                let menu = menu.width(super::fields::CONTROL_WIDTH).truncate().show_ui(ui, |ui| {
                    for &other in HoleOrder::ALL {
                        ui.selectable_value(&mut order, other, other.description());
                    }
                });
                menu.response.accessible_name("Order of the holes")
            });
            if self.order.replace(order) != Some(order) {
                self.take_written();
            }
        }
        let sides = [(Side::South, "South moves"), (Side::North, "North moves")];
        row(ui, "Turn", |ui| sized(ui, |ui| choice(ui, &mut self.to_move, &sides)));
    }
}

/// True if its seeds were changed, by a click or by the keys + and −.
fn show_hole(ui: &mut Ui, name: &str, seeds: &mut u16, size: Vec2) -> bool {
    let figure = RichText::new(seeds.to_string()).font(strong(size.x.min(30.0) / 2.0));
    let hole = ui.add_sized(size, Button::new(figure).corner_radius(12).truncate());
    let hole = hole.accessible_name(format!("Set {name}, now {seeds}"));
    let is_pressed = |key| hole.has_focus() && ui.input(|input| input.key_pressed(key));
    let before = *seeds;
    if hole.secondary_clicked() || is_pressed(Key::Minus) {
        *seeds = seeds.saturating_sub(1);
    } else if hole.clicked() || is_pressed(Key::Plus) {
        *seeds = seeds.saturating_add(1);
    }
    *seeds != before
}
