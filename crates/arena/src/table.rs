//! A table of texts, laid out for a terminal, a page or a spreadsheet.

use std::io::{self, Write};

use plansza_host::{escaped_for_html, printable};
use unicode_width::UnicodeWidthStr;

#[derive(Clone)]
pub(crate) enum ReportCell {
    /// Anyone's words, which must stay words wherever they are put.
    Text(String),
    /// A figure of our own.
    Figure(String),
}

impl ReportCell {
    pub fn text(text: &str) -> Self {
        Self::Text(printable(text))
    }

    pub fn figure(figure: impl ToString) -> Self {
        Self::Figure(figure.to_string())
    }

    /// A figure, or a blank.
    pub fn optional(figure: Option<impl ToString>) -> Self {
        Self::Figure(figure.map(|figure| figure.to_string()).unwrap_or_default())
    }

    fn as_str(&self) -> &str {
        let (Self::Text(text) | Self::Figure(text)) = self;
        text
    }
}

pub(crate) struct ReportTable {
    pub header: Vec<String>,
    pub rows: Vec<Vec<ReportCell>>,
}

impl ReportTable {
    pub fn new(header: &[&str], rows: impl Iterator<Item = Vec<ReportCell>>) -> Self {
        Self {
            header: header.iter().map(|&title| title.to_owned()).collect(),
            rows: rows.collect(),
        }
    }

    /// Each title as a cell of its column's kind.
    fn titles(&self) -> Vec<ReportCell> {
        let cell =
            |(column, title): (usize, &String)| match self.rows.first().map(|row| &row[column]) {
                Some(ReportCell::Figure(_)) => ReportCell::figure(title),
                _ => ReportCell::text(title),
            };
        self.header.iter().enumerate().map(cell).collect()
    }

    /// Columns two blanks apart, with texts to the left and figures to the right.
    pub fn text(&self) -> String {
        let titles = self.titles();
        let rows = || [&titles].into_iter().chain(&self.rows);
        let widest = |column: usize| rows().map(|row| row[column].as_str().width()).max();
        let widths: Vec<usize> = (0..titles.len()).filter_map(widest).collect();
        let padded = |(cell, width): (&ReportCell, &usize)| {
            let padding = " ".repeat(width - cell.as_str().width());
            match cell {
                ReportCell::Text(text) => format!("{text}{padding}"),
                ReportCell::Figure(figure) => format!("{padding}{figure}"),
            }
        };
        let line = |row: &Vec<ReportCell>| row.iter().zip(&widths).map(padded).collect::<Vec<_>>();
        rows().map(|row| line(row).join("  ").trim_end().to_owned() + "\n").collect()
    }

    pub fn html(&self) -> String {
        let row = |tag: &str, cells: &[ReportCell]| {
            let cell = |cell: &ReportCell| {
                let class =
                    if matches!(cell, ReportCell::Text(_)) { " class=\"text\"" } else { "" };
                format!("<{tag}{class}>{}</{tag}>", escaped_for_html(cell.as_str()))
            };
            format!("<tr>{}</tr>\n", cells.iter().map(cell).collect::<String>())
        };
        let body: String = self.rows.iter().map(|cells| row("td", cells)).collect();
        format!("<table><thead>{}</thead><tbody>{body}</tbody></table>", row("th", &self.titles()))
    }
}

/// Writes a table a row at a time.
pub(crate) fn write_csv(
    header: &[&str],
    rows: impl Iterator<Item = io::Result<Vec<ReportCell>>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let field = |cell: ReportCell| match cell {
        ReportCell::Text(text) => plansza_host::escaped_for_spreadsheet(&text),
        ReportCell::Figure(text) => text,
    };
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(header)?;
    for row in rows {
        writer.write_record(row?.into_iter().map(field))?;
    }
    writer.flush()
}

/// The text that `write` produces.
pub(crate) fn as_text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(String::from_utf8(bytes).expect("every report is text"))
}
