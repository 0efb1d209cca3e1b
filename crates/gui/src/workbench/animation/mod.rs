//! The dialog that says how a GIF is to look.

mod preview;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Context, DragValue, Ui};
use lucide_icons::Icon;
use plansza_automata::{Bounds, Framing, GridLines, Palette, PictureOptions};
use plansza_live::{AnimationPlan, Command, Frame};

use self::preview::GifPreview;
use super::Link;
use crate::action::Action;
use crate::widgets::{choice, dialog, dialog_buttons, form_row, side_by_side};

const SAVE: Action = Action::new(Icon::Save, "Save the GIF");
const FORM_WIDTH: f32 = 400.0;
const USUAL_FRAMES: u64 = 120;
/// The states whose colours can be chosen.
const MOST_COLOURS: u16 = 7;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Everything,
    Selection,
    WithoutEscaped,
    Follow,
}

/// The dialog's fields.
#[derive(Clone, PartialEq)]
struct AnimationForm {
    prefers_loop: bool,
    frames: u64,
    stride: u64,
    subject: Subject,
    /// In pixels; 0 is as many as fit.
    cell_size: u16,
    milliseconds: u64,
    grid: GridLines,
    colours: Vec<[u8; 3]>,
}

pub struct AnimationDialog {
    frame: Arc<Frame>,
    selection: Option<Bounds>,
    form: AnimationForm,
    /// The form that the preview is of.
    previewed: Option<AnimationForm>,
    preview: GifPreview,
}

impl AnimationDialog {
    /// The run stops, so that what is saved is what has been previewed.
    pub fn new(link: &Link) -> Self {
        let frame = Arc::clone(link.frame());
        if link.status.is_running() {
            link.send(Command::Pause);
            link.send(Command::GoTo(frame.generation().clone()));
        }
        let rule = link.rule();
        let palette = Palette::of(rule);
        let form = AnimationForm {
            prefers_loop: !frame.signals.any_held(),
            frames: USUAL_FRAMES,
            stride: link.speed().stride(),
            subject: Subject::Everything,
            cell_size: 0,
            milliseconds: PictureOptions::default().delay.as_millis() as u64,
            grid: GridLines::default(),
            colours: (0..rule.states().min(MOST_COLOURS))
                .map(|state| palette.state(state as u8))
                .collect(),
        };
        let selection = link.status.selection.as_ref().map(|selection| selection.area.clone());
        Self { frame, selection, form, previewed: None, preview: GifPreview::default() }
    }

    /// Shows the dialog in `slot`, if any. The slot is emptied when it is answered or dismissed.
    pub fn ask(slot: &mut Option<Self>, context: &Context) -> Option<AnimationPlan> {
        let this = slot.as_mut()?;
        let mut is_accepted = false;
        let mut is_cancelled = false;
        let is_open = dialog(context, "Export a GIF", FORM_WIDTH + preview::WIDTH + 24.0, |ui| {
            side_by_side(ui, |ui| {
                ui.vertical(|ui| {
                    ui.set_width(FORM_WIDTH.min(ui.available_width()));
                    this.show_form(ui);
                });
                ui.vertical(|ui| this.preview.show(ui));
            });
            dialog_buttons(ui, |ui| {
                is_accepted = SAVE.primary(ui, true);
                is_cancelled = ui.button("Cancel").clicked();
            });
        });
        let is_settled = !context.input(|input| input.pointer.any_down());
        if is_settled && this.previewed.as_ref() != Some(&this.form) {
            this.previewed = Some(this.form.clone());
            this.preview.start(context, Arc::clone(&this.frame), this.plan());
        }
        let plan = is_accepted.then(|| this.plan());
        slot.take_if(|_| is_accepted || is_cancelled || !is_open);
        plan
    }

    fn show_form(&mut self, ui: &mut Ui) {
        let form = &mut self.form;
        if !self.frame.signals.any_held() {
            let lengths = [(true, "A loop, if it repeats"), (false, "A run")];
            form_row(ui, "Length", |ui| choice(ui, &mut form.prefers_loop, &lengths));
        }
        form_row(ui, "A run has", |ui| {
            ui.add(DragValue::new(&mut form.frames).range(1..=2000)).accessible_name("Frames");
            ui.label("frames, every");
            let stride = DragValue::new(&mut form.stride).range(1..=1_u64 << 40).speed(0.1);
            ui.add(stride).accessible_name("Generations a frame");
            ui.label("generations");
        });
        let mut subjects = vec![(Subject::Everything, "All")];
        subjects.extend(self.selection.as_ref().map(|_| (Subject::Selection, "Selection")));
        if !self.frame.pattern().rule().has_fixed_support() {
            subjects
                .extend([(Subject::WithoutEscaped, "No escapees"), (Subject::Follow, "Follow")]);
        }
        form_row(ui, "Show", |ui| choice(ui, &mut form.subject, &subjects));
        form_row(ui, "A cell is", |ui| {
            let size = DragValue::new(&mut form.cell_size).range(0..=64).speed(0.1);
            let words =
                |size: f64, _| if size < 1.0 { "auto".to_owned() } else { format!("{size}") };
            ui.add(size.custom_formatter(words)).accessible_name("Cell size");
            ui.label("pixels, and a frame");
            let delay = DragValue::new(&mut form.milliseconds).range(20..=60_000).suffix(" ms");
            ui.add(delay).accessible_name("Frame delay");
        });
        let grids =
            [(GridLines::Gaps, "Gaps"), (GridLines::Faint, "Lines"), (GridLines::None, "None")];
        form_row(ui, "Grid", |ui| choice(ui, &mut form.grid, &grids));
        form_row(ui, "Colours", |ui| {
            for (state, colour) in (0..).zip(&mut form.colours) {
                let name = self.frame.pattern().rule().state_label(state);
                ui.color_edit_button_srgb(colour)
                    .accessible_name(format!("Colour of {name}"))
                    .on_hover_text(name);
            }
        });
    }

    fn plan(&self) -> AnimationPlan {
        let form = &self.form;
        let mut picture = PictureOptions::default();
        picture.cell_size = Some(form.cell_size).filter(|&size| size > 0);
        picture.delay = Duration::from_millis(form.milliseconds);
        picture.grid = form.grid;
        picture.colours.clone_from(&form.colours);
        picture.framing = match (form.subject, &self.selection) {
            (Subject::Selection, Some(area)) => Framing::Crop(area.clone()),
            (Subject::WithoutEscaped, _) => Framing::IgnoreEscaped,
            (Subject::Follow, _) => Framing::Follow,
            _ => Framing::Everything,
        };
        AnimationPlan {
            prefers_loop: form.prefers_loop,
            frames: form.frames,
            stride: form.stride,
            picture,
        }
    }
}
