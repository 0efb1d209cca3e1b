//! Zip archives, such as those of Golly's collection.
//!
//! An archive is read in memory. Nothing in it is written to disk, and nothing is run.

use std::io::{self, Read};

use flate2::bufread::DeflateDecoder;
use plansza_host::files::LARGEST_FILE;
use plansza_host::{decode, printable};
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::draft::RuleFinder;
use super::kind::Signature;
use super::{Format, Loaded, ReadError, ReadOptions, ReadWarning};
use crate::RuleFolders;
use crate::rule::RuleText;

const MOST_ENTRIES: u64 = 1 << 16;
/// So much of an entry tells whether it is a pattern, if its name does not.
const PREVIEW_BYTES: u64 = 4096;

/// A circuit file is not opened here, but is too likely to be what the user wants to be passed over.
const PATTERNS: [&str; 7] = ["rle", "mc", "cells", "lif", "life", "mcl", "wire"];
const IMAGES: [&str; 2] = ["png", "gif"];
const SCRIPTS: [&str; 3] = ["lua", "py", "pl"];
/// What else comes with Golly's patterns: rules, pages and other archives.
const COMPANIONS: [&str; 9] =
    ["rule", "table", "tree", "colors", "icons", "htm", "html", "md", "zip"];

type Archive<'a> = ZipSliceArchive<&'a [u8]>;

/// A file in an archive.
struct Entry {
    name: String,
    method: CompressionMethod,
    /// The bytes that it claims to unpack to.
    size: u64,
    place: ZipArchiveEntryWayfinder,
}

fn damaged(cause: rawzip::Error) -> ReadError {
    let message = format!("the zip archive is damaged or cut short ({cause})");
    io::Error::new(io::ErrorKind::InvalidData, message).into()
}

impl Entry {
    fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or("")
    }

    fn has_extension(&self, extensions: &[&str]) -> bool {
        let name = self.file_name().to_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        plain.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
    }

    fn open<'a>(&self, archive: &'a Archive<'a>) -> Result<Box<dyn Read + 'a>, ReadError> {
        let entry = archive.get_entry(self.place).map_err(damaged)?;
        let unpacked: Box<dyn Read> = match self.method {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            _ => {
                return Err(ReadError::Unsupported(
                    "zip archives packed otherwise than by deflate",
                ));
            }
        };
        // One byte more than it claims is enough for the check to fail.
        Ok(Box::new(entry.verifying_reader(unpacked.take(self.size.saturating_add(1)))))
    }

    /// Whether it is a pattern in text, by its name or else by its start.
    fn is_pattern(&self, archive: &Archive<'_>) -> bool {
        if self.has_extension(&PATTERNS) {
            return true;
        } else if [&IMAGES[..], &SCRIPTS, &COMPANIONS].iter().any(|other| self.has_extension(other))
        {
            return false;
        }
        let mut start = Vec::new();
        let preview = self
            .open(archive)
            .and_then(|entry| Ok(entry.take(PREVIEW_BYTES).read_to_end(&mut start)?));
        preview.is_ok()
            && Signature::of(&start).is_none()
            && Format::of_text(&decode(start)).is_some()
    }
}

/// The files, without the folders and without what macOS adds.
fn entries(archive: &Archive<'_>) -> Result<Vec<Entry>, ReadError> {
    let too_many = || ReadError::Limit("65,536 files in a zip archive");
    if archive.entries_hint() > MOST_ENTRIES {
        return Err(too_many());
    }
    let mut entries = Vec::new();
    for (count, record) in (1..).zip(archive.entries()) {
        let record = record.map_err(damaged)?;
        if count > MOST_ENTRIES {
            return Err(too_many());
        }
        let entry = Entry {
            name: printable(&decode(record.file_path().as_ref().to_vec())).replace('\\', "/"),
            method: record.compression_method(),
            size: record.uncompressed_size_hint(),
            place: record.wayfinder(),
        };
        let is_hidden = entry.name.starts_with("__MACOSX/") || entry.file_name().starts_with('.');
        if !entry.file_name().is_empty() && !is_hidden {
            entries.push(entry);
        }
    }
    Ok(entries)
}

/// The entry that the options name, or else the only pattern.
fn choose<'a>(
    entries: &'a [Entry],
    archive: &Archive<'_>,
    options: &ReadOptions,
) -> Result<&'a Entry, ReadError> {
    let names = |some: &[&Entry]| some.iter().map(|entry| entry.name.clone()).collect();
    let all: Vec<&Entry> = entries.iter().collect();
    let those = |test: &dyn Fn(&Entry) -> bool| -> Vec<&Entry> {
        entries.iter().filter(|entry| !options.budget.is_stopped() && test(entry)).collect()
    };

    // Each way of looking is tried only if the one before has found nothing.
    let mut found;
    if let Some(wanted) = &options.entry {
        found = those(&|entry| entry.name == *wanted);
        if found.is_empty() {
            found = those(&|entry| entry.file_name().eq_ignore_ascii_case(wanted));
        }
    } else if entries
        .iter()
        .any(|entry| ["[Content_Types].xml", "mimetype"].contains(&&*entry.name))
    {
        return Err(ReadError::Unsupported(
            "office files, as opposed to the CSV that they export,",
        ));
    } else {
        found = those(&|entry| entry.is_pattern(archive));
        if found.is_empty() {
            found = those(&|entry| entry.has_extension(&IMAGES));
        }
    }
    options.budget.check().or(Err(ReadError::Stopped))?;
    match found[..] {
        [] => Err(ReadError::NoPattern { wanted: options.entry.clone(), files: names(&all) }),
        [only] => Ok(only),
        _ => Err(ReadError::SeveralPatterns(names(&found))),
    }
}

/// Has `read_file` read the pattern in the archive.
pub fn read(
    bytes: &[u8],
    options: &ReadOptions,
    read_file: impl FnOnce(&mut dyn Read, RuleFinder<'_>) -> Result<Loaded, ReadError>,
) -> Result<Loaded, ReadError> {
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let entries = entries(&archive)?;
    let chosen = choose(&entries, &archive, options)?;
    if chosen.size > LARGEST_FILE {
        return Err(ReadError::TooLong);
    }
    let find_rule = |file: &str| {
        let entry = entries.iter().find(|entry| entry.file_name() == file)?;
        let mut bytes = Vec::new();
        let content = entry.open(&archive).ok().filter(|_| entry.size <= RuleFolders::LARGEST_FILE);
        content?.read_to_end(&mut bytes).ok()?;
        Some(RuleText { file: entry.name.clone(), text: decode(bytes) })
    };
    let mut loaded = read_file(&mut chosen.open(&archive)?, Box::new(find_rule)).map_err(
        |error| match error {
            ReadError::At { place, problem } => {
                ReadError::InArchive { entry: chosen.name.clone(), place: Box::new(place), problem }
            }
            ReadError::Io(cause) => {
                let message = format!(
                    "{} in the archive is damaged, or has a password ({cause})",
                    chosen.name
                );
                io::Error::new(cause.kind(), message).into()
            }
            other => other,
        },
    )?;
    loaded.entry = Some(chosen.name.clone());
    if let Some(script) = entries.iter().find(|entry| entry.has_extension(&SCRIPTS)) {
        loaded.warnings.push(ReadWarning::ScriptNotRun(script.name.clone()));
    }
    Ok(loaded)
}
