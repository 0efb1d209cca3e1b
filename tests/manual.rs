//! The manual's examples for Life and Wireworld do what it says.

mod sandbox;

use sandbox::{Sandbox, assert_says};

/// The fenced blocks of a page that are marked as `language`.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| {
        block.strip_prefix(language)?.trim_start_matches('\r').strip_prefix('\n')
    })
}

#[test]
fn every_command_that_it_prints_runs() {
    let pages = [
        include_str!("../README.md"),
        include_str!("../docs/life.md"),
        include_str!("../docs/wireworld.md"),
        include_str!("../docs/formats.md"),
        include_str!("../docs/window.md"),
        include_str!("../docs/census.md"),
        include_str!("../docs/building.md"),
    ];
    let (sandbox, mut count) = (Sandbox::new(), 0);
    sandbox.write("alarm.wire", blocks(pages[2], "text").next().unwrap());
    for (page, names) in
        [(2, ["", "gates.wire", "alarms.wire"]), (6, ["counter.wire", "even.wire", ""])]
    {
        let files =
            names.iter().zip(blocks(pages[page], "text")).filter(|(name, _)| !name.is_empty());
        files.for_each(|(name, text)| sandbox.write(name, text));
    }
    for line in pages.iter().flat_map(|page| blocks(page, "sh")).flat_map(str::lines) {
        let line = line.split(" #").next().unwrap().trim();
        match line.strip_prefix("plansza ") {
            // Those of Kalah have tests of their own, and the window is opened by `.ci/window`.
            Some(arguments) if arguments.starts_with("kalah") || arguments.starts_with("gui") => {}
            Some("glider.rle") => {}
            // It gets as far as asking for the terminal, which is after reading its input.
            Some(arguments) if arguments.contains(" watch ") => {
                assert_says(&sandbox.run(arguments, "", 1), &["needs a terminal"]);
            }
            Some(arguments) => {
                sandbox.run(arguments, "", 0);
                count += 1;
            }
            None => {}
        }
    }
    assert!(count >= 15, "{count}");
    assert_says(&sandbox.run("wire check alarm.wire", "", 0), &["no late inputs"]);
}
