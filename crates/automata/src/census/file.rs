//! A census as JSON, which is also the file that a search is resumed from.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use plansza_host::files::{self, LockedFile};
use plansza_host::{decode, printable, replace_file};
use serde::{Deserialize, Serialize, Serializer};

use super::{Census, CensusError, CensusRow, Count, Lifespan, SAMPLES, Soups};
use crate::{Rule, Symmetry};

const FORMAT: &str = "plansza census";
const VERSION: u64 = 1;
/// A census of 10^12 soups would take a tenth of this.
const LARGEST_FILE: u64 = 1 << 30;

/// What is read first, since a later version may differ in all the rest.
#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Keys<Row> {
    format: String,
    version: u64,
    rule: Rule,
    symmetry: Symmetry,
    seed: String,
    ranges: Vec<RangeKeys>,
    soups: u64,
    objects: u64,
    seconds: f64,
    census: Vec<Row>,
    longest_lived: Vec<Lifespan>,
}

#[derive(Serialize, Deserialize)]
struct RangeKeys {
    from: u64,
    soups: u64,
}

#[derive(Deserialize)]
struct RowKeys {
    apgcode: String,
    count: u64,
    soups: Vec<u64>,
}

/// As the line of `plansza life census --json`.
impl Serialize for Census {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let range =
            |range: &Range<u64>| RangeKeys { from: range.start, soups: range.end - range.start };
        let keys: Keys<CensusRow<'_>> = Keys {
            format: FORMAT.to_owned(),
            version: VERSION,
            rule: self.soups.rule,
            symmetry: self.soups.symmetry,
            seed: self.soups.seed.clone(),
            ranges: self.searched().iter().map(range).collect(),
            soups: self.soup_count(),
            objects: self.object_count(),
            seconds: self.time.as_millis() as f64 / 1000.0,
            census: self.rows(),
            longest_lived: self.longest_lived.clone(),
        };
        keys.serialize(serializer)
    }
}

fn damaged(cause: impl ToString) -> CensusError {
    CensusError::Damaged(printable(&cause.to_string()))
}

impl Census {
    /// Reads what [`CensusFormat::Json`](crate::CensusFormat::Json) has written.
    ///
    /// # Errors
    /// If the text is no census, is of a newer version, or does not add up.
    pub fn from_json(text: &str) -> Result<Self, CensusError> {
        let heading: Heading = serde_json::from_str(text).map_err(damaged)?;
        if heading.format != FORMAT {
            return Err(damaged(format_args!("its format is not \"{FORMAT}\"")));
        } else if heading.version > VERSION {
            return Err(CensusError::NewerVersion(heading.version));
        }
        let keys: Keys<RowKeys> = serde_json::from_str(text).map_err(damaged)?;
        let mut census =
            Self::new(Soups { seed: keys.seed, symmetry: keys.symmetry, rule: keys.rule })?;
        census.time = Duration::try_from_secs_f64(keys.seconds).map_err(damaged)?;
        for RangeKeys { from, soups } in keys.ranges {
            census.searched.insert(from..from.saturating_add(soups));
        }

        let is_searched =
            |&soup: &u64| census.searched.overlap(&(soup..soup.saturating_add(1))).is_some();
        for RowKeys { apgcode, count, soups } in keys.census {
            let is_code = apgcode.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let has_samples = (1..=SAMPLES).contains(&soups.len()) && soups.iter().all(is_searched);
            if !is_code || !has_samples || census.counts.contains_key(&apgcode) {
                return Err(damaged(format_args!(
                    "the row of {apgcode:.40} is not one that a search gives"
                )));
            }
            census.counts.insert(apgcode, Count { count, soups });
        }
        if !keys.longest_lived.iter().all(|lifespan| is_searched(&lifespan.soup)) {
            return Err(damaged("one of its longest-lived soups is outside its ranges"));
        }
        keys.longest_lived.into_iter().for_each(|lifespan| census.add_lifespan(lifespan));

        if census.soup_count() != keys.soups {
            return Err(damaged("its ranges do not add up to its `soups`"));
        } else if census.object_count() != keys.objects {
            return Err(damaged("its counts do not add up to its `objects`"));
        }
        Ok(census)
    }

    /// Reads the file of a census.
    ///
    /// # Errors
    /// If it cannot be read, or as for [`from_json`](Self::from_json).
    pub fn load(path: &Path) -> Result<Self, CensusError> {
        if files::info(path).is_some_and(|info| info.bytes > LARGEST_FILE) {
            return Err(damaged("it is over the limit of 1 GiB"));
        }
        Self::from_json(&decode(files::read(path)?))
    }

    pub(super) fn write_json(&self, output: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *output, self)?;
        writeln!(output)
    }
}

/// The file that a search goes on from and saves to. No other search can open it until this is dropped.
#[derive(Debug)]
pub struct CensusFile {
    path: PathBuf,
    /// Each save puts a new file in the place of the old one, so the lock is on another beside it.
    lock_path: PathBuf,
    _lock: LockedFile,
}

impl CensusFile {
    /// Claims the file at `path`, which need not be there yet.
    ///
    /// # Errors
    /// If it could not be written, or another search has it.
    pub fn open(path: &Path) -> Result<Self, CensusError> {
        files::check_writable(path)?;
        let real = files::real_path(path).unwrap_or_else(|| path.to_owned());
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let lock_path = real.with_file_name(format!(".{name}.lock"));
        let lock = LockedFile::open(&lock_path)?.ok_or(CensusError::InUse)?;
        Ok(Self { path: path.to_owned(), lock_path, _lock: lock })
    }

    /// The census that the file holds, or a new one if it is empty or not there.
    ///
    /// # Errors
    /// If it holds anything but a census of these `soups`.
    pub fn resume(&self, soups: Soups) -> Result<Census, CensusError> {
        let mut census = Census::new(soups)?;
        if files::info(&self.path).is_some_and(|info| info.bytes > 0) {
            census.merge(&Census::load(&self.path)?)?;
        }
        Ok(census)
    }

    /// Replaces the file, whole or not at all.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn save(&self, census: &Census) -> io::Result<()> {
        replace_file(&self.path, |file| census.write_json(file))
    }
}

impl Drop for CensusFile {
    fn drop(&mut self) {
        // One that stays does no harm: it is the lock on it that counts.
        let _ = files::remove(&self.lock_path);
    }
}
