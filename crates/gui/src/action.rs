//! Something that the user can ask for, by a button or by its keys.

use eframe::egui::{
    Button, Context, Event, Id, Key, KeyboardShortcut, Modifiers, Order, Popup, Response, RichText,
    Role, Ui, Vec2, WidgetInfo,
};
use lucide_icons::Icon;

use crate::layout::{control_size, is_narrow};
use crate::theme::{Colours, strong};
use crate::widgets::icon;

/// An action's name, icon and keys. Its button, its tooltip, the help and the list of commands all
/// come from here.
#[derive(Clone, Copy)]
pub struct Action {
    pub icon: Icon,
    pub name: &'static str,
    pub keys: Option<KeyboardShortcut>,
}

/// What passes between the list of commands and the screen.
#[derive(Clone, Default)]
struct Offers {
    /// The actions that this frame has been ready to carry out.
    offered: Vec<Action>,
    /// The name of one that the list has asked for.
    requested: Option<&'static str>,
}

fn with_offers<R>(context: &Context, access: impl FnOnce(&mut Offers) -> R) -> R {
    context.data_mut(|data| access(data.get_temp_mut_or_default(Id::unique("offered actions"))))
}

/// The actions that were on offer since the last call. A request that nobody has taken lapses.
pub fn take_offers(context: &Context) -> Vec<Action> {
    with_offers(context, std::mem::take).offered
}

impl Action {
    pub const fn new(icon: Icon, name: &'static str) -> Self {
        Self { icon, name, keys: None }
    }

    pub const fn key(self, key: Key) -> Self {
        self.keys(Modifiers::NONE, key)
    }

