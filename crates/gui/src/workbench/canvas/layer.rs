//! Cells as a texture, which is made again only when they or the view change.

use std::any::Any;
use std::sync::Arc;

use eframe::egui::epaint::Vertex;
use eframe::egui::{Color32, ColorImage, Mesh, TextureHandle, TextureOptions, pos2};
use plansza_automata::{Point, Raster, Snapshot, Viewport};
use plansza_live::Projection;

use super::{CellPainter, Scheme, hexagons};

/// Below this many pixels to a texel, sharp texels would come out visibly uneven.
const SHARP_FROM: f64 = 2.5;

/// What a texture shows.
struct Subject {
    /// It keeps the snapshot alive, so that no other can come to have its address.
    owner: Arc<dyn Any>,
    viewport: Viewport,
    scheme: Scheme,
    filter: TextureOptions,
}

#[derive(Default)]
pub struct Layer {
    subject: Option<Subject>,
    texture: Option<TextureHandle>,
    colours: Option<ColourTable>,
}

/// A scheme's [`table`](Scheme::table), kept while the scheme stays the same.
pub struct ColourTable {
    scheme: Scheme,
    by_pixel: Box<[Color32; 1 << 16]>,
}

impl ColourTable {
    pub fn new(scheme: Scheme) -> Self {
        Self { scheme, by_pixel: scheme.table() }
    }

    /// The colour of each pixel.
    fn colours(&self, raster: &Raster) -> impl Iterator<Item = Color32> {
        let colours = &*self.by_pixel;
        let index =
            |pixel: &plansza_automata::Pixel| u16::from_le_bytes([pixel.state, pixel.cover]);
        raster.pixels.iter().map(move |pixel| colours[usize::from(index(pixel))])
    }

    pub fn image(&self, raster: &Raster) -> ColorImage {
        ColorImage::new(
            [raster.width as usize, raster.height as usize],
            self.colours(raster).collect(),
        )
    }
}

impl Layer {
    /// Paints `snapshot`, which is the one that `owner` has for `scheme`.
    pub fn paint(
        &mut self,
        painter: &CellPainter,
        owner: &Arc<impl Any>,
        snapshot: &Snapshot,
        scheme: Scheme,
    ) {
        let projection = painter.camera.project(painter.size());
        if painter.shows_hexagons() {
            let raster = snapshot.draw(&projection.viewport);
            let colours = self.table(scheme).colours(&raster);
            let middles = hexagons::middles(&projection).map(|middle| painter.point(middle));
            return painter.fill_hexagons(middles.zip(colours));
        }
        let Projection { viewport, corner, scale } = projection;
        let sharp = scale >= SHARP_FROM || scale.fract() == 0.0;
        let filter = if sharp { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        let end = corner
            + Point::new(viewport.width, viewport.height).map(|side| scale * f64::from(side));
        let subject = Subject { owner: Arc::clone(owner) as _, viewport, scheme, filter };
        let is_same = |old: &Subject| {
            Arc::ptr_eq(&old.owner, &subject.owner)
                && old.viewport == subject.viewport
                && old.scheme == scheme
                && old.filter == filter
        };
        if !self.subject.as_ref().is_some_and(is_same) {
            let image = self.table(scheme).image(&snapshot.draw(&subject.viewport));
            match &mut self.texture {
                Some(texture) => texture.set(image, filter),
                None => {
                    self.texture = Some(painter.screen.ctx().load_texture("cells", image, filter))
                }
            }
            self.subject = Some(subject);
        }
        if let Some(texture) = &self.texture {
            let whole = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
            let vertex = |(pos, uv)| Vertex { pos, uv, color: Color32::WHITE };
            painter.screen.add(Mesh {
                indices: vec![0, 1, 2, 0, 2, 3],
                vertices: painter.corners(corner, end).into_iter().zip(whole).map(vertex).collect(),
                texture_id: texture.id(),
            });
        }
    }

    fn table(&mut self, scheme: Scheme) -> &ColourTable {
        self.colours.take_if(|known| known.scheme != scheme);
        self.colours.get_or_insert_with(|| ColourTable::new(scheme))
    }
}
