//! Choosing the state to draw with, in a rule that has more than two.

use eframe::egui::{Align2, Button, Color32, Key, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use lucide_icons::Icon;
use plansza_automata::Rule;

use super::canvas::Scheme;
use super::hand::{Hand, Tool};
use crate::action::Action;
use crate::theme::{Colours, GAP};
use crate::widgets::floating;

const PREVIOUS: Action = Action::new(Icon::ChevronLeft, "Draw in the state before").key(Key::Q);
const NEXT: Action = Action::new(Icon::ChevronRight, "Draw in the next state").key(Key::W);

/// The side of a swatch, in points, and how many make a row.
const SWATCH: f32 = 18.0;
const COLUMNS: usize = 16;

/// A circuit has tools of its own for its states.
fn has_choice(rule: &Rule) -> bool {
    rule.states() > 2 && !rule.has_fixed_support()
}

pub fn actions(rule: &Rule) -> Vec<Action> {
    if has_choice(rule) { vec![PREVIOUS, NEXT] } else { Vec::new() }
}

/// Floats over the bottom left corner of the `board`.
pub fn show(ui: &Ui, board: Rect, rule: &Rule, scheme: Scheme, hand: &mut Hand) {
    if !has_choice(rule) {
        return;
    }
    let states: Vec<u8> = (1..=u8::MAX).take(usize::from(rule.states()) - 1).collect();
    let pen = hand.pen(rule);
    let mut chosen = None;
    floating(ui, "states", board.left_bottom() + vec2(12.0, -12.0), Align2::LEFT_BOTTOM, |ui| {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(2.0);
            ui.horizontal(|ui| {
                if PREVIOUS.icon_button(ui, pen > 1) {
                    chosen = Some(pen - 1);
                }
                if NEXT.icon_button(ui, states.last() != Some(&pen)) {
                    chosen = Some(pen + 1);
                }
                ui.weak(pen.to_string());
                ui.add_space(GAP / 2.0);
                ui.label(rule.state_label(pen))
                    .accessible_name(format!("Drawing: {}", rule.state_label(pen)));
                ui.add_space(GAP);
            });
            ui.spacing_mut().interact_size = Vec2::splat(SWATCH);
            ui.spacing_mut().button_padding = Vec2::ZERO;
            for row in states.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    for &state in row {
                        let colour = scheme.board().blend(scheme.cell(state));
                        if swatch(ui, &rule.state_label(state), colour, state == pen) {
                            chosen = Some(state);
                        }
                    }
                });
            }
        });
    });
    if let Some(state) = chosen {
        hand.state = Some(state);
        hand.choose(if hand.tool == Tool::Line { Tool::Line } else { Tool::Draw });
    }
}

/// True if it was clicked.
fn swatch(ui: &mut Ui, name: &str, colour: Color32, is_chosen: bool) -> bool {
    let button = Button::new("").fill(colour).corner_radius(4).min_size(Vec2::splat(SWATCH));
    let response = ui.add(button).accessible_name(format!("Draw in {name}")).on_hover_text(name);
    if is_chosen {
        let ring = Stroke::new(2.0, Colours::of(ui).accent);
        ui.painter().rect_stroke(response.rect, 4.0, ring, StrokeKind::Outside);
    }
    response.clicked()
}
