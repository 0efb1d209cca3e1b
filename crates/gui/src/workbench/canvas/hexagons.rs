//! Cells as hexagons, from close enough to see their shape.
//!
//! There may be tens of thousands, so each is one tinted copy of a small picture.

use eframe::egui::{
    Color32, ColorImage, Context, Id, Mesh, Painter, Pos2, Rect, TextureFilter, TextureHandle,
    TextureOptions, pos2, vec2,
};
use plansza_automata::Point;
use plansza_live::Projection;

/// From this many points to a cell they are drawn one by one.
pub const SHAPED_FROM: f32 = 7.0;
/// The pixels along the side of the picture, and the cells that it spans.
const SIDE: usize = 128;
const SPAN: f32 = 1.25;
/// From the middle to a flat side, in cells. The rest of a half is the gap between two.
const INNER_RADIUS: f32 = 0.465;

/// A white hexagon that stands on a corner.
fn picture(context: &Context) -> TextureHandle {
    let id = Id::unique("hexagon");
    if let Some(texture) = context.data(|data| data.get_temp(id)) {
        return texture;
    }
    let pixel = |index: usize| {
        let [x, y] =
            [index % SIDE, index / SIDE].map(|at| (at as f32 + 0.5 - SIDE as f32 / 2.0).abs());
        let distance = x.max((x + y * 3f32.sqrt()) / 2.0);
        let inside = INNER_RADIUS * SIDE as f32 / SPAN - distance;
        Color32::WHITE.gamma_multiply((inside / 2.0 + 0.5).clamp(0.0, 1.0))
    };
    let image = ColorImage::new([SIDE; 2], (0..SIDE * SIDE).map(pixel).collect());
    let options = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));
    let texture = context.load_texture("hexagon", image, options);
    context.data_mut(|data| data.insert_temp(id, texture.clone()));
    texture
}

/// Paints a hexagon of each colour round its middle, `width` points wide, if it is on the `board`.
pub fn paint(
    screen: &Painter,
    board: Rect,
    width: f32,
    hexagons: impl Iterator<Item = (Pos2, Color32)>,
) {
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    let size = vec2(SPAN, SPAN) * width;
    let mut mesh = Mesh::with_texture(picture(screen.ctx()).id());
    for (middle, colour) in hexagons {
        let place = Rect::from_center_size(middle, size);
        if colour != Color32::TRANSPARENT && place.intersects(board) {
            mesh.add_rect_with_uv(place, whole, colour);
        }
    }
    screen.add(mesh);
}

/// The middle of each cell of a projection, in reading order and in the camera's pixels.
pub fn middles(projection: &Projection) -> impl Iterator<Item = Point<f64>> {
    let Projection { viewport, corner, scale } = projection;
    let middle =
        move |x: u32, y: u32| *corner + Point::new(x, y).map(|at| (f64::from(at) + 0.5) * scale);
    (0..viewport.height).flat_map(move |y| (0..viewport.width).map(move |x| middle(x, y)))
}
