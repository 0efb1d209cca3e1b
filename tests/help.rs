//! What the program says about itself: help, man pages and completions.

mod sandbox;

use std::collections::HashSet;
use std::fs;

use sandbox::{Sandbox, assert_says};

/// The words of every command, as told by the names of the man pages.
fn commands(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run("man pages", "", 0);
    let words = |name: &str| name.strip_suffix(".1").unwrap().replace('-', " ");
    let pages = fs::read_dir(sandbox.path("pages")).unwrap();
    pages.map(|page| words(page.unwrap().file_name().to_str().unwrap())).collect()
}

fn help(sandbox: &Sandbox, command: &str) -> String {
    sandbox.run(format!("{command} --help").strip_prefix("plansza ").unwrap(), "", 0)
}

#[test]
fn every_command_shows_an_example_of_itself_in_its_help_and_its_page() {
    let sandbox = Sandbox::new();
    let commands = commands(&sandbox);
    assert!(commands.len() > 30, "{commands:?}");
    for command in commands {
        assert_says(&help(&sandbox, &command), &["\nExample", &command]);
        let page = sandbox.read(&format!("pages/{}.1", command.replace(' ', "-")));
        assert_says(&page, &[".SH SYNOPSIS", ".SH EXAMPLES", &command]);
    }
    assert_eq!(sandbox.run("man", "", 0), sandbox.read("pages/plansza.1"));
}

#[test]
fn every_command_is_listed_with_the_description_that_its_own_help_starts_with() {
    let sandbox = Sandbox::new();
    let on_one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut descriptions = HashSet::new();
    for command in commands(&sandbox) {
        let Some((parent, name)) = command.rsplit_once(' ') else { continue };
        let own_help = help(&sandbox, &command);
        let description = on_one_line(own_help.split("\n\n").next().unwrap());
        assert_says(&on_one_line(&help(&sandbox, parent)), &[&format!("{name} {description}")]);
        assert!(descriptions.insert(description), "{command} has the description of another");
    }
}

#[test]
fn the_examples_of_life_and_wire_run() {
    let (sandbox, mut count) = (Sandbox::new(), 0);
    fs::create_dir(sandbox.path("homework")).unwrap();
    for name in ["answers.wire", "homework/ada.wire"] {
        sandbox.write(name, &sandbox.run("wire examples xor", "", 0));
    }
    for command in commands(&sandbox) {
        for line in help(&sandbox, &command).lines().filter(|line| !line.contains(" watch ")) {
            if line.starts_with("  plansza life ") || line.starts_with("  plansza wire ") {
                sandbox.run(&line["  plansza ".len()..], "", 0);
                count += 1;
            }
        }
    }
    assert!(count > 20, "{count}");
}

#[test]
fn a_word_that_is_no_file_is_taken_for_a_mistyped_command() {
    assert_says(&Sandbox::new().run("lfie", "", 2), &["unrecognized subcommand", "'life'"]);
}

#[test]
fn each_shell_gets_the_flags_of_every_game() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = sandbox.run(&format!("completions {shell}"), "", 0);
        for flag in ["torus", "neighbourhood", "on-timeout"] {
            assert_says(&script, &[flag]);
        }
    }
    assert_says(&sandbox.run("completions csh", "", 2), &["bash"]);
}
