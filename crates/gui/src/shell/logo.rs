//! The program's sign: a glider.

use eframe::egui::{Rect, Sense, Ui, Vec2, vec2};

use crate::theme::Colours;

const GLIDER: [(u32, u32); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

pub fn show(ui: &mut Ui) {
    const CELL: f32 = 7.0;
    let (place, _) = ui.allocate_exact_size(Vec2::splat(3.0 * CELL), Sense::hover());
    for (x, y) in GLIDER {
        let corner = place.min + vec2(x as f32, y as f32) * CELL;
        let cell = Rect::from_min_size(corner, Vec2::splat(CELL - 1.0));
        ui.painter().rect_filled(cell, 2.0, Colours::of(ui).accent);
    }
}

/// For the task bar.
#[cfg(not(target_arch = "wasm32"))]
pub fn icon() -> eframe::egui::IconData {
    const CELL: u32 = 16;
    const SIDE: u32 = 4 * CELL;
    let colours = Colours::in_mode(true);
    let pixel = |index: u32| {
        let [x, y] = [index % SIDE, index / SIDE].map(|at| at.wrapping_sub(CELL / 2 + 1));
        let lit =
            GLIDER.contains(&(x / CELL, y / CELL)) && x % CELL < CELL - 2 && y % CELL < CELL - 2;
        if lit { colours.accent } else { colours.panel }.to_array()
    };
    eframe::egui::IconData {
        rgba: (0..SIDE * SIDE).flat_map(pixel).collect(),
        width: SIDE,
        height: SIDE,
    }
}
