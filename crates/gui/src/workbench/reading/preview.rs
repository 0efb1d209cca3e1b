//! A picture of what an input would give, if it were read as has been chosen so far.

use eframe::egui::{
    Color32, Context, Rect, Role, Sense, TextureHandle, TextureOptions, Ui, WidgetInfo, pos2, vec2,
};
use plansza_automata::{Pattern, Raster, Rule, Viewport};
use plansza_circuits::is_circuit_rule;
use plansza_host::grouped;

use crate::theme::GAP;
use crate::workbench::canvas::{ColourTable, Scheme};

/// In points, with its margin.
pub const HEIGHT: f32 = 250.0;
/// The most rows of pixels. They fit in that height, so none is dropped in showing them.
const PIXELS: u32 = (HEIGHT - 2.0 * GAP) as u32;
/// In points.
const LARGEST_CELL: f32 = 20.0;

pub struct Preview {
    rule: Rule,
    /// `None` if there is no cell.
    raster: Option<Raster>,
    /// The size and the counts, in words.
    pub caption: String,
    painted: Option<Painted>,
}

/// The raster in the colours of a scheme.
struct Painted {
    scheme: Scheme,
    texture: TextureHandle,
}

impl Preview {
    /// It takes time in proportion to the pattern, so it belongs in a job.
    pub fn of(pattern: &Pattern) -> Self {
        let cells = pattern.cells();
        let rule = *pattern.rule();
        let area = cells.bounds();
        let size = area
            .as_ref()
            .map(|area| format!(" in {} x {}", grouped(&area.width), grouped(&area.height)));
        let mut caption =
            format!("Cells: {}{}", grouped(cells.population()), size.unwrap_or_default());
        if rule.counted_state().is_some() {
            caption += &format!(", {}: {}", rule.tally_name(), grouped(pattern.tally()));
        }
        let raster = area.map(|area| cells.draw(&Viewport::fitting(&area, PIXELS * 3 / 2, PIXELS)));
        Self { rule, raster, caption, painted: None }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let (place, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Preview"));
        let scheme =
            Scheme::new(&self.rule, ui.visuals().dark_mode && !is_circuit_rule(&self.rule));
        ui.painter().rect_filled(place, 8.0, scheme.board());
        let Some(texture) = self.texture(ui.ctx(), scheme) else { return };

        // Cells are whole points wherever they can be, so that they come out alike.
        let size = texture.resolution_vec2();
        let fitting = (place.shrink(GAP).size() / size).min_elem().min(LARGEST_CELL);
        let scale = if fitting >= 1.0 { fitting.floor() } else { fitting };
        let corner = (place.center() - size * scale / 2.0).round();
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(
            texture.id(),
            Rect::from_min_size(corner, size * scale),
            whole,
            Color32::WHITE,
        );
    }

    fn texture(&mut self, context: &Context, scheme: Scheme) -> Option<&TextureHandle> {
        let raster = self.raster.as_ref()?;
        self.painted.take_if(|painted| painted.scheme != scheme);
        let paint = || {
            let image = ColourTable::new(scheme).image(raster);
            Painted {
                scheme,
                texture: context.load_texture("preview", image, TextureOptions::NEAREST),
            }
        };
        Some(&self.painted.get_or_insert_with(paint).texture)
    }
}
