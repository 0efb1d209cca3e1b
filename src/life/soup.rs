//! `plansza life soup`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use plansza_automata::{Pattern, Rule, Soup, Soups, Symmetry};

use crate::simulation::{Outputs, PictureFlags, Size, parse_small_count};
use crate::terminal::wrong_usage;

#[derive(clap::Args)]
#[group(id = "soup")]
pub struct SoupFlags {
    /// The width and height of a random rectangle
    #[arg(long, value_name = "N|WxH", required_unless_present = "index")]
    size: Option<Size>,
    /// In place of a rectangle, the soup of this number in a census
    #[arg(long, value_name = "I", value_parser = parse_small_count)]
    #[arg(requires = "seed", conflicts_with_all = ["size", "density"])]
    index: Option<u64>,
    /// For a rectangle, the number at which the random numbers start [default: 1]; otherwise the seed
    /// of the census
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// The chance that a cell of a rectangle is alive
    #[arg(long, value_name = "P", default_value_t = 0.5, value_parser = parse_density)]
    density: f64,
    /// The symmetry of the census
    #[arg(long, default_value_t, conflicts_with = "size")]
    symmetry: Symmetry,
    /// The rule to give it
    #[arg(long, default_value_t)]
    rule: Rule,
    /// Where to save it; `-` prints RLE
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: Vec<PathBuf>,
    #[command(flatten)]
    picture: PictureFlags,
}

fn parse_density(text: &str) -> Result<f64> {
    let number = text
        .strip_suffix('%')
        .map_or(text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    number
        .ok()
        .filter(|density| (0.0..=1.0).contains(density))
        .context("expected a number from 0 to 1, such as 0.35")
}

impl SoupFlags {
    pub fn run(&self) -> Result<()> {
        let outputs = Outputs::new(&self.output, &self.picture, None)?;
        let mut pattern = match self.size {
            Some(size) => self.rectangle(size)?,
            None => self.soup_of_census(),
        };
        pattern.set_rule(self.rule)?;
        outputs.save_alone(&pattern)
    }

    fn rectangle(&self, size: Size) -> Result<Pattern> {
        let mut soup = Soup::new(size.width, size.height);
        soup.density = self.density;
        if let Some(seed) = &self.seed {
            soup.seed = seed.parse().unwrap_or_else(|_| {
                wrong_usage(
                    "with '--size', '--seed' is a number; the soup of a census takes '--index'",
                )
            });
        }
        Ok(soup.pattern()?)
    }

    fn soup_of_census(&self) -> Pattern {
        let mut soups = Soups::new(self.seed.as_deref().unwrap_or_default());
        soups.symmetry = self.symmetry;
        soups.pattern(self.index.unwrap_or_default())
    }
}
