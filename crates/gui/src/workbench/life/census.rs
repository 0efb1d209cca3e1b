//! A search of soups, which goes on whichever document is in sight.

use std::io;
use std::time::Duration;

use eframe::egui::{ComboBox, Context, ScrollArea, Ui};
use lucide_icons::Icon;
use plansza_automata::{
    Census, CensusError, CensusFormat, RunError, SearchOptions, SearchWatcher, Soups, Symmetry,
    Topology,
};
use plansza_host::{Budget, grouped, parse_count};

use crate::action::Action;
use crate::job::{Job, JobStatus, Reporter};
use crate::notice::Notice;
use crate::progress::show_progress;
use crate::theme::Colours;
use crate::widgets::{choice, field, form_row, from_the_right, list_entry, wrapped};
use crate::workbench::{Opening, PanelContext};

const SEARCH: Action = Action::new(Icon::Play, "Search soups");
const COPY: Action = Action::new(Icon::Copy, "Copy the census as CSV");

const REPORT_INTERVAL: Duration = Duration::from_millis(400);
const ROW: f32 = 22.0;

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Commonest,
    Rarest,
    LongestLived,
}

/// A line of the list, and the soup that a click on it opens.
struct ListedSoup {
    name: String,
    figure: String,
    soup: Option<u64>,
}

pub struct CensusPage {
    seed: String,
    soups: String,
    symmetry: Symmetry,
    order: Order,
    /// It sends the census so far, again and again.
    job: Option<Job<Result<Census, String>>>,
    census: Option<Census>,
    /// Its lines, in the `order`.
    listed: Vec<ListedSoup>,
    problem: Option<String>,
}

impl Default for CensusPage {
    fn default() -> Self {
        Self {
            seed: "plansza".to_owned(),
            soups: "10000".to_owned(),
            symmetry: Symmetry::default(),
            order: Order::Commonest,
            job: None,
            census: None,
            listed: Vec::new(),
            problem: None,
        }
    }
}

struct CensusReports<'a>(&'a Reporter<Result<Census, String>>);

impl SearchWatcher for CensusReports<'_> {
    fn checkpoint(&mut self, census: &Census) -> io::Result<()> {
        self.0.send(Ok(census.clone()));
        Ok(())
    }
}

impl CensusPage {
    pub fn update(&mut self) {
        let mut has_changed = false;
        while let Some(status) = self.job.as_ref().map(Job::poll) {
            match status {
                JobStatus::Ready(Ok(census)) => self.census = Some(census),
                JobStatus::Ready(Err(problem)) => self.problem = Some(problem),
                JobStatus::Running => break,
                JobStatus::Ended => self.job = None,
            }
            has_changed = true;
        }
        if has_changed {
            self.list();
        }
    }

    fn list(&mut self) {
        let Some(census) = &self.census else { return self.listed.clear() };
        let objects = census.rows().into_iter().map(|row| ListedSoup {
            name: row.name.unwrap_or(row.apgcode).to_owned(),
            figure: grouped(row.count),
            soup: row.soups.first().copied(),
        });
        let lives = census.longest_lived().iter().map(|life| ListedSoup {
            name: format!("soup {}", life.soup),
            figure: format!("{} generations", grouped(life.generations)),
            soup: Some(life.soup),
        });
        self.listed = match self.order {
            Order::Commonest => objects.collect(),
            Order::Rarest => objects.rev().collect(),
            Order::LongestLived => lives.collect(),
        };
    }

