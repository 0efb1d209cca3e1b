//! Endgame tables on disk.
//!
//! Each layer is one file, such as `kalah-6-standard-18.table`: a header of text that names the
//! version, the layer and the CRC-32 of its values, then the values. A file gets its name only
//! when it is whole, and is believed only if its header is exactly the one that its content
//! calls for. So nothing needs a lock or a sync: the worst that can happen is a rebuild.
//!
//! A file is read into memory and not mapped, so nothing that is done to it later reaches a search.
//! Only the folder of [`EngineOptions::shared_tables`] is mapped, and has locks.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use plansza_host::files::{self, FileInfo, LockedFile};
use plansza_host::{Budget, Slab, format_size};

use super::{Endgames, LayerId};
use crate::allowance::{Aborted, Allowance};

use crate::{Capture, EngineOptions, Limits, Position};

/// The version of the files, to be raised whenever the layout of a layer changes.
const VERSION: u32 = 1;
/// The bytes before the values.
const HEADER: usize = 128;
/// The bytes that are read between two looks at the allowance.
const CHUNK: usize = 1 << 18;
/// How the name of a file that is still being written starts, in this version or an earlier one.
const UNFINISHED: [&str; 2] = [files::UNFINISHED, ".kalah-unfinished-"];

/// How the name of a book of proofs ends.
const BOOK: &str = ".proven";

/// A folder that keeps endgame tables and costly proofs between runs. Deleting it loses nothing but time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cache {
    folder: PathBuf,
}

/// The files of one table in a [`Cache`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CachedTable {
    /// The pits in a row.
    pub pits: usize,
    /// The capture rule.
    pub capture: Capture,
    /// The most seeds up to which every file is present and sound; none if the first is not.
    pub seeds: Option<u32>,
    /// The size of the files.
    pub bytes: u64,
    /// How many of them are damaged or of another version, and will be rebuilt when needed.
    pub damaged: usize,
}

/// All that a [`Cache`] holds. With the `serde` feature it serialises as the line of
/// `plansza kalah tables --json`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CacheListing {
    /// The folder, as it is shown to a person.
    pub folder: String,
    /// The bytes up to which searches fill it: [`Cache::LIMIT`].
    pub limit: u64,
    /// Its tables.
    pub tables: Vec<CachedTable>,
}

