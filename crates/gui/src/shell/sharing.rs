//! The dialog that gives a document as a link.

use eframe::egui::{Context, TextEdit, Ui};
use lucide_icons::Icon;
use plansza_host::files::SharedFile;
use plansza_host::{Budget, grouped};
use plansza_live::Failure;

use crate::action::Action;
use crate::job::{self, Job};
use crate::notice::{Notice, Notices, show_failure};
use crate::progress::show_progress;
use crate::screen::{Contents, PromisedContents};
use crate::theme::Colours;
use crate::widgets::{dialog, dialog_buttons, field, form_row, wrapped};

const COPY: Action = Action::new(Icon::Link, "Copy the link");
const EMBED: Action = Action::new(Icon::CodeXml, "Copy as an iframe");

/// Many forums and chats take no more characters than this.
const SAFE_LENGTH: usize = 2000;
/// Only the start of a link is shown, since a long one takes seconds to lay out.
const SHOWN_LENGTH: usize = 2000;

pub struct ShareDialog {
    packing: Option<Job<Result<PackedLink, Failure>>>,
    packed: Option<Result<PackedLink, Failure>>,
}

struct PackedLink {
    /// From the `#` on.
    fragment: String,
    /// The name of a rule that the link needs and does not hold.
    missing_rule: Option<String>,
}

impl ShareDialog {
    pub fn new(context: &Context, name: String, contents: PromisedContents) -> Self {
        let pack = move |budget: &Budget| PackedLink::of(&name, contents(), budget);
        Self {
            packing: Some(Job::start(context, "Sharing", Budget::default(), pack)),
            packed: None,
        }
    }

    /// False once it is closed. The link leads to the `site`, which the user may change.
    pub fn show(&mut self, context: &Context, site: &mut String, notices: &mut Notices) -> bool {
        self.packed = job::finish(&mut self.packing).or(self.packed.take());
        let mut copied = None;
        let mut is_closed = false;
        let is_open = dialog(context, "Share", 460.0, |ui| {
            if !crate::IS_IN_A_BROWSER {
                form_row(ui, "Site", |ui| field(ui, "Site", site, ui.available_width()));
            }
            let site = site.trim().split(['#', '?']).next().unwrap_or_default();
            match (&self.packed, &self.packing) {
                (Some(Ok(link)), _) => link.show(ui, site),
                (Some(Err(failure)), _) => show_failure(ui, failure),
                (None, Some(job)) => drop(ui.horizontal(|ui| show_progress(ui, "Packing…", job))),
                (None, None) => {}
            }
            dialog_buttons(ui, |ui| {
                if let Some(Ok(link)) = &self.packed {
                    let address = COPY.primary(ui, true).then(|| link.address(site));
                    let iframe = EMBED.button(ui, true).then(|| link.iframe(site));
                    copied = address.or(iframe);
                }
                is_closed = ui.button("Close").clicked();
            });
        });
        if let Some(text) = copied {
            context.copy_text(text);
            notices.add(Notice::news("Copied"));
            return false;
        }
        is_open && !is_closed
    }
}

impl PackedLink {
    fn of(name: &str, contents: Contents, budget: &Budget) -> Result<Self, Failure> {
        let mut missing_rule = None;
        let file = match contents {
            Contents::Cells(drawing) => {
                missing_rule = drawing.rule_to_pass_on();
                drawing.shared(name, budget)?
            }
            Contents::Kalah(record) => {
                SharedFile::new(&format!("{name}.kalah"), record.to_string().into_bytes())
            }
        };
        Ok(Self { fragment: file.link("").map_err(Failure::new)?, missing_rule })
    }

    fn address(&self, site: &str) -> String {
        format!("{site}{}", self.fragment)
    }

    fn iframe(&self, site: &str) -> String {
        let site = plansza_host::escaped_for_html(site).replace('"', "&quot;");
        let source = format!("{site}?embed{}", self.fragment);
        format!(r#"<iframe src="{source}" width="640" height="480" title="plansza"></iframe>"#)
    }

    fn show(&self, ui: &mut Ui, site: &str) {
        let colours = Colours::of(ui);
        let length = site.len() + self.fragment.len();
        let start = format!("{site}{:.SHOWN_LENGTH$}", self.fragment);
        let mut shown = &start[..start.floor_char_boundary(SHOWN_LENGTH)];
        let link = TextEdit::singleline(&mut shown).margin(8).desired_width(ui.available_width());
        ui.add(link.interactive(length <= SHOWN_LENGTH)).accessible_name("Link");
        wrapped(ui, "The link holds the whole document, and no server sees it.", colours.weak);
        if length > SAFE_LENGTH {
            let length = grouped(length);
            let words =
                format!("It has {length} characters. Some forums and chats cut that short.");
            wrapped(ui, &words, colours.warning);
        }
        if let Some(rule) = &self.missing_rule {
            let words = format!("Whoever opens it needs the file of the rule {rule} too.");
            wrapped(ui, &words, colours.warning);
        }
    }
}
