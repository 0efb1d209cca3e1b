//! A folder with one engine for each student: a file, or a folder of their own.

use std::io;
use std::path::{Path, PathBuf};

use plansza_host::{files, printable};

use crate::{EngineCommand, Protocol};

/// As many as a tournament takes.
const MOST_SUBMISSIONS: usize = 1000;
/// What starts a file, by its ending. Any other has to be a program itself.
const INTERPRETERS: [(&str, &[&str]); 8] = [
    ("py", &[if cfg!(windows) { "python" } else { "python3" }]),
    ("jar", &["java", "-jar"]),
    ("java", &["java"]),
    ("js", &["node"]),
    ("mjs", &["node"]),
    ("rb", &["ruby"]),
    ("pl", &["perl"]),
    ("sh", &["sh"]),
];
/// In a folder with several files that could be started, the first of these names is.
const MAIN_NAMES: [&str; 6] = ["run", "start", "main", "agent", "client", "engine"];

/// How the engines of a folder are started.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SubmissionOptions {
    /// What they speak.
    pub protocol: Protocol,
    /// The command for each, in which `{}` stands for its file or folder. By default it follows
    /// from the file's ending.
    pub run: Option<EngineCommand>,
}

/// One student's engine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Submission {
    /// The name of its file or folder.
    pub name: String,
    /// What starts it, or why nothing does.
    pub command: Result<EngineCommand, String>,
}

/// Everything in `folder` but hidden files, in the order of their names.
///
/// # Errors
/// If the folder cannot be read, or holds over 1,000.
pub fn submissions(folder: &Path, options: &SubmissionOptions) -> io::Result<Vec<Submission>> {
    let paths = visible(folder)?;
    if paths.len() > MOST_SUBMISSIONS {
        return Err(io::Error::other("it is past the limit of 1,000 submissions"));
    }

    // A file's ending is no part of the name, unless only that tells it from another.
    let stem = |path: &Path| {
        if is_folder(path) { path.file_name() } else { path.file_stem() }.map(ToOwned::to_owned)
    };
    let stems: Vec<_> = paths.iter().map(|path| stem(path)).collect();
    let submission = |(path, stem): (&PathBuf, &Option<std::ffi::OsString>)| {
        let is_shared = stems.iter().filter(|other| *other == stem).count() > 1;
        let command = command_for(path, options);
        let name = if is_shared || command.is_err() { path.file_name() } else { stem.as_deref() };
        Submission { name: printable(&name.unwrap_or_default().to_string_lossy()), command }
    };
    Ok(paths.iter().zip(&stems).map(submission).collect())
}

fn visible(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_litter = |path: &PathBuf| {
        files::is_hidden(path) || path.ends_with("__pycache__") || path.ends_with("__MACOSX")
    };
    let mut paths: Vec<_> = files::entries(folder)?.filter(|path| !is_litter(path)).collect();
    paths.sort();
    Ok(paths)
}

fn is_folder(path: &Path) -> bool {
    files::info(path).is_some_and(|found| found.is_folder)
}

fn command_for(path: &Path, options: &SubmissionOptions) -> Result<EngineCommand, String> {
    let mut command = match (&options.run, is_folder(path)) {
        (Some(run), true) => filled_in(run, path, "."),
        (Some(run), false) => filled_in(run, parent(path), &local_name(path)),
        (None, true) => command_of_folder(path)?,
        (None, false) => {
            command_of_file(path).ok_or("it is no program, and no kind of script that is known")?
        }
    };
    if options.protocol != Protocol::default() {
        command.protocol = options.protocol;
    }
    let missing = |_| format!("it needs `{}`, which was not found", printable(&command.program));
    command.locate(Path::new("")).map_err(missing)?;
    Ok(command)
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// A file's name from its own folder, in a form that cannot be taken for a flag.
fn local_name(path: &Path) -> String {
    format!("./{}", path.file_name().unwrap_or_default().to_string_lossy())
}

fn filled_in(run: &EngineCommand, folder: &Path, name: &str) -> EngineCommand {
    EngineCommand {
        program: run.program.replace("{}", name),
        arguments: run.arguments.iter().map(|word| word.replace("{}", name)).collect(),
        folder: folder.to_owned(),
        ..run.clone()
    }
}

fn command_of_file(path: &Path) -> Option<EngineCommand> {
    let ending = files::extension(path);
    let interpreter = INTERPRETERS.iter().find(|(known, _)| *known == ending);
    let words = interpreter.map_or(&[][..], |(_, words)| words).iter().map(|&word| word.to_owned());
    let mut command = EngineCommand::from_words(words.chain([local_name(path)]).collect()).ok()?;
    command.folder = parent(path).to_owned();

    // Some file systems mark every file as a program, but a program seldom has an ending.
    let is_program = matches!(&*ending, "" | "exe" | "out" | "bin" | "bat" | "cmd")
        && command.locate(Path::new("")).is_ok();
    (interpreter.is_some() || is_program).then_some(command)
}

fn command_of_folder(folder: &Path) -> Result<EngineCommand, String> {
    let paths = visible(folder).map_err(|cause| format!("it cannot be read: {cause}"))?;
    // An archive often unpacks into one more folder.
    if let [inner] = &paths[..]
        && is_folder(inner)
    {
        return command_of_folder(inner);
    }
    let mut startable: Vec<_> = (paths.iter().filter(|path| !is_folder(path)))
        .filter_map(|path| Some((path.file_stem()?.to_ascii_lowercase(), command_of_file(path)?)))
        .collect();
    let main =
        MAIN_NAMES.iter().find_map(|name| startable.iter().position(|(stem, _)| stem == name));
    match (main, startable.len()) {
        (Some(main), _) => Ok(startable.swap_remove(main).1),
        (None, 1) => Ok(startable.swap_remove(0).1),
        (None, 0) => Err("it holds no program or script".to_owned()),
        (None, _) => {
            Err("it holds several scripts, and none is named run, main or agent".to_owned())
        }
    }
}
