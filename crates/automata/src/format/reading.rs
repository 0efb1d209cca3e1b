//! From bytes to the reader that suits them.

use std::io::Read;

use plansza_host::NotText;
use plansza_host::files::LARGEST_FILE;

use super::draft::{Draft, RuleFinder};
use super::image::Bitmap;
use super::kind::{self, Signature};
use super::lines::Lines;
use super::post::Post;
use super::resemblance::is_header;
use super::symbols::Symbols;
use super::{
    Format, Loaded, Problem, ReadError, ReadOptions, apgcode, archive, dblife, framed, grid, image,
    life_1, macrocell, mcell, rle,
};
use crate::rule::RuleText;

pub fn format_of(text: &str) -> Option<Format> {
    let of_pattern = |text: &str| kind::declared(text).or_else(|| grid::format_of(text));
    kind::declared(text).or_else(|| match Post::find(text) {
        Some(post) => of_pattern(&post.pattern_text()),
        None => grid::format_of(text),
    })
}

/// Not generic, so that it is compiled once, and here.
pub fn read(input: &mut dyn Read, options: &ReadOptions) -> Result<Loaded, ReadError> {
    let start = start_of(input)?;
    let mut input = start.as_slice().chain(input);
    if Signature::of(&start) != Some(Signature::Zip) {
        return read_file(&mut input, Draft::new(options));
    }
    let bytes = whole(&mut input, &Draft::new(options))?;
    archive::read(&bytes, options, |entry, find_rule| {
        let mut draft = Draft::new(options);
        draft.brought_rules.push(find_rule);
        read_file(entry, draft)
    })
}

fn start_of(input: &mut dyn Read) -> Result<Vec<u8>, ReadError> {
    let mut start = Vec::new();
    input.take(Signature::LENGTH).read_to_end(&mut start)?;
    Ok(start)
}

/// All of an archive or an image, which may take a quarter of the memory.
fn whole(input: &mut dyn Read, draft: &Draft<'_>) -> Result<Vec<u8>, ReadError> {
    let most = LARGEST_FILE.min(draft.memory / 4);
    let mut bytes = Vec::new();
    if input.take(most).read_to_end(&mut bytes)? as u64 == most && input.read(&mut [0])? > 0 {
        return Err(if most < LARGEST_FILE {
            ReadError::OutOfMemory(draft.memory)
        } else {
            ReadError::TooLong
        });
    }
    Ok(bytes)
}

/// Reads one file, which is no archive.
fn read_file(input: &mut dyn Read, mut draft: Draft<'_>) -> Result<Loaded, ReadError> {
    let options = draft.options;
    let start = start_of(input)?;
    let mut input = start.as_slice().chain(input);
    let decode = match Signature::of(&start) {
        None | Some(Signature::Gzip) => {
            let budget = options.budget.clone().with_memory(options.memory);
            let format = read_text(&mut Lines::open(input, budget)?, &mut draft)?;
            return draft.finish(format);
        }
        Some(Signature::Png) => Bitmap::of_png,
        Some(Signature::Gif) => Bitmap::of_gif,
        Some(Signature::Zip) => return Err(ReadError::Unsupported("archives within archives")),
        Some(Signature::Unsupported(kind)) => return Err(ReadError::Unsupported(kind)),
    };
    let bitmap = decode(&whole(&mut input, &draft)?, &draft)?;
    image::read(bitmap, &mut draft)?;
    draft.finish(Format::Image)
}

fn read_text(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<Format, ReadError> {
    let text = source.preview();
    if let Some(find_rule) = rule_in_pattern(text) {
        draft.brought_rules.insert(0, find_rule);
    }
    let is_drawn = draft.options.symbols.as_ref().is_some_and(|symbols| is_drawn_in(symbols, text));
    let mut format = kind::declared(text).filter(|_| !is_drawn);
    if format.is_none() {
        // Neither of these is a post, whatever lines of it may look like cells.
        if let Err(cause) = NotText::check(text) {
            return Err(refusal(Problem::NotText(cause), source)?);
        } else if text.contains("golly()")
            || text.contains("import golly")
            || text.contains("from glife")
        {
            return Err(refusal(Problem::Unsupported("Golly scripts"), source)?);
        }
    }

    let post = if format.is_none() && !is_drawn { Post::find(text) } else { None };
    if let Some(post) = &post {
        post.keep_prose_above(draft);
        source.replace_preview(post.pattern_text());
        format = kind::declared(source.preview());
    }
    draft.has_rows =
        !matches!(format, Some(Format::Rle | Format::Macrocell | Format::MCell | Format::Apgcode));
    match format {
        Some(Format::Rle) => rle::read(source, draft)?,
        Some(Format::Macrocell) => macrocell::read(source, draft)?,
        Some(Format::Framed) => framed::read(source, draft)?,
        Some(Format::Life105 | Format::Life106) => life_1::read(source, draft)?,
        Some(Format::MCell) => mcell::read(source, draft)?,
        Some(Format::Apgcode) => apgcode::read(source, draft)?,
        Some(Format::DbLife) => dblife::read(source, draft)?,
        _ => format = grid::read(source, draft)?,
    }
    let Some(format) = format else { return Err(refusal(Problem::NotAPattern, source)?) };
    if let Some(post) = &post {
        post.keep_prose_below(draft);
    }
    Ok(format)
}

/// RLE may have the file of its rule below it, from `@RULE` and its name on. Once we have saved
/// the pattern, that file is among its comments.
fn rule_in_pattern(text: &str) -> Option<RuleFinder<'static>> {
    let is_heading = |line: &&str| line.trim_start_matches("#C ").starts_with("@RULE ");
    let heading = text.contains("@RULE ").then(|| text.lines().find(is_heading))??;
    let file = format!("{}.rule", heading.trim_start_matches("#C ").split_whitespace().nth(1)?);

    // The lines keep their numbers.
    let mark = if heading.starts_with('#') { "#C " } else { "" };
    let above = text.lines().take_while(|line| !is_heading(line)).count();
    let lines = text.lines().skip(above).map_while(|line| line.strip_prefix(mark));
    let text = "\n".repeat(above) + &lines.collect::<Vec<_>>().join("\n");
    Some(Box::new(move |wanted| {
        (wanted == file).then(|| RuleText { file: "the rule in it".into(), text: text.clone() })
    }))
}

/// Whether `text` starts with a row of these `symbols`, though it may look like RLE or a post.
fn is_drawn_in(symbols: &Symbols, text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("");
    !is_header(first) && first.chars().all(|letter| symbols.has(letter))
}

/// The error for a whole text. It shows the first line that has words and is not a comment.
fn refusal(problem: Problem, source: &mut Lines<'_>) -> Result<ReadError, ReadError> {
    let is_shown =
        |line: &str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//");
    let has_words = |line: &str| is_shown(line) && line.contains(char::is_alphabetic);
    let first =
        |test: &dyn Fn(&str) -> bool| source.preview().lines().position(|line| test(line.trim()));
    let index = first(&has_words).or(first(&is_shown)).unwrap_or(0);
    while source.number() <= index && source.advance()? {}
    Ok(source.error(source.line(), problem))
}