    pub const fn keys(self, modifiers: Modifiers, key: Key) -> Self {
        Self { keys: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    pub fn keys_text(&self, ui: &Ui) -> Option<String> {
        self.keys.map(|keys| match keys.logical_key {
            Key::Plus => "+".to_owned(),
            Key::Minus => "−".to_owned(),
            Key::OpenBracket => "[".to_owned(),
            Key::CloseBracket => "]".to_owned(),
            _ => ui.ctx().format_shortcut(&keys),
        })
    }

    /// Has it carried out in the next frame, as if its keys had been pressed.
    pub fn request(&self, context: &Context) {
        with_offers(context, |offers| offers.requested = Some(self.name));
        context.request_repaint();
    }

    /// Offers it for this frame. True if the list of commands has asked for it, or its keys were
    /// pressed with no other control or dialog to claim them.
    pub fn pressed(&self, ui: &Ui) -> bool {
        let offer = |offers: &mut Offers| {
            offers.offered.push(*self);
            offers.requested.take_if(|name| *name == self.name).is_some()
        };
        let is_in_a_dialog = ui.layer_id().order == Order::Foreground;
        if !is_in_a_dialog && with_offers(ui.ctx(), offer) {
            return true;
        }
        let Some(keys) = self.keys.filter(|keys| has_key(ui, keys.logical_key)) else {
            return false;
        };
        // Which signs need Shift depends on the keyboard.
        let is_sign = matches!(keys.logical_key, Key::Plus | Key::Minus | Key::Questionmark);
        let is_ours = |event: &Event| match *event {
            Event::Key { key, pressed: true, modifiers, .. } => {
                let key = if key == Key::Equals { Key::Plus } else { key };
                let modifiers = Modifiers { shift: modifiers.shift && !is_sign, ..modifiers };
                key == keys.logical_key && modifiers.matches_exact(keys.modifiers)
            }
            _ => false,
        };
        ui.input_mut(|input| input.events.extract_if(.., |event| is_ours(event)).count() > 0)
    }

    /// Shows the icon alone. Like the other buttons, it is true on a click or on the keys.
    pub fn icon_button(&self, ui: &mut Ui, enabled: bool) -> bool {
        let button = self.bare(ui);
        self.show(ui, enabled, button)
    }

    /// Shows the icon alone, lit while `on`.
    pub fn toggle(&self, ui: &mut Ui, on: bool) -> bool {
        let button = self.bare(ui).selected(on).frame_when_inactive(on);
        self.show(ui, true, button)
    }

    /// Shows the icon and the name.
    pub fn button(&self, ui: &mut Ui, enabled: bool) -> bool {
        self.show(ui, enabled, Button::new((icon(self.icon), self.name)))
    }

    /// Shows the icon, and the name unless the window is narrow.
    pub fn fitted_button(&self, ui: &mut Ui, enabled: bool) -> bool {
        if is_narrow(ui.ctx()) { self.icon_button(ui, enabled) } else { self.button(ui, enabled) }
    }

    /// Shows the icon and the name in the accent colour, for the main action in sight.
    pub fn primary(&self, ui: &mut Ui, enabled: bool) -> bool {
        let Colours { accent, on_accent, .. } = *Colours::of(ui);
        let name = RichText::new(self.name).font(strong(13.5)).color(on_accent);
        let button = Button::new((icon(self.icon).color(on_accent), name));
        self.show(
            ui,
            enabled,
            button.fill(accent).stroke((1.0, accent)).min_size([88.0, 0.0].into()),
        )
    }

    /// Shows the icon and the name, lit while `on`.
    pub fn tab(&self, ui: &mut Ui, on: bool) -> bool {
        self.show(ui, true, Button::selectable(on, (icon(self.icon), self.name)))
    }

    /// Shows the icon alone, for a menu to hang from.
    pub fn opener(&self, ui: &mut Ui) -> Response {
        let response = self.named(ui.add(self.bare(ui))).on_hover_text(self.name);
        if self.pressed(ui) {
            Popup::open_id(ui.ctx(), Popup::default_response_id(&response));
            response.request_focus();
        }
        response
    }

    /// Shows the icon alone, with a menu of `entries`. Gives that which was chosen there or by its keys.
    pub fn menu<T: Clone>(&self, ui: &mut Ui, entries: &[(Self, T)]) -> Option<T> {
        let mut chosen = None;
        Popup::menu(&self.opener(ui)).show(|ui| {
            for (action, value) in entries {
                let keys = action.keys_text(ui).unwrap_or_default();
                let entry =
                    ui.add(Button::new((icon(action.icon), action.name)).shortcut_text(keys));
                if action.named(entry).clicked() {
                    chosen = Some(value.clone());
                }
            }
        });
        let pressed = entries.iter().filter(|(action, _)| action.pressed(ui));
        pressed.map(|(_, value)| value.clone()).last().or(chosen)
    }

    fn bare(&self, ui: &Ui) -> Button<'static> {
        Button::new(icon(self.icon).size(17.0))
            .frame_when_inactive(false)
            .min_size(Vec2::splat(control_size(ui)))
    }

    fn named(&self, response: Response) -> Response {
        response.widget_info(|| WidgetInfo::labeled(Role::Button, response.enabled(), self.name));
        response
    }

    fn show(&self, ui: &mut Ui, enabled: bool, button: Button<'_>) -> bool {
        let tooltip = |ui: &mut Ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal(|ui| {
                ui.label(self.name);
                self.keys_text(ui).map(|keys| ui.weak(keys));
            });
        };
        let response = self.named(ui.add_enabled(enabled, button));
        let response = response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip);
        response.clicked() || (response.enabled() && self.pressed(ui))
    }
}

/// Whether keys are meant for `ui`, and not for a text field or a dialog above it.
pub fn has_keyboard(ui: &Ui) -> bool {
    !ui.ctx().text_edit_focused() && ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id()))
}

/// The same for one key. Some belong to whichever control has been reached with Tab.
pub fn has_key(ui: &Ui, key: Key) -> bool {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Space};

    let works_controls =
        matches!(key, Space | Enter | ArrowLeft | ArrowRight | ArrowUp | ArrowDown);
    has_keyboard(ui) && !(works_controls && ui.memory(|memory| memory.focused().is_some()))
}
