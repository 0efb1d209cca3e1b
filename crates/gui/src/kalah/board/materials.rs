//! Wood and glass, worked out pixel by pixel, and the light that falls into a hollow.

use std::f32::consts::TAU;

use eframe::egui::epaint::RectShape;
use eframe::egui::{
    Color32, ColorImage, Mesh, Painter, Pos2, Rect, Rgba, Shadow, StrokeKind, TextureFilter,
    TextureHandle, TextureOptions, Ui, Vec2, lerp, pos2, vec2,
};

use crate::theme::rgb;

const PLANK: [usize; 2] = [1024, 384];
/// The side of one seed's picture, and the seed's radius as a share of half of that.
const SPRITE: usize = 96;
const BEAD: f32 = 0.7;
const GLASS: [Color32; 6] =
    [rgb(0xe8564a), rgb(0xf6bd3c), rgb(0x4dbb72), rgb(0x3f9be6), rgb(0xf1eadb), rgb(0xa678e2)];
/// Toward the lamp, which is up and a little to the left.
const LAMP: Vec2 = vec2(-0.4, -0.92);

/// The colours of one kind of wood.
pub struct Wood {
    late: Color32,
    early: Color32,
    edge: Color32,
    /// What a hollow is darkened with.
    shade: Color32,
    /// Writing on the wood.
    pub ink: Color32,
}

const WALNUT: Wood = Wood {
    late: rgb(0x603a20),
    early: rgb(0x8d5c35),
    edge: rgb(0x3b2212),
    shade: rgb(0x140902),
    ink: rgb(0xfbeed8),
};
const OAK: Wood = Wood {
    late: rgb(0xc28f55),
    early: rgb(0xe3b880),
    edge: rgb(0x94632f),
    shade: rgb(0x4a2508),
    ink: rgb(0x3d220b),
};

/// A seed as it is painted.
pub struct SeedSprite {
    /// The seed's number, which gives it its colour.
    pub seed: usize,
    pub centre: Pos2,
    pub radius: f32,
}

/// One ring of a hollow's shading.
struct ShadeRing {
    radius: f32,
    /// Its colours on the lamp's side and opposite.
    toward: Color32,
    away: Color32,
}

pub struct Materials {
    pub wood: &'static Wood,
    is_dark: bool,
    plank: TextureHandle,
    beads: TextureHandle,
}

impl Materials {
    /// The materials for the theme of `ui`, made anew only if `kept` has others.
    pub fn of<'a>(ui: &Ui, kept: &'a mut Option<Self>) -> &'a Self {
        let is_dark = ui.visuals().dark_mode;
        kept.take_if(|kept| kept.is_dark != is_dark);
        kept.get_or_insert_with(|| {
            let wood = if is_dark { &WALNUT } else { &OAK };
            let smooth = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));
            let plank = picture(PLANK, |at| wood.late.lerp_to_gamma(wood.early, grain(at)));
            let beads = picture([SPRITE * GLASS.len(), SPRITE], |at| {
                let index = at.x as usize / SPRITE;
                let half = SPRITE as f32 / 2.0;
                let middle = pos2((index * SPRITE) as f32 + half, half);
                bead(GLASS[index], (at - middle) / (half * BEAD))
            });
            let plank = ui.ctx().load_texture("kalah plank", plank, TextureOptions::LINEAR);
            Self {
                wood,
                is_dark,
                plank,
                beads: ui.ctx().load_texture("kalah beads", beads, smooth),
            }
        })
    }

    /// Paints the board's shadow, its edge and its top.
    pub fn paint_plank(&self, painter: &Painter, rect: Rect, pitch: f32) {
        let corner = 0.5 * pitch;
        let thickness = (0.06 * pitch).clamp(4.0, 9.0);
        let color = Color32::from_black_alpha(if self.is_dark { 150 } else { 70 });
        painter.add(Shadow { offset: [0, 12], blur: 26, spread: 0, color }.as_shape(rect, corner));
        painter.rect_filled(rect.translate(vec2(0.0, thickness)), corner, self.wood.edge);
        let along = (rect.aspect_ratio() * PLANK[1] as f32 / PLANK[0] as f32).min(1.0);
        let cut = Rect::from_min_max(Pos2::ZERO, pos2(along, 1.0));
        painter.add(
            RectShape::filled(rect, corner, Color32::WHITE).with_texture(self.plank.id(), cut),
        );
        let sheen = Color32::from_white_alpha(if self.is_dark { 22 } else { 70 });
        painter.rect_stroke(rect, corner, (1.5, sheen), StrokeKind::Inside);
    }

    /// Carves a hollow with round ends, as rings of shade from its lip down to its floor.
    pub fn paint_hollow(&self, painter: &Painter, rect: Rect) {
        const POINTS: u32 = 48;
        let radius = rect.width() / 2.0;
        let straight = (rect.height() - rect.width()).max(0.0) / 2.0;
        let depth = if self.is_dark { 1.0 } else { 0.92 };
        let shade = |share: f32| self.wood.shade.gamma_multiply(depth * share);
        let glint = |share: f32| rgb(0xffe9c8).gamma_multiply(share);
        let ring = |radius, toward, away| ShadeRing { radius, toward, away };
        let rings = [
            ring(radius + 3.0, Color32::TRANSPARENT, Color32::TRANSPARENT),
            ring(radius + 0.6, shade(0.15), glint(0.34)),
            ring(radius - 0.6, shade(0.86), shade(0.3)),
            ring(radius * 0.86, shade(0.7), shade(0.28)),
            ring(radius * 0.62, shade(0.53), shade(0.36)),
            ring(radius * 0.3, shade(0.46), shade(0.42)),
            ring(0.0, shade(0.44), shade(0.44)),
        ];
        let mut mesh = Mesh::default();
        // Each ring is a circle pulled apart into two halves, joined to the ring before it.
        for (ring, ShadeRing { radius, toward, away }) in (0..).zip(rings) {
            for point in 0..POINTS {
                let outward = Vec2::angled(TAU * (point as f32 + 0.5) / POINTS as f32);
                let at = rect.center() + outward * radius + vec2(0.0, straight.copysign(outward.y));
                mesh.colored_vertex(at, away.lerp_to_gamma(toward, 0.5 + outward.dot(LAMP) / 2.0));
                let [here, next] = [point, (point + 1) % POINTS].map(|point| ring * POINTS + point);
                if ring > 0 {
                    mesh.add_triangle(here, next, here - POINTS);
                    mesh.add_triangle(next, next - POINTS, here - POINTS);
                }
            }
        }
        painter.add(mesh);
    }

    /// Paints seeds. Later ones lie on top.
    pub fn paint_seeds(&self, painter: &Painter, seeds: impl Iterator<Item = SeedSprite>) {
        let mut mesh = Mesh::with_texture(self.beads.id());
        let width = 1.0 / GLASS.len() as f32;
        for SeedSprite { seed, centre, radius } in seeds {
            // Runs of five keep neighbours apart in colour, and pits of six from being alike.
            let left = ((seed + seed / 5 * 2) % GLASS.len()) as f32 * width;
            let sprite = Rect::from_min_size(pos2(left, 0.0), vec2(width, 1.0));
            let rect = Rect::from_center_size(centre, Vec2::splat(2.0 * radius / BEAD));
            mesh.add_rect_with_uv(rect, sprite, Color32::WHITE);
        }
        painter.add(mesh);
    }
}

