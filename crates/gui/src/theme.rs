//! Colours, type and spacing, in light and dark.

use std::sync::Arc;

use eframe::egui::epaint::text::VariationCoords;
use eframe::egui::style::{HandleShape, WidgetVisuals};
use eframe::egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Margin, Shadow,
    Stroke, Style, TextStyle, Theme, Ui, vec2,
};

/// The space between neighbours. Every other distance is a multiple or a half of it.
pub const GAP: f32 = 8.0;
/// The height of a button on a desktop.
pub const CONTROL: f32 = 30.0;
/// The width of the panel beside a board.
pub const SIDEBAR: f32 = 292.0;
const ROUNDING: u8 = 6;

/// The colours of one theme, by their use.
pub struct Colours {
    /// Behind a board.
    pub backdrop: Color32,
    pub panel: Color32,
    /// Buttons and cards on a panel.
    pub raised: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    /// Behind what is selected.
    pub accent_wash: Color32,
    /// Text on the accent.
    pub on_accent: Color32,
    pub warning: Color32,
    pub error: Color32,
}

pub const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Colours = Colours {
    backdrop: rgb(0x101318),
    panel: rgb(0x1a1e25),
    raised: rgb(0x262c35),
    hovered: rgb(0x323a46),
    line: rgb(0x2d343e),
    text: rgb(0xe2e6ec),
    weak: rgb(0x939eac),
    accent: rgb(0x55c9b0),
    accent_wash: rgb(0x1f4441),
    on_accent: rgb(0x0b211d),
    warning: rgb(0xf0b35a),
    error: rgb(0xf2837b),
};

const LIGHT: Colours = Colours {
    backdrop: rgb(0xeceae4),
    panel: rgb(0xfaf9f6),
    raised: rgb(0xedebe5),
    hovered: rgb(0xe0ddd5),
    line: rgb(0xdcd9d1),
    text: rgb(0x23272e),
    weak: rgb(0x666d77),
    accent: rgb(0x0d7d6a),
    accent_wash: rgb(0xd2eae3),
    on_accent: rgb(0xffffff),
    warning: rgb(0xa86200),
    error: rgb(0xbf362d),
};

impl Colours {
    pub fn of(ui: &Ui) -> &'static Self {
        Self::in_mode(ui.visuals().dark_mode)
    }

    pub fn in_mode(dark: bool) -> &'static Self {
        if dark { &DARK } else { &LIGHT }
    }
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn install(context: &Context) {
    context.set_fonts(fonts());
    context.style_mut_of(Theme::Dark, |style| restyle(style, &DARK));
    context.style_mut_of(Theme::Light, |style| restyle(style, &LIGHT));
}

fn fonts() -> FontDefinitions {
    let inter = |weight: f32| {
        let coords = VariationCoords::new([(b"wght", weight)]);
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE)
            .tweak(FontTweak { coords, ..FontTweak::default() })
    };
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, data) in [
        ("regular", FontFamily::Proportional, inter(420.0)),
        ("strong", strong(0.0).family, inter(620.0)),
        ("icons", icons(0.0).family, FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(data));
        fonts.families.insert(family, [vec![name.into()], fallbacks.clone()].concat());
    }
    fonts
}

fn restyle(style: &mut Style, colours: &Colours) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Heading, strong(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, GAP);
    spacing.button_padding = vec2(10.0, 5.0);
    spacing.interact_size = vec2(CONTROL, CONTROL);
    spacing.window_margin = Margin::same(20);
    spacing.menu_margin = Margin::same(GAP as i8);
    spacing.icon_width = 17.0;
    spacing.icon_width_inner = 9.0;
    spacing.icon_spacing = 7.0;
    spacing.slider_rail_height = 4.0;
    spacing.combo_height = 420.0;
    spacing.tooltip_width = 320.0;

    let visuals = &mut style.visuals;
    let widget = |fill: Color32, outline: Color32| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, outline),
        corner_radius: ROUNDING.into(),
        fg_stroke: Stroke::new(1.5, colours.text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(colours.panel, colours.line);
    visuals.widgets.inactive = widget(colours.raised, colours.raised);
    visuals.widgets.inactive.bg_fill = colours.hovered;
    visuals.widgets.hovered = widget(colours.hovered, colours.hovered);
    visuals.widgets.active = widget(colours.hovered, colours.accent);
    visuals.widgets.open = visuals.widgets.hovered;
    visuals.selection.bg_fill = colours.accent_wash;
    visuals.selection.stroke = Stroke::new(1.0, colours.accent);
    visuals.weak_text_color = Some(colours.weak);
    visuals.hyperlink_color = colours.accent;
    visuals.warn_fg_color = colours.warning;
    visuals.error_fg_color = colours.error;
    visuals.panel_fill = colours.panel;
    visuals.window_fill = colours.panel;
    visuals.faint_bg_color = colours.raised;
    visuals.extreme_bg_color = colours.backdrop;
    visuals.window_stroke = Stroke::new(1.0, colours.line);
    visuals.window_corner_radius = (2 * ROUNDING).into();
    visuals.menu_corner_radius = (ROUNDING + 2).into();
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 90 } else { 28 });
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: shade };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.6 };
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
}
