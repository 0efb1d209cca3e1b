//! The syntax of one line: `12@8 name argument "another argument"`.

use std::fmt::{self, Write};
use std::str::FromStr;

/// The commands that a client may send.
const CLIENT_COMMANDS: &[&str] =
    &["mode", "move", "yield", "pong", "ping", "set", "ok", "error", "goodbye"];

/// A line of either side. Words and quoted strings are the same thing once read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KgpLine {
    pub id: Option<u64>,
    /// The id of the other side's line that this one answers.
    pub reference: Option<u64>,
    pub name: String,
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SyntaxError {
    #[error("it has no command")]
    NoCommand,
    #[error("its prefix is not ID, ID@REFERENCE or @REFERENCE")]
    Prefix,
    #[error("a quoted string is not closed")]
    OpenString,
    #[error("a client has no such command, and commands are in lower case")]
    UnknownCommand,
}

impl KgpLine {
    /// Reads a line that a client has sent.
    pub fn of_client(text: &str) -> Result<Self, SyntaxError> {
        let line: Self = text.parse()?;
        let is_known = CLIENT_COMMANDS.contains(&line.name.as_str());
        is_known.then_some(line).ok_or(SyntaxError::UnknownCommand)
    }

    /// The argument at `index`, or an empty text.
    pub fn argument(&self, index: usize) -> &str {
        self.arguments.get(index).map_or("", String::as_str)
    }

    /// The value of a `set`. Some clients leave a value of several words unquoted.
    pub fn value(&self) -> String {
        self.arguments.get(1..).unwrap_or_default().join(" ")
    }
}

impl FromStr for KgpLine {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let mut words = split(text)?.into_iter().peekable();

        // The first word is a prefix if it starts like one, and either half of it may be missing.
        let is_prefix = |word: &String| word.starts_with(|c: char| c == '@' || c.is_ascii_digit());
        let prefix = words.next_if(is_prefix).unwrap_or_default();
        let (id, reference) = prefix.split_once('@').unwrap_or((&prefix, ""));
        let number = |digits: &str| match digits {
            "" => Ok(None),
            _ => digits.parse().map(Some).map_err(|_| SyntaxError::Prefix),
        };
        Ok(Self {
            id: number(id)?,
            reference: number(reference)?,
            name: words.next().ok_or(SyntaxError::NoCommand)?,
            arguments: words.collect(),
        })
    }
}

/// The words of a line. A quoted string is one word, without its quotes and escapes.
fn split(text: &str) -> Result<Vec<String>, SyntaxError> {
    let mut words = Vec::new();
    let mut characters = text.chars();
    while let Some(first) = characters.find(|character| !character.is_ascii_whitespace()) {
        let mut word = String::new();
        if first == '"' {
            loop {
                word.push(match characters.next().ok_or(SyntaxError::OpenString)? {
                    '"' => break,
                    '\\' => match characters.next().ok_or(SyntaxError::OpenString)? {
                        'n' => '\n',
                        't' => '\t',
                        protected => protected,
                    },
                    plain => plain,
                });
            }
        } else {
            word.push(first);
            word.extend(characters.by_ref().take_while(|next| !next.is_ascii_whitespace()));
        }
        words.push(word);
    }
    Ok(words)
}

/// Writes a text as a quoted string.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                '\n' => f.write_str("\\n")?,
                _ if character.is_control() => f.write_char(' ')?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

/// A line that is ready to be sent.
pub(crate) struct NumberedLine {
    pub id: u64,
    pub text: String,
}

/// Numbers one side's lines: a server's are 2, 4, 6 and a client's 1, 3, 5.
pub(crate) struct Numbering {
    next: u32,
}

impl Numbering {
    pub const SERVER: Self = Self { next: 2 };
    pub const CLIENT: Self = Self { next: 1 };

    /// Gives `command` its prefix and its ending.
    pub fn line(&mut self, reference: Option<u64>, command: impl fmt::Display) -> NumberedLine {
        let id = self.next;
        // Some clients read ids into 32 bits, and take 0 for none.
        self.next = id.checked_add(2).unwrap_or(2 - id % 2);
        let text = match reference {
            Some(reference) => format!("{id}@{reference} {command}\r\n"),
            None => format!("{id} {command}\r\n"),
        };
        NumberedLine { id: id.into(), text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> KgpLine {
        text.parse().unwrap()
    }

    #[test]
    fn every_prefix_is_read() {
        let prefixes = ["12 ok", "12@8 ok", "@8 ok", "  ok \r"].map(read);
        assert_eq!(
            prefixes.map(|line| (line.id, line.reference)),
            [(Some(12), None), (Some(12), Some(8)), (None, Some(8)), (None, None)]
        );
    }

    #[test]
    fn a_word_and_a_string_are_alike() {
        assert_eq!(read(r#"1 set "info:name" "x""#), read("1 set info:name x "));
        assert_eq!(read("set info:name Two Words").value(), "Two Words");
        assert_eq!(read("set auth:token ").value(), "");
    }

    #[test]
    fn strings_round_trip() {
        for text in ["", "a \"b\" c", "back\\slash\\", "two\nlines", "żółw"] {
            assert_eq!(read(&format!("set key {}", Quoted(text))).value(), text);
        }
    }

    #[test]
    fn broken_lines_say_what_is_wrong() {
        use SyntaxError::*;
        for (text, error) in [
            ("", NoCommand),
            ("7@8", NoCommand),
            ("7@x move 1", Prefix),
            ("99999999999999999999999 ok", Prefix),
            ("set a \"b\\\"", OpenString),
        ] {
            assert_eq!(text.parse::<KgpLine>(), Err(error), "{text}");
        }
    }

    #[test]
    fn ids_stay_within_32_bits_and_keep_their_parity() {
        let mut numbering = Numbering { next: u32::MAX - 1 };
        numbering.line(None, "ping");
        let line = numbering.line(Some(7), "ok");
        assert_eq!((line.id, line.text), (2, "2@7 ok\r\n".into()));
    }
}