/// Why a table was not built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// No table can have that shape.
    #[error("a table has 1 to 16 pits a side, at most 127 seeds and at most 1 TiB")]
    Impossible,
    /// It would pass the memory cap.
    #[error("that table needs {}, above the memory cap of {}", format_size(*needed), format_size(*cap))]
    TooLarge {
        /// The bytes that it needs.
        needed: u64,
        /// The bytes allowed.
        cap: u64,
    },
    /// A limit was reached, or the system had no more memory. The smaller layers are kept.
    #[error("building stopped at the positions with {0} seeds; those with fewer are kept")]
    Stopped(u32),
    /// The cache could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Cache {
    /// The size up to which searches fill a cache by themselves. One table gets a third of it.
    pub const LIMIT: u64 = 512 << 20;

    /// The cache in `folder`, which is made when it is first written.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// The folder that `PLANSZA_CACHE` names, or else ours in the system's cache folder.
    pub fn default_folder() -> Option<PathBuf> {
        files::cache_folder()
    }

    /// The folder, its limit and its tables. Every file is checked, which for gigabytes takes a
    /// while, so the budget can stop that and hears of its progress.
    ///
    /// # Errors
    /// If the folder exists but cannot be read, or the budget is stopped.
    pub fn listing(&self, budget: &Budget) -> io::Result<CacheListing> {
        let folder = self.folder.display().to_string();
        Ok(CacheListing { folder, limit: Self::LIMIT, tables: self.checked_tables(budget)? })
    }

    /// Lists the tables, checking every file.
    ///
    /// # Errors
    /// If the folder exists but cannot be read.
    pub fn tables(&self) -> io::Result<Vec<CachedTable>> {
        self.checked_tables(&Budget::default())
    }

    fn checked_tables(&self, budget: &Budget) -> io::Result<Vec<CachedTable>> {
        let limits = Limits::from(budget.clone());
        let allowance = Allowance::new(&limits);
        let mut files = self.files()?;
        files.sort_by_key(|file| file.layer.map(|id| id.seeds));
        let all_bytes: u64 = files.iter().map(|file| file.info.bytes).sum();
        let mut checked_bytes = 0;
        let mut tables = BTreeMap::new();
        for file in files {
            let share = checked_bytes as f64 / all_bytes.max(1) as f64;
            budget.report(Some(share), format_args!("checking {}", file.info.path.display()));
            checked_bytes += file.info.bytes;
            let Some(id @ LayerId { pits, capture, seeds }) = file.layer else { continue };
            let is_sound = self.is_sound(id, &allowance);
            // A check that was stopped says nothing about its file.
            budget.check().map_err(io::Error::other)?;

            // A table reaches as far as its layers are sound without a gap.
            let empty = CachedTable { pits, capture, seeds: None, bytes: 0, damaged: 0 };
            let table = tables.entry((pits, capture as u8)).or_insert(empty);
            table.bytes += file.info.bytes;
            if !is_sound {
                table.damaged += 1;
            } else if table.seeds == seeds.checked_sub(1) {
                table.seeds = Some(seeds);
            }
        }
        Ok(tables.into_values().collect())
    }

    /// Deletes every table and proof, and nothing else in the folder. Gives the bytes freed.
    ///
    /// # Errors
    /// If a file cannot be deleted.
    pub fn clear(&self) -> io::Result<u64> {
        let delete = |file: CacheFile| match files::remove(&file.info.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(0),
            outcome => outcome.map(|()| file.info.bytes),
        };
        self.files()?.into_iter().map(delete).sum()
    }

    /// Builds and stores the table of all positions with up to `seeds` in play, whatever
    /// [`Self::LIMIT`] says. `progress` gets the bytes done and the bytes in all, and the
    /// budget of `limits` hears of them too.
    ///
    /// # Errors
    /// If the table does not fit `options.memory`, a limit is reached, or it cannot be written.
    pub fn build(
        &self,
        pits: usize,
        capture: Capture,
        seeds: u32,
        options: &EngineOptions,
        limits: &Limits,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<(), BuildError> {
        Position::start(pits, 1).or(Err(BuildError::Impossible))?;
        let mut table = Endgames::new(pits, capture);
        let allowance = Allowance::new(limits);
        let options = options.within(limits);
        let peak = table.peak_bytes(seeds.saturating_add(1), options.threads);
        let needed = peak.ok_or(BuildError::Impossible)?;
        if needed > options.memory {
            return Err(BuildError::TooLarge { needed, cap: options.memory });
        }
        for id in (0..=seeds).map(|seeds| LayerId { pits, capture, seeds }) {
            let stopped = BuildError::Stopped(id.seeds);
            table.grow(options.threads, None, &allowance).or(Err(stopped))?;
            if !self.is_sound(id, &allowance) {
                self.store(id, &table.layers[id.seeds as usize].values)?;
            }
            let whole = table.bytes_at(seeds + 1);
            progress(table.bytes(), whole);
            let share = table.bytes() as f64 / whole as f64;
            limits.report(Some(share), format_args!("positions with up to {} seeds", id.seeds));
        }
        Ok(())
    }

    /// The file for the proofs of one width and capture rule.
    pub(crate) fn book_file(&self, pits: usize, capture: Capture) -> PathBuf {
        self.folder.join(format!("kalah-{pits}-{capture}{BOOK}"))
    }

    /// Reads a layer, if its file is there and sound.
    pub(super) fn load(&self, id: LayerId, allowance: &Allowance<'_>) -> Option<Slab<u8>> {
        let mut file = self.open(id)?;
        let mut values = Slab::zeroed(id.bytes().try_into().ok()?).ok()?;
        for chunk in values.chunks_mut(CHUNK) {
            file.read(chunk, allowance)?;
        }
        file.matches_its_header().then_some(values)
    }

    /// Maps a layer's file. If there is none, one process gets to `build` it while the others wait.
    /// In a folder that cannot be written, each has a layer of its own.
    pub(super) fn share(
        &self,
        id: LayerId,
        allowance: &Allowance<'_>,
        build: impl FnOnce() -> Result<Slab<u8>, Aborted>,
    ) -> Result<Slab<u8>, Aborted> {
        const RETRY: Duration = Duration::from_millis(20);
        let path = self.folder.join(file_name(id));
        let lock = || {
            files::create_folder(&self.folder)
                .and_then(|()| LockedFile::open(&path.with_extension("lock")))
        };
        let map = || self.is_sound(id, allowance).then(|| Slab::mapped(&path, HEADER).ok())?;
        loop {
            // The lock is tried first, so that whoever has it knows that nobody has just finished.
            let claim = lock();
            if let Some(values) = map() {
                return Ok(values);
            } else if !matches!(claim, Ok(None)) {
                let own = build()?;
                return Ok(self.store(id, &own).ok().and_then(|()| map()).unwrap_or(own));
            }
            allowance.check(0)?;
            plansza_host::pause(RETRY);
        }
    }

    /// Whether a layer's file is there and sound. This takes next to no memory.
    fn is_sound(&self, id: LayerId, allowance: &Allowance<'_>) -> bool {
        let Some(mut file) = self.open(id) else { return false };
        let mut chunk = vec![0; CHUNK];
        let starts = (0..id.bytes()).step_by(CHUNK);
        let mut lengths = starts.map(|start| (id.bytes() - start).min(CHUNK as u64) as usize);
        lengths.all(|length| file.read(&mut chunk[..length], allowance).is_some())
            && file.matches_its_header()
    }

    /// Opens a layer's file, if it has the right length.
    fn open(&self, id: LayerId) -> Option<LayerReader<impl Read + use<>>> {
        let path = self.folder.join(file_name(id));
        if files::info(&path)?.bytes.checked_sub(HEADER as u64)? != id.bytes() {
            return None;
        }
        let mut file = files::open(&path).ok()?;
        let mut header = [0; HEADER];
        file.read_exact(&mut header).ok()?;
        Some(LayerReader { id, file, header, checksum: crc32fast::Hasher::new() })
    }

    /// Whether a search stores a table of this size by itself.
    pub(super) fn keeps_unasked(table_bytes: u64) -> bool {
        table_bytes <= Self::LIMIT / 3
    }

    /// Stores a layer if there is room. A failure only costs time later.
    pub(super) fn store_if_room(&self, id: LayerId, values: &[u8]) {
        let mut used = 0;
        let mut replaces_damaged = false;
        for file in self.files().unwrap_or_default() {
            if file.is_abandoned() {
                let _ = files::remove(&file.info.path);
            } else if file.layer == Some(id) {
                replaces_damaged = true;
            } else {
                used += file.info.bytes;
            }
        }
        if replaces_damaged || used + id.bytes() <= Self::LIMIT {
            let _ = self.store(id, values);
        }
    }

    fn store(&self, id: LayerId, values: &[u8]) -> io::Result<()> {
        files::create_folder(&self.folder)?;
        let header = header(id, crc32fast::hash(values));
        let path = self.folder.join(file_name(id));
        files::replace_unsynced(&path, &[header.as_bytes(), values])
    }

    /// The files of the folder that are ours.
    fn files(&self) -> io::Result<Vec<CacheFile>> {
        match files::list(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            listed => Ok(listed?.into_iter().filter_map(CacheFile::recognise).collect()),
        }
    }
}

