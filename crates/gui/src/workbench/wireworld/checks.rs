//! A circuit's warnings, each with its remedy.

use eframe::egui::{Button, Frame, RichText, Ui};
use lucide_icons::Icon;
use plansza_circuits::Warning;
use plansza_host::Budget;
use plansza_live::{Redesign, Schematic, area_of};

use crate::derived::Derived;
use crate::theme::{Colours, GAP};
use crate::widgets::{icon, wrapped};
use crate::workbench::PanelContext;

#[derive(Default)]
pub struct ChecksPage {
    /// The name of each warning's remedy, if it has one.
    remedies: Derived<Vec<Option<String>>>,
}

fn remedies(schematic: &Schematic, budget: &Budget) -> Vec<Option<String>> {
    let warnings = schematic.warnings.iter().take_while(|_| !budget.is_stopped());
    warnings.map(|warning| Some(schematic.circuit.remedy(warning)?.name().to_owned())).collect()
}

impl ChecksPage {
    pub(in crate::workbench) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let Some(schematic) = context.link.schematic() else {
            ui.weak(
                "This is a drawing of single cells. Checks begin once it has a part or a probe.",
            );
            return;
        };
        if schematic.warnings.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.label(icon(Icon::CircleCheck).color(Colours::of(ui).accent));
                ui.label("No late inputs, accidental contacts or open ends.");
            });
        }
        self.remedies.follow(ui.ctx(), "Finding remedies", schematic, remedies);
        for (index, warning) in schematic.warnings.iter().enumerate() {
            let remedy = self.remedies.result().and_then(|names| names.get(index)?.as_deref());
            let frame =
                Frame::new().fill(Colours::of(ui).raised).corner_radius(8).inner_margin(GAP);
            frame.show(ui, |ui| show_warning(ui, schematic, warning, remedy, context));
        }
    }
}

fn show_warning(
    ui: &mut Ui,
    schematic: &Schematic,
    warning: &Warning,
    remedy: Option<&str>,
    context: &mut PanelContext<'_>,
) {
    let colours = Colours::of(ui);
    ui.set_width(ui.available_width());
    wrapped(ui, &warning.message(), colours.text);
    ui.visuals_mut().widgets.inactive.weak_bg_fill = colours.panel;
    ui.spacing_mut().interact_size.y = 24.0;
    ui.spacing_mut().button_padding.y = 2.0;
    ui.horizontal(|ui| {
        let line = warning.place.line;
        let sign = icon(Icon::TriangleAlert).color(colours.warning);
        let place = ui.add(Button::new((sign, RichText::new("Show").size(12.5))));
        if place.accessible_name(format!("Show line {line}")).clicked() {
            let object = schematic.objects.iter().find(|object| object.line() == Some(line));
            object.and_then(area_of).inspect(|area| context.canvas.look_at(area));
        }
        if let Some(name) = remedy
            && ui
                .add(Button::new(RichText::new(name).size(12.5).color(colours.accent)).truncate())
                .clicked()
        {
            context.link.redesign(Redesign::Remedy {
                warning: warning.clone().into(),
                name: name.to_owned(),
            });
        }
    });
}
