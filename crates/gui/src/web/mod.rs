//! The window in a page.
//!
//! The shell knows a page only as files that arrive. Here its other wishes, such as a title or the
//! clipboard, are passed on to the site's scripts.

mod inspection;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use eframe::egui::{Context, Event, FullOutput, OutputCommand, RawInput, Ui, ViewportCommand};
use eframe::web_sys::HtmlCanvasElement;
use eframe::{WebOptions, WebRunner};
use plansza_host::files::{self, SharedFile};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::notice::file_name;
use crate::page;
use crate::shell::{App, EmbeddedApp, Options};

const RULE_EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

thread_local! {
    static WINDOW: OnceCell<Context> = const { OnceCell::new() };
}

/// Shows the window on `canvas`. The page is at `site`, with this `query` and `fragment`.
#[wasm_bindgen]
pub async fn start(
    canvas: HtmlCanvasElement,
    site: String,
    query: Vec<String>,
    fragment: String,
    is_touched: bool,
) -> Result<(), JsValue> {
    let asks_for = move |word: &str| query.iter().any(|key| key == word);
    let address = format!("{site}{fragment}");
    let create = move |context: &Context| {
        if asks_for("embed") {
            let link = if SharedFile::is_link(&address) { &address } else { "#plansza1" };
            return PageContent::Embedded(
                EmbeddedApp::new(context, link.into(), address.clone()).into(),
            );
        }
        let file = SharedFile::is_link(&address).then(|| address.into());
        let state = files::state_folder();
        let mut app =
            App::new(context, Options { file, state, cache: None, is_touched, site: Some(site) });
        if asks_for("join") {
            app.offer_to_join();
        }
        PageContent::Whole(Box::new(app))
    };

    let runner = WebRunner::new();
    std::panic::set_hook(Box::new(|panic| page::report_panic(&panic.to_string())));
    let creator: eframe::AppCreator<'static> = Box::new(|creation| {
        WINDOW.with(|window| window.get_or_init(|| creation.egui_ctx.clone()).request_repaint());
        Ok(Box::new(create(&creation.egui_ctx)))
    });
    runner.start(canvas, WebOptions { dithering: false, ..WebOptions::default() }, creator).await
}

/// Has a frame drawn, since the page has something for the window.
#[wasm_bindgen]
pub fn wake() {
    WINDOW.with(|window| window.get().map(Context::request_repaint));
}

enum PageContent {
    Whole(Box<App>),
    Embedded(Box<EmbeddedApp>),
}

impl eframe::App for PageContent {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let app = match self {
            Self::Embedded(app) => return app.show(ui),
            Self::Whole(app) => app,
        };
        take_arrivals(app);
        page::take_warnings().iter().for_each(|warning| app.warn(warning));
        app.show(ui);
        page::ask_before_leaving(app.has_uncopied_work());

        // A reload should bring back the user's work, and not the link that it began from.
        if app.shows_own_work() {
            page::forget_link();
        }
    }

    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        input.events.extend(page::take_pasted_text().map(Event::Paste));
        if let Self::Whole(app) = self {
            app.raw_input_hook(context, input);
        }
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        inspection::note(output);
        output.platform_output.commands.retain(|command| {
            let OutputCommand::CopyText(text) = command else { return true };
            page::copy(text);
            false
        });
        for viewport in output.viewport_output.values_mut() {
            for command in viewport.commands.drain(..) {
                match command {
                    ViewportCommand::Title(title) => page::set_title(&title),
                    ViewportCommand::RequestPaste => page::ask_for_paste(),
                    _ => {}
                }
            }
        }
    }
}

/// Opens what has been picked, dropped or pasted. Rule files are kept for any pattern that names them.
fn take_arrivals(app: &mut App) {
    for path in page::take_arrivals().into_iter().map(PathBuf::from) {
        if !RULE_EXTENSIONS.contains(&files::extension(&path).as_str()) {
            app.open(path);
            continue;
        }
        let name = file_name(&path);
        match keep_rule(&path, &name) {
            Ok(()) => app.tell(&format!("Kept {name} for the patterns that name that rule")),
            Err(cause) => app.warn(&format!("Cannot keep {name}: {cause}")),
        }
    }
}

fn keep_rule(path: &Path, name: &str) -> std::io::Result<()> {
    files::rule_folders().first().map_or(Ok(()), |own| files::rename(path, &own.join(name)))
}