/// A layer's file, whose values are being read.
struct LayerReader<R> {
    id: LayerId,
    file: R,
    header: [u8; HEADER],
    /// Of the values so far.
    checksum: crc32fast::Hasher,
}

impl<R: Read> LayerReader<R> {
    /// Fills `chunk` with the next values, unless the file or the allowance ends.
    fn read(&mut self, chunk: &mut [u8], allowance: &Allowance<'_>) -> Option<()> {
        allowance.check(0).ok()?;
        self.file.read_exact(chunk).ok()?;
        self.checksum.update(chunk);
        Some(())
    }

    fn matches_its_header(self) -> bool {
        self.header == header(self.id, self.checksum.finalize()).as_bytes()
    }
}

struct CacheFile {
    info: FileInfo,
    /// None for a book, and for a file that is still being written.
    layer: Option<LayerId>,
    is_unfinished: bool,
}

impl CacheFile {
    fn recognise(info: FileInfo) -> Option<Self> {
        let name = info.path.file_name()?.to_str()?;
        let layer = layer_named(name);
        let is_unfinished = UNFINISHED.iter().any(|start| name.starts_with(start));
        let is_book = name.starts_with("kalah-") && name.ends_with(BOOK);
        let is_ours = layer.is_some() || is_book || is_unfinished;
        (is_ours && info.is_file).then_some(Self { info, layer, is_unfinished })
    }

    /// Whether its writer was killed.
    fn is_abandoned(&self) -> bool {
        const LONGEST_WRITE: Duration = Duration::from_secs(600);
        self.is_unfinished && self.info.age.is_some_and(|age| age > LONGEST_WRITE)
    }
}

fn file_name(LayerId { pits, capture, seeds }: LayerId) -> String {
    format!("kalah-{pits}-{capture}-{seeds}.table")
}

fn layer_named(name: &str) -> Option<LayerId> {
    let mut parts = name.strip_prefix("kalah-")?.strip_suffix(".table")?.split('-');
    let id = LayerId {
        pits: parts.next()?.parse().ok().filter(|&pits| pits <= Position::MAX_PITS)?,
        capture: parts.next()?.parse().ok()?,
        seeds: parts.next()?.parse().ok()?,
    };
    (file_name(id) == name).then_some(id)
}

fn header(LayerId { pits, capture, seeds }: LayerId, checksum: u32) -> String {
    let text = format!(
        "kalah-table {VERSION}\npits {pits}\ncapture {capture}\nseeds {seeds}\ncrc32 {checksum:08x}"
    );
    format!("{text:0$}\n", HEADER - 1)
}
