//! The inputs and probes of a circuit, as live waveforms.

use eframe::egui::{
    Align2, Button, FontId, Frame, Label, Margin, Panel, Rangef, Rect, Role, ScrollArea, Sense,
    Stroke, TextEdit, TextStyle, Ui, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;
use plansza_automata::BigUint;
use plansza_circuits::SignalBus;
use plansza_host::printable;
use plansza_live::{BusValue, Command, Edit, Signal, Signals, short};

use crate::layout::control_size;
use crate::theme::{Colours, GAP};
use crate::widgets::{entered, field, icon, select_all};
use crate::workbench::Link;

const RULER: f32 = 16.0;
const NAME: f32 = 72.0;
const FEED: f32 = 72.0;
/// What lies to the left of the waves, besides a switch as wide as a row is high.
const NAMES: f32 = NAME + FEED + 2.5 * GAP;
/// The ruler is marked at multiples of the period that are at least this many generations apart.
const LEAST_TICK: u32 = 20;

#[derive(Default)]
pub struct Waves {
    renaming: Option<Renaming>,
    /// An input or a bus, and what is being typed for it to be fed.
    feeding: Option<(String, String)>,
}

/// One line of the panel: a signal, or a bus of them.
struct WaveRow<'a> {
    name: &'a str,
    /// Highest bit first. There is at least one.
    signals: Vec<&'a Signal>,
    bus: Option<&'a SignalBus>,
}

impl<'a> WaveRow<'a> {
    /// The bits of the buses come last, since they can be many.
    fn all(signals: &'a Signals, buses: &'a [SignalBus]) -> Vec<Self> {
        let of_bus = |bus: &'a SignalBus| Self {
            name: &bus.name,
            signals: signals.members(bus).collect(),
            bus: Some(bus),
        };
        let alone =
            |signal: &'a Signal| Self { name: &signal.name, signals: vec![signal], bus: None };
        let buses = buses.iter().map(of_bus).filter(|row| !row.signals.is_empty());
        let mut rows: Vec<Self> = buses.collect();
        let is_a_bit = |signal: &&Signal| {
            rows.iter().flat_map(|row| &row.signals).any(|bit| bit.name == signal.name)
        };
        let (bits, others): (Vec<_>, Vec<_>) = signals.list.iter().partition(is_a_bit);
        rows.extend(others.into_iter().chain(bits).map(alone));
        rows
    }

    /// What it is fed, as it would be typed.
    fn feed(&self) -> String {
        const LONGEST: usize = 4096;
        let length = self.signals.iter().map(|signal| signal.feed.bits.len()).max().unwrap_or(1);
        let value = |row: usize| {
            let bits = self.signals.iter().map(|signal| signal.feed.bit(&row.into()));
            bits.fold(0, |number: u64, bit| number << 1 | u64::from(bit)).to_string()
        };
        let values: Vec<String> = (0..length.min(LONGEST)).map(value).collect();
        let stop = if self.signals[0].feed.repeats { "" } else { "." };
        values.join(if self.signals.len() > 1 { "," } else { "" }) + stop
    }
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

