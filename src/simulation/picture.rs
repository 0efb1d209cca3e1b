//! The flags that say how a PNG or a GIF looks.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use plansza_automata::{Bounds, Framing, GridLines, PictureOptions};
use plansza_host::parse_duration;

use super::parse_area;

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureFlags {
    /// The most pixels along the longer side of a PNG or GIF
    #[arg(long, value_name = "PIXELS", default_value_t = PictureOptions::default().size)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=16_384))]
    picture_size: u16,
    /// The pixels along a cell [default: as many as fit, up to 16]
    #[arg(long, value_name = "PIXELS", conflicts_with = "picture_size")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    cell_size: Option<u16>,
    /// Show only this rectangle of cells
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_area, allow_hyphen_values = true)]
    picture_crop: Option<Bounds>,
    /// Leave gliders and other escaped spaceships out when choosing what to show
    #[arg(long, conflicts_with = "picture_crop")]
    ignore_escaped: bool,
    /// Keep up with a spaceship or a puffer
    #[arg(long, conflicts_with_all = ["picture_crop", "ignore_escaped"])]
    follow: bool,
    /// The colour of each state, from empty space on: black,gold or '#002b36,#eee'
    #[arg(long, alias = "colors", value_name = "LIST", value_delimiter = ',', value_parser = parse_colour)]
    colours: Vec<[u8; 3]>,
    /// Draw lines between the cells; --grid=none leaves not even a gap
    #[arg(long, value_name = "COLOUR", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "faint", value_parser = parse_grid)]
    grid: Option<GridLines>,
    /// How long each frame of a GIF shows [default: 80ms]
    #[arg(long, value_name = "TIME", value_parser = parse_delay)]
    delay: Option<Duration>,
}

fn parse_colour(text: &str) -> Result<[u8; 3]> {
    let colour = csscolorparser::parse(text)
        .map_err(|_| anyhow!("expected a colour as CSS has them, such as navy or #1e90ff"))?;
    let [red, green, blue, _] = colour.to_rgba8();
    Ok([red, green, blue])
}

fn parse_grid(text: &str) -> Result<GridLines> {
    Ok(match text {
        "none" => GridLines::None,
        "faint" => GridLines::Faint,
        colour => GridLines::Coloured(parse_colour(colour)?),
    })
}

fn parse_delay(text: &str) -> Result<Duration> {
    let delay = parse_duration(text)?;
    let shown = Duration::from_millis(20)..=Duration::from_secs(60);
    ensure!(shown.contains(&delay), "expected 20ms, the least that browsers keep to, up to 60s");
    Ok(delay)
}

impl PictureFlags {
    pub fn options(&self) -> PictureOptions {
        let mut options = PictureOptions::default();
        options.size = self.picture_size;
        options.cell_size = self.cell_size;
        options.framing = match &self.picture_crop {
            Some(area) => Framing::Crop(area.clone()),
            None if self.ignore_escaped => Framing::IgnoreEscaped,
            None if self.follow => Framing::Follow,
            None => Framing::Everything,
        };
        options.colours = self.colours.clone();
        options.grid = self.grid.unwrap_or_default();
        options.delay = self.delay.unwrap_or(options.delay);
        options
    }
}
