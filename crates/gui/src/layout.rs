//! How the window arranges itself on a small screen, or under fingers.
//!
//! A *compact* window has larger controls, shorter bars and a side panel that folds away. One that
//! is *narrow* too, as an upright phone is, has that panel below the board and its bars in two rows.

use eframe::egui::{Context, Id, Ui, Vec2};

use crate::theme::CONTROL;

/// The least width at which everything fits as on a desktop.
pub const FULL_WIDTH: f32 = 960.0;
/// Under this width there is no room for a panel beside a board.
const NARROW: f32 = 700.0;
/// Under this height the side panel starts folded, even if there is room beside the board.
const LOW: f32 = 500.0;
/// The height of a button for a finger.
const TOUCHED_CONTROL: f32 = 40.0;

#[derive(Clone, Copy, Default)]
struct Arrangement {
    is_compact: bool,
    /// Whether the side panel is in sight, once the user has said.
    is_unfolded: Option<bool>,
}

fn with_arrangement<R>(context: &Context, access: impl FnOnce(&mut Arrangement) -> R) -> R {
    context.data_mut(|data| access(data.get_temp_mut_or_default(Id::unique("arrangement"))))
}

/// Settles the arrangement for this frame.
pub fn adapt(ui: &mut Ui, is_touched: bool) {
    let is_compact = is_touched || ui.ctx().content_rect().width() < FULL_WIDTH;
    with_arrangement(ui.ctx(), |arrangement| arrangement.is_compact = is_compact);
    let control = Vec2::splat(control_size(ui));
    if ui.spacing().interact_size != control {
        ui.ctx().all_styles_mut(|style| style.spacing.interact_size = control);
        ui.spacing_mut().interact_size = control;
    }
}

pub fn is_compact(context: &Context) -> bool {
    with_arrangement(context, |arrangement| arrangement.is_compact)
}

pub fn is_narrow(context: &Context) -> bool {
    context.content_rect().width() < NARROW
}

/// The height of a button in this arrangement.
pub fn control_size(ui: &Ui) -> f32 {
    if is_compact(ui.ctx()) { TOUCHED_CONTROL } else { CONTROL }
}

pub fn shows_side_panel(context: &Context) -> bool {
    let has_room = !is_narrow(context) && context.content_rect().height() >= LOW;
    with_arrangement(context, |now| !now.is_compact || now.is_unfolded.unwrap_or(has_room))
}

pub fn show_side_panel(context: &Context, is_unfolded: bool) {
    with_arrangement(context, |arrangement| arrangement.is_unfolded = Some(is_unfolded));
}
