//! The inputs and probes of a circuit, as live waveforms.

use eframe::egui::{
    Align2, Button, FontId, Frame, Label, Margin, Panel, Rangef, Rect, ScrollArea, Sense, Stroke,
    Ui, pos2, vec2,
};
use lucide_icons::Icon;
use plansza_automata::BigUint;
use plansza_host::printable;
use plansza_live::{Command, Edit, Signal, Signals, short};

use crate::theme::{Colours, GAP};
use crate::widgets::{entered, field, icon, select_all};
use crate::workbench::Link;

const ROW: f32 = 24.0;
const RULER: f32 = 16.0;
const NAMES: f32 = 132.0;
/// The ruler is marked at multiples of the period that are at least this many generations apart.
const LEAST_TICK: u32 = 20;

#[derive(Default)]
pub struct Waves {
    renaming: Option<Renaming>,
}

/// A signal's name, and the one being typed for it.
struct Renaming {
    old: String,
    new: String,
}

/// Where the generations lie along a strip. The present one is at its right end.
struct Timeline {
    strip: Rect,
}

impl Timeline {
    /// The stretch of the generation that is `age` before the present one.
    fn span_of(&self, age: u32) -> Rangef {
        let pitch = self.strip.width() / Signals::SPAN as f32;
        let right = self.strip.right() - pitch * age as f32;
        Rangef::new(right - pitch, right)
    }
}

impl Waves {
    pub fn show(&mut self, ui: &mut Ui, link: &Link) {
        let frame = link.frame();
        let Some(schematic) = frame.schematic.as_ref().filter(|_| !frame.signals.list.is_empty())
        else {
            return;
        };

        // The ticks of the ruler, each by its age.
        let period = schematic.circuit.period();
        let tick = LEAST_TICK.next_multiple_of(period);
        let first = u32::try_from(frame.generation() % tick).unwrap_or(0);
        let ticks: Vec<u32> = (first..frame.signals.known).step_by(tick as usize).collect();
        let wanted = frame.signals.list.len() as f32 * ROW + RULER + 2.0 * GAP + 2.0;
        let style = Frame::new().fill(Colours::of(ui).panel).inner_margin(Margin::symmetric(12, 8));
        let panel = Panel::bottom("waves").resizable(false).frame(style);
        panel.exact_size(wanted.min(ui.available_height() * 0.36)).show(ui, |ui| {
            let spacing = ui.spacing_mut();
            spacing.item_spacing = vec2(4.0, 0.0);
            spacing.button_padding = vec2(5.0, 1.0);
            spacing.interact_size.y = ROW - 2.0;
            show_ruler(ui, frame.generation(), &ticks);
            let signals = &frame.signals.list;
            ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW).show_rows(
                ui,
                ROW,
                signals.len(),
                |ui, rows| {
                    for signal in &signals[rows] {
                        let row = ui.horizontal(|ui| {
                            ui.set_min_size(vec2(ui.available_width(), ROW));
                            self.show_name(ui, signal, link);
                        });
                        let strip = row.response.rect.with_min_x(row.response.rect.left() + NAMES);
                        paint_wave(ui, &Timeline { strip }, signal, frame.signals.known, &ticks);
                    }
                },
            );
        });
    }

    fn show_name(&mut self, ui: &mut Ui, signal: &Signal, link: &Link) {
        let name = printable(&signal.name);
        let sign = icon(if signal.is_input { Icon::Power } else { Icon::Activity }).size(13.0);
        if signal.is_input {
            let switch = ui.add_sized([24.0, ROW - 4.0], Button::new(sign).selected(signal.held));
            let switch = switch.accessible_name(format!("Feed {name}"));
            if switch.on_hover_text("Feed this input an electron every period").clicked() {
                link.send(Command::Hold(signal.name.clone(), !signal.held));
            }
        } else {
            ui.add_sized([24.0, ROW - 4.0], Label::new(sign.weak()));
        }
        let Some(Renaming { old, new }) =
            self.renaming.as_mut().filter(|renaming| renaming.old == signal.name)
        else {
            let button = Button::new(&name).frame_when_inactive(false).truncate();
            let button = ui.allocate_ui(vec2(NAMES - 36.0, ROW), |ui| ui.add(button)).inner;
            let count = signal.heads.count_ones();
            if button
                .accessible_name(format!("{name}: {count} pulses"))
                .on_hover_text("Rename")
                .clicked()
            {
                self.renaming =
                    Some(Renaming { old: signal.name.clone(), new: signal.name.clone() });
            }
            return;
        };
        let typed = field(ui, "Signal name", new, NAMES - 40.0);
        if entered(&typed) && new != old {
            link.edit(Edit::Rename { old: old.clone(), new: new.trim().to_owned() });
        }
        if typed.lost_focus() {
            self.renaming = None;
        } else if !typed.has_focus() {
            select_all(&typed, new);
        }
    }
}

fn show_ruler(ui: &mut Ui, generation: &BigUint, ticks: &[u32]) {
    let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), RULER), Sense::hover());
    let timeline = Timeline { strip: place.with_min_x(place.left() + NAMES) };
    let weak = Colours::of(ui).weak;
    let write = |at, anchor, text: String| {
        ui.painter().text(at, anchor, text, FontId::proportional(10.5), weak)
    };
    write(place.left_top(), Align2::LEFT_TOP, "Generation".to_owned());
    for &age in ticks.iter().filter(|&&age| *generation >= age.into()) {
        let at = pos2(timeline.span_of(age).min, place.top());
        write(at, Align2::RIGHT_TOP, short(&(generation - age), 9));
    }
}

fn paint_wave(ui: &Ui, timeline: &Timeline, signal: &Signal, known: u32, ticks: &[u32]) {
    let colours = Colours::of(ui);
    let painter = ui.painter();
    let strip = timeline.strip;
    let ink = if signal.is_input { colours.weak } else { colours.accent };
    let high = strip.top() + 5.0;
    let low = strip.bottom() - 5.0;
    painter.hline(strip.x_range(), low, Stroke::new(1.0, colours.line));
    for &age in ticks {
        painter.vline(timeline.span_of(age).min, strip.y_range(), Stroke::new(1.0, colours.line));
    }
    painter.hline(
        timeline.span_of(known.saturating_sub(1)).min..=strip.right(),
        low,
        Stroke::new(1.0, ink),
    );
    for age in (0..known).filter(|age| signal.heads >> age & 1 == 1) {
        painter.rect_filled(Rect::from_x_y_ranges(timeline.span_of(age), high..=low), 1.0, ink);
    }
}