fn row_height(ui: &Ui) -> f32 {
    control_size(ui) - 6.0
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
        let rows = WaveRow::all(&frame.signals, &schematic.buses);
        let wanted = rows.len() as f32 * row_height(ui) + RULER + 2.0 * GAP + 2.0;
        let style = Frame::new().fill(Colours::of(ui).panel).inner_margin(Margin::symmetric(12, 8));
        let panel = Panel::bottom("waves").resizable(false).frame(style);
        panel.exact_size(wanted.min(ui.available_height() * 0.36)).show(ui, |ui| {
            let height = row_height(ui);
            let spacing = ui.spacing_mut();
            spacing.item_spacing = vec2(4.0, 0.0);
            spacing.button_padding = vec2(5.0, 1.0);
            spacing.interact_size.y = height - 2.0;
            show_ruler(ui, frame.generation(), &ticks);
            let list = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height);
            list.show_rows(ui, height, rows.len(), |ui, shown| {
                for row in &rows[shown] {
                    let controls = ui.horizontal(|ui| {
                        ui.set_min_size(vec2(ui.available_width(), row_height(ui)));
                        self.show_controls(ui, row, link);
                    });
                    let whole = controls.response.rect;
                    let timeline =
                        Timeline { strip: whole.with_min_x(whole.left() + row_height(ui) + NAMES) };
                    match row.bus {
                        Some(bus) => {
                            let values = frame.signals.values(bus, frame.generation(), period);
                            show_numbers(ui, &timeline, row.name, &values, period);
                        }
                        None => {
                            paint_wave(ui, &timeline, row.signals[0], frame.signals.known, &ticks)
                        }
                    }
                }
            });
        });
    }

    fn show_controls(&mut self, ui: &mut Ui, row: &WaveRow<'_>, link: &Link) {
        let is_input = row.signals[0].is_input;
        let sign = icon(if is_input { Icon::Power } else { Icon::Activity }).size(13.0);
        if is_input {
            let is_fed = row.signals.iter().all(|signal| signal.held);
            let switch = ui.add_sized(
                [row_height(ui), row_height(ui) - 4.0],
                Button::new(sign).selected(is_fed),
            );
            let switch = switch.accessible_name(format!("Feed {}", printable(row.name)));
            if switch.on_hover_text("Feed it what stands beside its name").clicked() {
                link.send(Command::Hold(row.name.to_owned(), !is_fed));
            }
        } else {
            ui.add_sized([row_height(ui), row_height(ui) - 4.0], Label::new(sign.weak()));
        }
        ui.allocate_ui(vec2(NAME, row_height(ui)), |ui| {
            ui.set_min_width(NAME);
            self.show_name(ui, row, link);
        });
        if is_input {
            self.show_feed(ui, row, link);
        }
    }

    fn show_feed(&mut self, ui: &mut Ui, row: &WaveRow<'_>, link: &Link) {
        let typing = self.feeding.take_if(|(name, _)| name == row.name);
        let mut text = typing.map_or_else(|| row.feed(), |(_, text)| text);
        let edit =
            TextEdit::singleline(&mut text).id_salt(("feed", row.name)).font(TextStyle::Monospace);
        let typed = ui
            .add(edit.desired_width(FEED).align(Align2::LEFT_CENTER))
            .accessible_name(format!("Values of {}", printable(row.name)));
        let typed = typed.on_hover_text(
            "One for each period: bits such as 0110, or for a bus numbers such as 3,9. They repeat, \
             unless a full stop follows.",
        );
        if entered(&typed) || (typed.lost_focus() && text != row.feed()) {
            link.send(Command::Feed(row.name.to_owned(), text));
        } else if typed.has_focus() {
            self.feeding = Some((row.name.to_owned(), text));
        }
    }

    fn show_name(&mut self, ui: &mut Ui, row: &WaveRow<'_>, link: &Link) {
        let name = printable(row.name);
        let Some(Renaming { old, new }) =
            self.renaming.as_mut().filter(|renaming| renaming.old == row.name)
        else {
            let button = Button::new(&name).frame_when_inactive(false).truncate();
            let button = button.min_size(vec2(row_height(ui), 0.0));
            let spoken = match row.bus {
                Some(_) => format!("Bus {name}"),
                None => format!("{name}: {} pulses", row.signals[0].heads.count_ones()),
            };
            if ui.add(button).accessible_name(spoken).on_hover_text("Rename").clicked() {
                self.renaming =
                    Some(Renaming { old: row.name.to_owned(), new: row.name.to_owned() });
            }
            return;
        };
        let typed = field(ui, "Signal name", new, NAME);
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
    let timeline = Timeline { strip: place.with_min_x(place.left() + row_height(ui) + NAMES) };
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

/// Each number of a bus in a box as long as its period. Equal ones share a box.
fn show_numbers(ui: &Ui, timeline: &Timeline, name: &str, values: &[BusValue], period: u32) {
    let colours = Colours::of(ui);
    let painter = ui.painter_at(timeline.strip);
    let height = timeline.strip.y_range().shrink(3.0);
    for equal in values.chunk_by(|one, next| one.number == next.number) {
        let start = timeline.span_of(equal[equal.len() - 1].age).min;
        let end = timeline.span_of(equal[0].age.saturating_sub(period - 1)).max;
        let place = Rect::from_x_y_ranges(start..=end - 2.0, height);
        let number = equal[0].number;
        let fill = if number == 0 { colours.raised } else { colours.accent_wash };
        painter.rect_filled(place, 3.0, fill);
        let figures =
            painter.layout_no_wrap(number.to_string(), FontId::proportional(11.5), colours.text);
        painter.with_clip_rect(place).galley(
            place.center() - figures.size() / 2.0,
            figures,
            colours.text,
        );
    }
    let strip = ui.interact(timeline.strip, ui.scope_id().with(("numbers", name)), Sense::hover());
    strip.widget_info(|| {
        let numbers: Vec<String> =
            values.iter().rev().map(|value| value.number.to_string()).collect();
        WidgetInfo::labeled(Role::Label, true, format!("{name} has had {}", numbers.join(" ")))
    });
}
