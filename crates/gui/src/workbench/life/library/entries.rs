//! What the library holds: the built-in patterns, the user's stamps, and the files of their folders.

use std::io;
use std::path::{Path, PathBuf};

use plansza_automata::{CLASSICS, Classic, Format, Rule};
use plansza_host::{Budget, files};
use plansza_live::{Drawing, Failure, Reading};

#[derive(Clone)]
pub enum Origin {
    BuiltIn(&'static Classic),
    File(PathBuf),
}

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub origin: Origin,
    /// The folder of the library that it lies under. A built-in one has none.
    pub shelf: Option<usize>,
    /// What a search looks through, in lower case.
    words: String,
}

impl Entry {
    /// From the simplest to the largest.
    pub fn built_in() -> Vec<Self> {
        let mut classics: Vec<&Classic> = CLASSICS.iter().collect();
        classics.sort_by_cached_key(|classic| classic.pattern().population());
        let entry = |classic: &'static Classic| Self {
            name: classic.name.to_owned(),
            origin: Origin::BuiltIn(classic),
            shelf: None,
            words: format!("{} {} {}", classic.name, classic.summary, classic.discoverer)
                .to_lowercase(),
        };
        classics.into_iter().map(entry).collect()
    }

    /// The pattern files in a folder and below it, in the order of their paths.
    pub fn in_folder(folder: &Path, shelf: usize) -> io::Result<Vec<Self>> {
        let entry = |path: PathBuf| {
            Format::of_path(&path).filter(|_| files::extension(&path) != "txt")?;
            let name = path.file_stem()?.to_string_lossy().into_owned();
            let words = path.strip_prefix(folder).ok()?.to_string_lossy().to_lowercase();
            Some(Self { name, origin: Origin::File(path), shelf: Some(shelf), words })
        };
        Ok(files::list_all_below(folder)?.into_iter().filter_map(entry).collect())
    }

    /// Whether it has each of the `wanted` words, which are in lower case.
    pub fn matches(&self, wanted: &str) -> bool {
        wanted.split_whitespace().all(|word| self.words.contains(word))
    }

    pub fn read(&self, budget: &Budget) -> Result<Drawing, Failure> {
        match &self.origin {
            Origin::BuiltIn(classic) => Ok(classic.pattern().into()),
            // A pipe or a device would never end.
            Origin::File(path) if !files::info(path).is_some_and(|found| found.is_file) => {
                Err(Failure::new("it is no longer there, or is no ordinary file"))
            }
            Origin::File(path) => {
                let reading = Reading::from(Rule::life()).of_file(path);
                Ok(Drawing::read(files::open(path)?, &reading, budget)?.drawing)
            }
        }
    }
}
