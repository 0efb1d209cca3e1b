//! What the program says about itself: help, man pages and completions.

mod desk;

use std::fs;

use desk::{Desk, assert_says};

/// The words of every command, as told by the names of the man pages.
fn commands(desk: &Desk) -> Vec<String> {
    desk.run("man pages", "", 0);
    let words = |name: &str| name.strip_suffix(".1").unwrap().replace('-', " ");
    let pages = fs::read_dir(desk.path("pages")).unwrap();
    pages.map(|page| words(page.unwrap().file_name().to_str().unwrap())).collect()
}

fn help(desk: &Desk, command: &str) -> String {
    desk.run(format!("{command} --help").strip_prefix("plansza ").unwrap(), "", 0)
}

#[test]
fn every_command_shows_an_example_of_itself_in_its_help_and_its_page() {
    let desk = Desk::new();
    let commands = commands(&desk);
    assert!(commands.len() > 30, "{commands:?}");
    for command in commands {
        assert_says(&help(&desk, &command), &["\nExample", &command]);
        let page = desk.read(&format!("pages/{}.1", command.replace(' ', "-")));
        assert_says(&page, &[".SH SYNOPSIS", ".SH EXAMPLES", &command]);
    }
    assert_eq!(desk.run("man", "", 0), desk.read("pages/plansza.1"));
}

#[test]
fn the_examples_of_life_and_wire_run() {
    let (desk, mut count) = (Desk::new(), 0);
    fs::create_dir(desk.path("homework")).unwrap();
    for name in ["answers.wire", "homework/ada.wire"] {
        desk.write(name, &desk.run("wire examples xor", "", 0));
    }
    for command in commands(&desk) {
        for line in help(&desk, &command).lines().filter(|line| !line.contains(" watch ")) {
            if line.starts_with("  plansza life ") || line.starts_with("  plansza wire ") {
                desk.run(&line["  plansza ".len()..], "", 0);
                count += 1;
            }
        }
    }
    assert!(count > 20, "{count}");
}

#[test]
fn each_shell_gets_the_flags_of_every_game() {
    let desk = Desk::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = desk.run(&format!("completions {shell}"), "", 0);
        for flag in ["torus", "neighbourhood", "on-timeout"] {
            assert_says(&script, &[flag]);
        }
    }
    assert_says(&desk.run("completions csh", "", 2), &["bash"]);
}
