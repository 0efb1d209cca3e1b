//! The small pieces that every screen is made of.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{
    Align, Align2, Area, Button, Color32, Context, Frame, Id, Key, Label, Layout, Margin, Modal,
    Panel, Pos2, Response, RichText, ScrollArea, TextBuffer, TextEdit, TextStyle, Ui, UiBuilder,
    Vec2, vec2,
};
use lucide_icons::Icon;
use plansza_host::printable;

use crate::layout::{self, control_size};
use crate::theme::{CONTROL, Colours, GAP, SIDEBAR, icons, strong};

/// The points round the text of a [`code_field`].
pub const CODE_MARGIN: i8 = 6;

pub fn icon(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(icons(15.0))
}

/// A bar of one row along the top or the bottom.
pub fn bar(ui: &mut Ui, panel: Panel, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(Colours::of(ui).panel).inner_margin(Margin::symmetric(12, 8));
    panel.resizable(false).exact_size(control_size(ui) + 2.0 * GAP + 3.0).frame(frame).show(
        ui,
        |ui| {
            ui.horizontal_centered(contents);
        },
    );
}

/// The panel to the right of a board, or below it in a narrow window, unless it is folded away.
pub fn sidebar(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    if layout::shows_side_panel(ui.ctx()) {
        let frame = Frame::new().fill(Colours::of(ui).panel).inner_margin(12);
        let panel = match layout::is_narrow(ui.ctx()) {
            true => half_below(ui, name),
            false => Panel::right(name).resizable(false).exact_size(SIDEBAR),
        };
        panel.frame(frame).show(ui, |ui| confined(ui, contents));
    }
}

/// A panel that takes the lower half of what is left.
pub fn half_below(ui: &Ui, name: &str) -> Panel {
    Panel::bottom(name).resizable(false).exact_size((ui.available_height() / 2.0).round())
}

/// Two parts of a dialog side by side, or in a compact window one above the other.
pub fn side_by_side(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    if layout::is_compact(ui.ctx()) {
        ui.vertical(contents)
    } else {
        ui.horizontal_top(contents)
    };
}

/// Fills `ui` with `contents`, which cannot change its size however large they are.
pub fn confined(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let room = ui.max_rect();
    let mut inner = ui.new_child(UiBuilder::new().max_rect(room));
    inner.shrink_clip_rect(room.expand(GAP / 2.0));
    contents(&mut inner);
    ui.advance_cursor_after_rect(room);
}

/// Text that may be anything, on as many lines as it needs.
pub fn wrapped(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    ui.add(Label::new(RichText::new(printable(text)).size(12.5).color(colour)).wrap())
}

/// A line of a list to click on, with a `remark` at its end. A long `text` is cut short.
pub fn list_entry(ui: &mut Ui, text: &str, remark: &str) -> Response {
    let text = printable(text);
    let button = Button::new(&text).frame_when_inactive(false).shortcut_text(remark).truncate();
    let entry = ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button);
    entry.accessible_name(format!("{text}: {remark}"))
}

/// Lines of code to type, named for screen readers. They are not wrapped, and Tab leaves them.
pub fn code_field(ui: &mut Ui, name: &str, text: &mut dyn TextBuffer, rows: usize) -> Response {
    let mut unwrapped = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
        let font = TextStyle::Monospace.resolve(ui.style());
        ui.painter().layout_no_wrap(text.as_str().to_owned(), font, Colours::of(ui).text)
    };
    let edit =
        TextEdit::multiline(text).id_salt(name).font(TextStyle::Monospace).desired_rows(rows);
    let edit = edit.margin(CODE_MARGIN).desired_width(ui.available_width());
    ui.add(edit.layouter(&mut unwrapped)).accessible_name(name)
}

/// A row of controls that floats over a board, with its `pivot` at `place`. A narrow window wraps it.
pub fn floating(ui: &Ui, name: &str, place: Pos2, pivot: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = Area::new(ui.scope_id().with(name)).fixed_pos(place).pivot(pivot).fade_in(false);
    area.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(3).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if layout::is_narrow(ui.ctx()) {
                ui.set_max_width(ui.ctx().content_rect().width() - 2.0 * control_size(ui));
                ui.horizontal_wrapped(contents);
            } else {
                ui.horizontal(contents);
            }
        });
    });
}

/// Lays out from the right end of a row.
pub fn from_the_right(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), contents);
}

