//! A census as text: for a person, for a spreadsheet, and as apgsearch logs it.

use std::io::{self, Write};
use std::path::Path;

use plansza_host::{files, grouped};

use super::growth::hexadecimal_md5;
use super::{Census, CensusRow};

/// A way of writing a [`Census`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CensusFormat {
    /// Columns for a person to read.
    Table,
    /// One line with all of it, which can be read again, resumed and merged.
    #[cfg(feature = "serde")]
    Json,
    /// A row for each kind of object.
    Csv,
    /// The log of apgsearch.
    Log,
    /// A page that needs nothing else, with a picture of each object.
    Html,
}

impl CensusFormat {
    /// The report that a file's extension asks for: `.csv`, `.txt` or `.log`, or `.html`.
    pub fn of_report(path: &Path) -> Option<Self> {
        match files::extension(path).as_str() {
            "csv" => Some(Self::Csv),
            "txt" | "log" => Some(Self::Log),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

pub(super) fn listed(soups: &[u64]) -> String {
    soups.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")
}

impl Census {
    /// Writes it in a `format`.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn write(&self, format: CensusFormat, output: &mut dyn Write) -> io::Result<()> {
        match format {
            CensusFormat::Table => self.write_table(output),
            #[cfg(feature = "serde")]
            CensusFormat::Json => self.write_json(output),
            CensusFormat::Csv => self.write_csv(output),
            CensusFormat::Log => self.write_log(output),
            CensusFormat::Html => self.write_page(output),
        }
    }

    /// As in `0 to 999, 2,000 to 2,999`.
    pub(super) fn searched_in_words(&self) -> String {
        let ranges = self.searched().iter();
        let ranges =
            ranges.map(|range| format!("{} to {}", grouped(range.start), grouped(range.end - 1)));
        Some(ranges.collect::<Vec<_>>().join(", "))
            .filter(|words| !words.is_empty())
            .unwrap_or("none".into())
    }

    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        /// The few longer codes push their own line to the right.
        const CODE_COLUMNS: usize = 28;
        const SOUPS_SHOWN: usize = 3;
        let rows = self.rows();
        let counts = grouped(self.object_count()).len().max("count".len());
        let names =
            rows.iter().filter_map(|row| row.name).map(str::len).fold("name".len(), usize::max);
        writeln!(
            out,
            "{:>counts$}  {:<names$}  {:<CODE_COLUMNS$}  first soups",
            "count", "name", "apgcode"
        )?;
        for CensusRow { apgcode, name, count, soups } in &rows {
            let [count, soups] = [grouped(count), listed(&soups[..soups.len().min(SOUPS_SHOWN)])];
            let name = name.unwrap_or("");
            writeln!(out, "{count:>counts$}  {name:<names$}  {apgcode:<CODE_COLUMNS$}  {soups}")?;
        }

        writeln!(out, "\n{:>11}  longest-lived soups", "generations")?;
        for lifespan in &self.longest_lived {
            writeln!(out, "{:>11}  {}", grouped(lifespan.generations), lifespan.soup)?;
        }

        let seconds = self.time.as_secs_f64();
        let rate = (self.soup_count() as f64 / seconds.max(1e-6)) as u64;
        writeln!(out, "\nrule      {}", self.soups.rule)?;
        writeln!(out, "symmetry  {}", self.soups.symmetry)?;
        writeln!(out, "seed      {}", self.soups.seed)?;
        writeln!(out, "soups     {} ({})", grouped(self.soup_count()), self.searched_in_words())?;
        writeln!(
            out,
            "objects   {} of {} kinds",
            grouped(self.object_count()),
            grouped(rows.len())
        )?;
        writeln!(out, "time      {seconds:.3} s ({} soups a second)", grouped(rate))
    }

    /// No field needs quotes: no code or name has a comma or a quote, or starts a formula.
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "apgcode,name,count,soups")?;
        for CensusRow { apgcode, name, count, soups } in self.rows() {
            writeln!(out, "{apgcode},{},{count},{}", name.unwrap_or(""), listed(soups))?;
        }
        Ok(())
    }

    fn write_log(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "@VERSION plansza-{}", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "@MD5 {}", hexadecimal_md5(&self.soups.seed))?;
        writeln!(out, "@ROOT {}", self.soups.seed)?;
        writeln!(out, "@RULE {}", self.soups.rule.to_string().to_lowercase().replace('/', ""))?;
        writeln!(out, "@SYMMETRY {}", self.soups.symmetry)?;
        writeln!(out, "@NUM_SOUPS {}", self.soup_count())?;
        writeln!(out, "@NUM_OBJECTS {}", self.object_count())?;
        let rows = self.rows();
        writeln!(out, "\n@CENSUS TABLE")?;
        rows.iter().try_for_each(|row| writeln!(out, "{} {}", row.apgcode, row.count))?;
        writeln!(out, "\n@SAMPLE_SOUPIDS")?;
        rows.iter().try_for_each(|row| writeln!(out, "{} {}", row.apgcode, listed(row.soups)))
    }
}
