//! Saving a pattern, a picture or a history, as a file's extension asks.

use std::borrow::Cow;
use std::fmt;
use std::io::Write;
use std::path::Path;

use plansza_host::{files, replace_file};

use crate::format::{write_gzip_within, write_within};
use crate::history::Film;
use crate::{
    Bounds, Budget, Cells, Format, History, Loss, Pattern, PictureOptions, RunOptions, WriteError,
    write_png,
};

/// A kind of file that can be made of a pattern or its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The pattern itself.
    Pattern(Format),
    /// The same, compressed with gzip.
    Compressed(Format),
    /// A picture.
    Png,
    /// A table of the run's counts.
    Csv,
    /// A plot of the run's counts.
    Svg,
    /// An animation of the run.
    Gif,
}

/// What to save beside the pattern, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SaveOptions<'a> {
    /// For a PNG or a GIF.
    pub picture: PictureOptions,
    /// The run, for a table, a plot or an animation. Without one they show the pattern alone, and an
    /// animation shows [one period](History::of_one_period) of it if it repeats.
    pub history: Option<&'a History>,
    /// What the writing may use, and what stops it. It takes the place of the picture's own.
    pub budget: Budget,
}

impl SaveOptions<'_> {
    fn picture_within_budget(&self) -> PictureOptions {
        PictureOptions { budget: self.budget.clone(), ..self.picture.clone() }
    }
}

/// What a file could not keep of the pattern that was saved in it. It prints as a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// The file's format.
    pub format: Format,
    /// At least one.
    pub losses: Vec<Loss>,
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_lost = |loss: &&Loss| !matches!(loss, Loss::PlaceInGolly | Loss::MeaningInGolly);
        let lost: Vec<String> = self.losses.iter().filter(is_lost).map(Loss::to_string).collect();
        let mut sentences = Vec::new();
        if !lost.is_empty() {
            let lost = lost.join(" or ");
            sentences.push(format!("{} does not keep {lost}; .rle and .mc do", self.format));
        }
        if self.losses.contains(&Loss::PlaceInGolly) {
            let advice = "which is further than Golly can open; it can open them as .mc";
            sentences.push(format!("some cells lie beyond 2^31 from the origin, {advice}"));
        }
        if self.losses.contains(&Loss::MeaningInGolly) {
            let reason = "which inverts the cells of a B0 rule even on a finite board";
            sentences.push(format!("the file will run otherwise in Golly, {reason}"));
        }
        f.write_str(&sentences.join(". Also, "))
    }
}

impl Output {
    /// The kind that a file's extension asks for.
    pub fn of_path(path: &Path) -> Option<Self> {
        Some(match files::extension(path).as_str() {
            "png" => Self::Png,
            "csv" => Self::Csv,
            "svg" => Self::Svg,
            "gif" => Self::Gif,
            _ => match Format::of_path(path)? {
                (format, false) => Self::Pattern(format),
                (format, true) => Self::Compressed(format),
            },
        })
    }

    /// Whether it shows a run, and not one generation.
    pub fn shows_history(self) -> bool {
        matches!(self, Self::Csv | Self::Svg | Self::Gif)
    }

