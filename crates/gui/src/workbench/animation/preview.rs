//! The GIF itself, written to memory and played from there.

use std::io::Cursor;
use std::sync::Arc;

use eframe::egui::{
    Color32, ColorImage, Context, Rect, Role, Sense, TextureHandle, TextureOptions, Ui, Vec2,
    WidgetInfo, pos2,
};
use plansza_host::{Budget, format_size};
use plansza_live::{AnimationPlan, Failure, Frame};

use crate::job::{self, Job};
use crate::progress::show_progress;
use crate::theme::Colours;
use crate::widgets::wrapped;

/// In points, and its height too.
pub const WIDTH: f32 = 300.0;
/// A GIF of more pixels is only described.
const MOST_PIXELS: usize = 1 << 22;

type GifReader = gif::Decoder<Cursor<Arc<[u8]>>>;

struct WrittenGif {
    bytes: Arc<[u8]>,
    caption: String,
}

#[derive(Default)]
pub struct GifPreview {
    job: Option<Job<Result<WrittenGif, Failure>>>,
    written: Option<Result<WrittenGif, Failure>>,
    reader: Option<GifReader>,
    texture: Option<TextureHandle>,
    /// When to show the next frame, on the window's clock.
    due: f64,
}

fn reader_of(bytes: &Arc<[u8]>) -> Result<GifReader, gif::DecodingError> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.read_info(Cursor::new(Arc::clone(bytes)))
}

fn write(frame: &Frame, plan: &AnimationPlan, budget: &Budget) -> Result<WrittenGif, Failure> {
    let mut bytes = Vec::new();
    let is_loop = frame.write_gif(plan, budget, &mut bytes)?;
    let bytes: Arc<[u8]> = bytes.into();
    let mut reader = reader_of(&bytes).map_err(Failure::new)?;
    let size = format!("{} × {}", reader.width(), reader.height());
    let frames = std::iter::from_fn(|| reader.next_frame_info().ok()?.map(drop)).count();
    let kind = if is_loop { "A loop" } else { "A run" };
    let caption = format!("{kind} of {frames} frames, {size}, {}", format_size(bytes.len() as u64));
    Ok(WrittenGif { bytes, caption })
}

impl GifPreview {
    pub fn start(&mut self, context: &Context, frame: Arc<Frame>, plan: AnimationPlan) {
        let work = move |budget: &Budget| write(&frame, &plan, budget);
        let job = Job::start(context, "The preview", Budget::default(), work);
        *self = Self { job: Some(job), ..Self::default() };
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.set_width(WIDTH);
        self.job.take_if(|job| job.is_cancelled());
        self.written = job::finish(&mut self.job).or(self.written.take());
        self.play(ui.ctx());

        let colours = Colours::of(ui);
        let (place, response) = ui.allocate_exact_size(Vec2::splat(WIDTH), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Preview"));
        ui.painter().rect_filled(place, 8.0, colours.backdrop);
        if let Some(texture) = &self.texture {
            let size = texture.resolution_vec2();
            let scale = (place.size() / size).min_elem().min(1.0);
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            let picture = Rect::from_center_size(place.center(), size * scale);
            ui.painter().image(texture.id(), picture, whole, Color32::WHITE);
        }
        match (&self.job, &self.written) {
            (Some(job), _) => drop(ui.horizontal(|ui| show_progress(ui, "Drawing…", job))),
            (_, Some(Ok(gif))) => drop(wrapped(ui, &gif.caption, colours.weak)),
            (_, Some(Err(failure))) => drop(wrapped(ui, &failure.message, colours.error)),
            (None, None) => {}
        }
    }

    /// Puts the next frame in the texture when that is due, and starts again after the last.
    fn play(&mut self, context: &Context) -> Option<()> {
        let gif = self.written.as_ref()?.as_ref().ok()?;
        let now = context.input(|input| input.time);
        if now >= self.due {
            let mut reader = self.reader.take().or_else(|| reader_of(&gif.bytes).ok())?;
            let size = [reader.width(), reader.height()].map(usize::from);
            (size[0] * size[1] <= MOST_PIXELS).then_some(())?;
            if let Some(frame) = reader.read_next_frame().ok()? {
                let image = ColorImage::from_rgba_premultiplied(size, &frame.buffer);
                self.due = now + f64::from(frame.delay) / 100.0;
                self.texture = Some(context.load_texture("gif", image, TextureOptions::LINEAR));
                self.reader = Some(reader);
            }
        }
        context.request_repaint_after_secs((self.due - now).max(0.0) as f32);
        Some(())
    }
}
