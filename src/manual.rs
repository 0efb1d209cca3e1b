//! `plansza completions` and `plansza man`: the commands, described for a shell and for `man`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use plansza_host::replace_file;

/// Prints the completion script of `program`.
pub fn completions(mut program: Command, shell: Shell) -> Result<()> {
    // The generator panics if it cannot write, as on a closed pipe.
    let name = program.get_name().to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, name, &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Prints the page of `program`, or writes it and one for each of its commands into `folder`.
pub fn man(program: Command, folder: Option<&Path>) -> Result<()> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let Some(folder) = folder else { return Ok(write_page(&program, &mut io::stdout().lock())?) };
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut pending = vec![&program];
    while let Some(command) = pending.pop() {
        let path = folder.join(Man::new(command.clone()).get_filename());
        replace_file(&path, |out| write_page(command, out))
            .with_context(|| format!("cannot write {}", path.display()))?;
        pending.extend(command.get_subcommands());
    }
    Ok(())
}

/// The examples at the end of a command's help get the section that readers look for.
fn write_page(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let closing = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let (notes, examples) = closing.split_once("Example").unwrap_or((&closing, ""));
    let notes = Some(notes.trim().to_owned()).filter(|notes| !notes.is_empty());
    let bare = command.clone().after_help(None);
    let page = Man::new(notes.into_iter().fold(bare, Command::after_help));
    page.source(concat!("plansza ", env!("CARGO_PKG_VERSION"))).render(out)?;
    let mut section = Roff::new();
    section.control("SH", ["EXAMPLES"]).control("nf", []);
    for line in examples.lines().skip(1) {
        section.text([roman(line.trim())]);
    }
    section.control("fi", []).to_writer(out)
}
