//! `plansza wire build`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use plansza_circuits::{Built, FileType, build_file};
use plansza_host::{files, replace_file};

use super::source::explain;
use crate::terminal::{
    BudgetFlags, cannot_write, grouped, print_long, say, supervise, warn, wrong_usage,
};

#[derive(clap::Args)]
#[group(id = "build")]
pub struct BuildFlags {
    /// A .wire file with `Logic` or a `Table`, a .blif file, `-`, or a built-in circuit's name
    input: PathBuf,
    /// The .wire file to write; `-` prints it
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Print the circuit's figures as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: BudgetFlags,
}

impl BuildFlags {
    pub fn run(&self) -> Result<()> {
        let path = &self.output;
        let is_printed = path.as_os_str() == "-" || files::is_standard_output(path);
        if is_printed && self.json {
            wrong_usage("'--json' needs an '--output' file for the circuit");
        } else if !is_printed {
            self.check_output().map_err(|cause| cannot_write(path, cause))?;
        }

        let built = supervise(&self.limits.budget(), |budget| {
            build_file(&self.input, &budget.into()).map_err(explain)
        })?;
        built.notes.iter().for_each(warn);
        let text = built.circuit.text().as_bytes();
        if is_printed {
            return Ok(print_long(|out| out.write_all(text))?);
        }
        replace_file(path, |file| file.write_all(text))
            .map_err(|cause| cannot_write(path, cause))?;
        if self.json {
            Ok(say!("{}", serde_json::to_string(&built)?)?)
        } else {
            print_figures(&built)
        }
    }

    fn check_output(&self) -> Result<()> {
        let path = &self.output;
        let is_circuit = FileType::for_circuit(path) == Some(FileType::Circuit);
        ensure!(
            is_circuit || files::is_stream(path),
            "end its name in .wire; `wire convert` makes other formats of that"
        );
        let is_input = files::real_path(&self.input)
            .is_some_and(|input| Some(input) == files::real_path(path));
        ensure!(!is_input, "it is the source, which would be lost; choose another name");
        Ok(files::check_writable(path)?)
    }
}

fn print_figures(built: &Built) -> Result<()> {
    say!("gates      {}", grouped(built.gates))?;
    say!("crossings  {}", grouped(built.crossings))?;
    say!("registers  {}", grouped(built.registers))?;
    say!("size       {} x {}", grouped(built.width), grouped(built.height))?;
    say!("delay      {}", grouped(built.delay))?;
    say!("period     {}", grouped(built.period))?;
    let rows = grouped(built.rows_checked);
    let rows = if built.is_exhaustive {
        format!("all {rows} rows")
    } else {
        format!("{rows} random rows")
    };
    Ok(say!("checked    its cells agree with the source on {rows}")?)
}