/// The small title of a group of controls.
pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(GAP / 2.0);
    let text = RichText::new(text.to_uppercase()).font(strong(10.5)).extra_letter_spacing(0.7);
    ui.label(text.color(Colours::of(ui).weak));
}

/// A value under its name. The width is fixed, so that a changing value moves nothing.
pub fn figure(ui: &mut Ui, name: &str, value: &str, width: f32) -> Response {
    let contents = |ui: &mut Ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(RichText::new(name).size(10.5).weak());
        let label = Label::new(RichText::new(value).font(strong(14.0)));
        ui.add(label.truncate().show_tooltip_when_elided(false))
            .accessible_name(format!("{name} {value}"))
    };
    ui.allocate_ui_with_layout(vec2(width, CONTROL), Layout::top_down(Align::Min), contents).inner
}

/// A row of buttons of which one is lit. True if the choice changed.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, options: &[(T, &str)]) -> bool {
    let before = *chosen;
    let frame = Frame::new().fill(Colours::of(ui).raised).corner_radius(8).inner_margin(2);
    let height = control_size(ui) - 4.0;
    frame.show(ui, |ui| {
        let spacing = ui.spacing_mut();
        spacing.item_spacing.x = 2.0;
        spacing.interact_size.y = height;
        spacing.button_padding = vec2(4.0, 3.0);

        // They are equal if each name then fits, and otherwise as wide as their names.
        let font = TextStyle::Button.resolve(ui.style());
        let width_of = |name: &str| {
            ui.painter().layout_no_wrap(name.to_owned(), font.clone(), Color32::WHITE).size().x
                + 10.0
        };
        let mut widths: Vec<f32> = options.iter().map(|(_, name)| width_of(name)).collect();
        let room = ui.available_width() - 2.0 * (options.len() - 1) as f32;
        if widths.iter().all(|width| width * options.len() as f32 <= room) {
            widths.fill(1.0);
        }
        let scale = room / widths.iter().sum::<f32>();
        ui.horizontal(|ui| {
            for (&(option, name), width) in options.iter().zip(widths) {
                let button = Button::selectable(option == before, name).truncate();
                if ui.add_sized([(width * scale).floor(), height], button).clicked() {
                    *chosen = option;
                }
            }
        });
    });
    *chosen != before
}

/// A line of text to type, named for screen readers.
pub fn field(ui: &mut Ui, name: &str, text: &mut String, width: f32) -> Response {
    let edit = TextEdit::singleline(text).id_salt(name).margin(field_margin(ui));
    ui.add(edit.desired_width(width)).accessible_name(name)
}

/// What makes a line of text about as tall as a button.
pub fn field_margin(ui: &Ui) -> Margin {
    Margin::symmetric(8, (control_size(ui) / 2.0) as i8 - 9)
}

/// Gives a field the keyboard, with its `text` selected so that typing replaces it.
pub fn select_all(field: &Response, text: &str) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
    field.request_focus();
}

/// Whether Enter was pressed in a field.
pub fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Shows a dialog over everything else. False once Escape or a click beside it dismisses it.
pub fn dialog(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let mut frame = Frame::window(&context.global_style());
    if layout::is_compact(context) {
        frame.inner_margin = Margin::same(12);
    }
    let room = context.content_rect().size() - frame.total_margin().sum() - Vec2::splat(2.0 * GAP);
    let shown = Modal::new(Id::unique(title)).frame(frame).show(context, |ui| {
        ui.set_width(width.min(room.x));
        let whole = |ui: &mut Ui| {
            ui.heading(title);
            ui.add_space(GAP / 2.0);
            contents(ui);
        };
        if layout::is_compact(context) {
            ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, whole);
        } else {
            whole(ui);
        }
    });
    !shown.should_close()
}

/// The last row of a dialog, filled from the right.
pub fn dialog_buttons(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(GAP);
    let row = Layout::right_to_left(Align::Center).with_main_wrap(layout::is_narrow(ui.ctx()));
    ui.allocate_ui_with_layout(vec2(ui.available_width(), control_size(ui)), row, contents);
}

/// Controls after their name, which takes the same room in every row.
pub fn form_row<R>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui) -> R) {
    const NAME_WIDTH: f32 = 62.0;
    ui.horizontal(|ui| {
        let room = vec2(NAME_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(room, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(room);
            ui.weak(name);
        });
        controls(ui);
    });
}
