//! A census as one HTML page that needs nothing else.

use std::io::{self, Write};

use plansza_host::{escaped_for_html, grouped};

use super::report::listed;
use super::{Census, CensusRow};
use crate::{Cell, ReadOptions, read};

/// The parts of the page, each with the starts of its codes. The last takes all the others.
const SECTIONS: [(&str, &[&str]); 4] = [
    ("Still lifes", &["xs", "ov_s"]),
    ("Oscillators", &["xp", "ov_p"]),
    ("Spaceships", &["xq", "ov_q"]),
    ("Soups that never settle", &[""]),
];

fn section_of(code: &str) -> Option<usize> {
    SECTIONS.iter().position(|(_, starts)| starts.iter().any(|start| code.starts_with(start)))
}

impl Census {
    pub(super) fn write_page(&self, out: &mut dyn Write) -> io::Result<()> {
        let seed = escaped_for_html(&self.soups.seed);
        let rule = self.soups.rule;
        let symmetry = self.soups.symmetry;
        let [soups, objects] = [self.soup_count(), self.object_count()].map(grouped);
        writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(out, "<title>Census of {rule} {symmetry}</title>")?;
        writeln!(out, "<style>\n{}</style>", include_str!("page.css"))?;
        writeln!(out, "<h1>Census of {rule}, {symmetry}</h1>")?;
        writeln!(out, "<p>{objects} objects from {soups} soups of the seed <code>{seed}</code>:")?;
        writeln!(out, "{}.</p>", self.searched_in_words())?;
        writeln!(
            out,
            "<p class=\"quiet\"><code>plansza life soup --rule {rule} --symmetry {symmetry}"
        )?;
        writeln!(out, "--seed SEED --index N</code> gives any of them back.</p>")?;

        let rows = self.rows();
        for (section, (title, _)) in SECTIONS.iter().enumerate() {
            let rows: Vec<_> =
                rows.iter().filter(|row| section_of(row.apgcode) == Some(section)).collect();
            if !rows.is_empty() {
                writeln!(out, "<h2>{title} <small>{}</small></h2>", grouped(rows.len()))?;
                writeln!(out, "<div class=\"cards\">")?;
                rows.into_iter().try_for_each(|row| self.write_object(row, out))?;
                writeln!(out, "</div>")?;
            }
        }

        writeln!(out, "<h2>Longest-lived soups</h2>\n<div class=\"cards\">")?;
        for lifespan in &self.longest_lived {
            let generations = grouped(lifespan.generations);
            let soup = lifespan.soup;
            let caption =
                format!("<b>{generations} generations</b><span class=\"quiet\">Soup {soup}</span>");
            write_card(&self.cells_of_soup(soup), &caption, out)?;
        }
        writeln!(out, "</div>\n</html>")
    }

    fn cells_of_soup(&self, soup: u64) -> Vec<Cell> {
        self.soups.shape(soup).cells(Default::default()).collect()
    }

    /// What has no shape in its code is shown by its first soup.
    fn write_object(&self, row: &CensusRow<'_>, out: &mut dyn Write) -> io::Result<()> {
        let CensusRow { apgcode, name, count, soups } = *row;
        let decoded = apgcode
            .starts_with('x')
            .then(|| read(apgcode.as_bytes(), &ReadOptions::default()).ok());
        let own_cells =
            decoded.flatten().and_then(|loaded| loaded.pattern.cells().list(usize::MAX));
        let mut caption =
            format!("<b>{} × {}</b><code>{apgcode}</code>", grouped(count), name.unwrap_or(""));
        caption += &format!("<span class=\"quiet\">Soups {}</span>", listed(soups));
        if own_cells.is_none() {
            caption += "<span class=\"quiet\">The picture is of the first soup.</span>";
        }
        write_card(&own_cells.unwrap_or_else(|| self.cells_of_soup(soups[0])), &caption, out)
    }
}

/// A picture of `cells`, none of which lies before (0, 0), above a `caption` in HTML.
fn write_card(cells: &[Cell], caption: &str, out: &mut dyn Write) -> io::Result<()> {
    /// Small objects are drawn at one scale, in a square of this side.
    const LEAST_SIDE: i64 = 10;
    let width = cells.iter().map(|cell| cell.x + 1).max().unwrap_or(0);
    let height = cells.iter().map(|cell| cell.y + 1).max().unwrap_or(0);
    let [view_width, view_height] = [width, height].map(|side| LEAST_SIDE.max(side + 2));

    // A cell is a stroke as long as it is thick, which starts at whole coordinates.
    let left = (width - view_width) as f64 / 2.0;
    let top = (height - view_height - 1) as f64 / 2.0;
    write!(
        out,
        "<figure><svg viewBox=\"{left} {top} {view_width} {view_height}\" role=\"img\"><path d=\""
    )?;
    cells.iter().try_for_each(|Cell { x, y, .. }| write!(out, "M{x} {y}h.88"))?;
    writeln!(out, "\"/></svg><figcaption>{caption}</figcaption></figure>")
}