fn picture([width, height]: [usize; 2], colour: impl Fn(Pos2) -> Color32) -> ColorImage {
    let centre = |index| pos2((index % width) as f32 + 0.5, (index / width) as f32 + 0.5);
    ColorImage::new([width, height], (0..width * height).map(centre).map(colour).collect())
}

/// How pale the wood is at a pixel, from 0 to 1: wavering year rings, and fine fibres along them.
fn grain(Pos2 { x, y }: Pos2) -> f32 {
    let across = y + 70.0 * noise(x / 420.0, y / 130.0) + 7.0 * noise(x / 90.0, y / 40.0);
    let year = (across / 19.0).fract();
    let ring = smooth(year / 0.22) * (1.0 - 0.75 * year);
    0.3 * ring + 0.38 * noise(x / 600.0, across / 34.0) + 0.32 * noise(x / 46.0, across / 1.3)
}

/// Smooth random hills from 0 to 1, about one unit wide.
fn noise(x: f32, y: f32) -> f32 {
    let corner = |right: u32, down: u32| {
        let mixed = (x as u32 + right).wrapping_mul(0x9e37_79b1)
            ^ (y as u32 + down).wrapping_mul(0x85eb_ca6b);
        ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65_536.0
    };
    let [upper, lower] =
        [0, 1].map(|down| lerp(corner(0, down)..=corner(1, down), smooth(x.fract())));
    lerp(upper..=lower, smooth(y.fract()))
}

/// A glass bead of radius 1 and its shadow, at `at` from its centre.
fn bead(glass: Color32, at: Vec2) -> Color32 {
    let spot = |centre: Vec2, radius: f32| smooth(1.0 - (at - centre).length() / radius);
    let bulge = (1.0 - at.length_sq()).max(0.0).sqrt();
    // Light that enters on the lamp's side gathers on the other.
    let glow = 0.2 + 0.62 * bulge + 0.2 * at.dot(LAMP) + 0.42 * spot(-0.55 * LAMP, 0.6);
    let glint = (1.5 * spot(0.48 * LAMP, 0.34)).min(0.9);
    let [red, green, blue, _] = (Rgba::from(glass) * glow).to_array();
    let body = lerp(Rgba::from_rgb(red, green, blue)..=Rgba::WHITE, glint);
    let shadow = Rgba::from_black_alpha(0.6 * smooth((1.22 - (at + 0.18 * LAMP).length()) / 0.4));
    let cover = smooth((1.02 - at.length()) / 0.05);
    Color32::from(shadow).blend(Color32::from(body).gamma_multiply(cover))
}

/// Eases from 0 to 1 as `share` does, and stays there beyond.
pub fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