    /// Whether it is an image made of pixels, which [`SaveOptions::picture`] applies to.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Gif)
    }

    /// Whether writing it runs the pattern again, and so needs an [animated](History::animated)
    /// history.
    pub fn is_animation(self) -> bool {
        self == Self::Gif
    }

    /// Says before a run whether this kind could hold what becomes of `pattern`.
    ///
    /// # Errors
    /// If it can hold no pattern of that rule and board, or the budget is too small for a picture.
    pub fn check(self, pattern: &Pattern, options: &SaveOptions<'_>) -> Result<(), WriteError> {
        if self.is_picture() {
            options.picture_within_budget().check_memory()?;
        }
        let (Self::Pattern(format) | Self::Compressed(format)) = self else { return Ok(()) };

        // A writer refuses before its first byte, so an empty board is tried on no room at all.
        let mut no_room: &mut [u8] = &mut [];
        let empty = pattern.with_cells(Cells::default());
        match write_within(&empty, format, &options.budget, &mut no_room) {
            Err(WriteError::Io(_)) => Ok(()),
            outcome => outcome,
        }
    }

    /// Writes a file of this kind, and says what it could not keep.
    ///
    /// # Errors
    /// If this kind cannot hold the pattern, the budget runs out or is stopped, or
    /// the writing fails.
    pub fn write(
        self,
        pattern: &Pattern,
        options: &SaveOptions<'_>,
        mut output: impl Write,
    ) -> Result<Option<Losses>, WriteError> {
        self.write_dyn(pattern, options, &mut output)
    }

    /// Not generic, so that it is compiled once, and here.
    fn write_dyn(
        self,
        pattern: &Pattern,
        options: &SaveOptions<'_>,
        output: &mut dyn Write,
    ) -> Result<Option<Losses>, WriteError> {
        let budget = &options.budget;
        let picture = options.picture_within_budget();
        let history = || match options.history {
            Some(history) => Cow::Borrowed(history),
            None => Cow::Owned(History::animated(pattern.clone(), &RunOptions::default())),
        };
        match self {
            Self::Pattern(format) => write_within(pattern, format, budget, output)?,
            Self::Compressed(format) => write_gzip_within(pattern, format, budget, output)?,
            Self::Png => write_png(pattern, &picture, output)?,
            Self::Csv => history().write_csv(output)?,
            Self::Svg => history().write_svg(output)?,
            Self::Gif if options.history.is_none() => {
                let run = RunOptions::from(budget.clone());
                let film = Film::of_one_period(pattern, None, &picture.framing, &run)?;
                film.unwrap_or_else(|| Film::new(pattern.clone(), &run))
                    .write(None, &picture, output)?;
            }
            Self::Gif => history().write_gif_dyn(Some(pattern), &picture, output)?,
        }
        Ok(self.losses(pattern))
    }

    /// What a file of this kind would not keep of `pattern`. Pictures and tables are not judged.
    pub fn losses(self, pattern: &Pattern) -> Option<Losses> {
        let (Self::Pattern(format) | Self::Compressed(format)) = self else { return None };
        let mut losses = format.losses(pattern);

        // Golly reads the coordinates of these formats as 32-bit integers.
        let in_reach = Bounds::new(i32::MIN, i32::MIN, 1u64 << 32, 1u64 << 32);
        let is_out_of_reach =
            pattern.cells().bounds().is_some_and(|cells| !in_reach.contains(&cells));
        if is_out_of_reach && matches!(format, Format::Rle | Format::Life106) {
            losses.push(Loss::PlaceInGolly);
        }
        let keeps_rule = matches!(format, Format::Rle | Format::Macrocell);
        if keeps_rule && pattern.rule().differs_in_golly(pattern.generation.bit(0)) {
            losses.push(Loss::MeaningInGolly);
        }
        (!losses.is_empty()).then_some(Losses { format, losses })
    }
}

/// Writes the [`Output`] that `path` ends in, and says what that could not keep. An earlier file
/// is replaced whole or not at all.
///
/// # Errors
/// If the extension is none of ours, or as for [`Output::write`].
pub fn save(
    pattern: &Pattern,
    path: impl AsRef<Path>,
    options: &SaveOptions<'_>,
) -> Result<Option<Losses>, WriteError> {
    save_dyn(pattern, path.as_ref(), options)
}

/// Not generic, so that it is compiled once, and here.
fn save_dyn(
    pattern: &Pattern,
    path: &Path,
    options: &SaveOptions<'_>,
) -> Result<Option<Losses>, WriteError> {
    let output = Output::of_path(path).ok_or(WriteError::UnknownExtension)?;
    replace_file(path, |file| output.write(pattern, options, file))
}