    /// Goes on with the census on show if it is of the same soups, and otherwise starts another.
    fn start(&mut self, context: &Context, soups: Soups) -> Result<(), String> {
        let count = parse_count(&self.soups).map_err(|cause| format!("Soups: {cause}"))?;
        let count = u64::try_from(count).or(Err("Soups: there are 2^64 at most"))?;
        let mut census = match self.census.clone().filter(|census| *census.soups() == soups) {
            Some(census) => census,
            None => Census::new(soups).map_err(|cause| cause.to_string())?,
        };

        // One core is left to the window and the run.
        let budget = Budget::default();
        let budget = budget.clone().with_threads(budget.threads() - 1);
        self.job = Some(Job::start_reporting(context, "The census", budget, move |reporter| {
            let mut options = SearchOptions::default();
            options.budget = reporter.budget().clone();
            options.checkpoint_every = REPORT_INTERVAL;
            match census.search_with(0..count, &options, &mut CensusReports(reporter)) {
                Ok(()) | Err(CensusError::Run(RunError::Stopped)) => {}
                Err(cause) => reporter.send(Err(cause.to_string())),
            }
            reporter.send(Ok(census));
        }));
        Ok(())
    }

    pub(in crate::workbench) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        ui.add_enabled_ui(self.job.is_none(), |ui| self.show_form(ui));
        ui.horizontal(|ui| match &self.job {
            Some(job) => show_progress(ui, "Searching…", job),
            None if SEARCH.primary(ui, true) => {
                let mut soups = Soups::new(&self.seed);
                soups.symmetry = self.symmetry;
                soups.rule = context.link.rule().unmarked().on(Topology::PLANE);
                self.problem = self.start(ui.ctx(), soups).err();
            }
            None => {}
        });
        let colours = Colours::of(ui);
        self.problem.as_ref().map(|problem| wrapped(ui, problem, colours.error));
        let Some(census) = &self.census else {
            wrapped(ui, "Counts what random soups leave, under the board's rule.", colours.weak);
            return;
        };

        ui.horizontal(|ui| {
            from_the_right(ui, |ui| {
                if COPY.icon_button(ui, true) {
                    let mut table = Vec::new();
                    census.write(CensusFormat::Csv, &mut table).expect("memory can be written");
                    ui.ctx().copy_text(String::from_utf8_lossy(&table).into_owned());
                    context.notices.add(Notice::news("Copied"));
                }
                let [objects, soups] = [census.object_count(), census.soup_count()].map(grouped);
                ui.vertical(|ui| {
                    wrapped(
                        ui,
                        &format!("{objects} objects in {soups} soups of {}", census.soups().rule),
                        colours.weak,
                    )
                });
            });
        });
        let orders = [
            (Order::Commonest, "Commonest"),
            (Order::Rarest, "Rarest"),
            (Order::LongestLived, "Longest-lived"),
        ];
        if choice(ui, &mut self.order, &orders) {
            self.list();
        }
        if let Some((soup, census)) = self.show_list(ui).zip(self.census.as_ref()) {
            let name = format!("soup {soup} of {}", census.soups().seed);
            context.requests.opening =
                Some(Opening::new(census.soups().pattern(soup).into(), &name));
        }
    }

    fn show_form(&mut self, ui: &mut Ui) {
        form_row(ui, "Seed", |ui| {
            field(ui, "Seed of the soups", &mut self.seed, ui.available_width())
        });
        form_row(ui, "Soups", |ui| {
            field(ui, "Number of soups", &mut self.soups, 88.0);
            let menu = ComboBox::from_id_salt("symmetry").selected_text(self.symmetry.to_string());
            let menu = menu.width(ui.available_width()).show_ui(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for &symmetry in Symmetry::ALL {
                    ui.selectable_value(&mut self.symmetry, symmetry, symmetry.to_string());
                }
            });
            menu.response.accessible_name("Symmetry");
        });
    }

    /// Gives the soup that was clicked on.
    fn show_list(&self, ui: &mut Ui) -> Option<u64> {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW;
        ui.spacing_mut().button_padding.y = 1.0;
        let list = ScrollArea::vertical().id_salt(self.order as u8).auto_shrink(false);
        let shown = list.show_rows(ui, ROW, self.listed.len(), |ui, rows| {
            let is_clicked = |line: &&ListedSoup| {
                list_entry(ui, &line.name, &line.figure).on_hover_text("Open its soup").clicked()
            };
            self.listed[rows].iter().filter(is_clicked).last()?.soup
        });
        shown.inner
    }
}
