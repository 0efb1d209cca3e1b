//! Something that the user can ask for, by a button or by its keys.

use eframe::egui::{
    Button, Event, Key, KeyboardShortcut, Modifiers, Response, RichText, Role, Ui, Vec2, WidgetInfo,
};
use lucide_icons::Icon;

use crate::theme::{CONTROL, Colours, strong};
use crate::widgets::icon;

/// An action's name, icon and keys. Its button, its tooltip and the help all come from here.
#[derive(Clone, Copy)]
pub struct Action {
    pub icon: Icon,
    pub name: &'static str,
    pub keys: Option<KeyboardShortcut>,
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

    /// Whether its keys were pressed, with no text field or dialog to claim them.
    pub fn pressed(&self, ui: &Ui) -> bool {
        let Some(keys) = self.keys.filter(|_| has_keyboard(ui)) else { return false };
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
        self.show(ui, enabled, self.bare())
    }

    /// Shows the icon alone, lit while `on`.
    pub fn toggle(&self, ui: &mut Ui, on: bool) -> bool {
        self.show(ui, true, self.bare().selected(on).frame_when_inactive(on))
    }

    /// Shows the icon and the name.
    pub fn button(&self, ui: &mut Ui, enabled: bool) -> bool {
        self.show(ui, enabled, Button::new((icon(self.icon), self.name)))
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
        self.named(ui.add(self.bare())).on_hover_text(self.name)
    }

    fn bare(&self) -> Button<'static> {
        Button::new(icon(self.icon).size(17.0))
            .frame_when_inactive(false)
            .min_size(Vec2::splat(CONTROL))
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
