//! Changing how one part is set.

use crate::document::model::{Element, Item};
use crate::document::words::is_name;
use crate::document::{Rewrite, print};
use crate::terminal::same_name;
use crate::{Circuit, ParseError, Part, Placement, Problem};

/// All that a part's line says of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartSettings {
    /// The built-in part, with its size. A part of the user's has none, and cannot be given one.
    pub part: Option<Part>,
    /// Where it lies in the file's coordinates, which way it faces, and its phase.
    pub placement: Placement,
    /// Whether the phase is that at which its input comes.
    pub has_auto_phase: bool,
    /// The name by which wires know it.
    pub alias: Option<String>,
}

impl PartSettings {
    pub(super) fn of(item: &Item) -> Option<Self> {
        let (part, placement) = match item.element {
            Element::Part(part, placement) => (Some(part), placement),
            Element::Defined(_, placement) => (None, placement),
            _ => return None,
        };
        let alias = item.alias.as_deref().map(str::to_owned);
        Some(Self { part, placement, has_auto_phase: item.has_auto_phase, alias })
    }
}

impl Circuit {
    /// The settings of the part on a line, if one is there.
    pub fn part_settings(&self, line: usize) -> Option<PartSettings> {
        PartSettings::of(self.item_on(line)?.0)
    }

    /// With other `settings` for the part on a `line`. The wires that name it follow.
    ///
    /// # Errors
    /// If no part is there, its new name is malformed or taken, or it or its wires no longer fit.
    pub fn with_part_settings(
        &self,
        line: usize,
        settings: &PartSettings,
    ) -> Result<Self, ParseError> {
        let line = line.clamp(1, *self.document.text.numbers().end());
        let expected =
            |what: &str| self.document.error_in_line(line, Problem::Expected(what.into()));
        let is_part = |(item, _): &(&Item, _)| PartSettings::of(item).is_some();
        let (item, body) = self.item_on(line).filter(is_part).ok_or_else(|| expected("a part"))?;
        let mut rewrite = Rewrite::default();
        rewrite.replaced.insert(line, self.restated_part(item, settings));
        if item.alias.as_deref() == settings.alias.as_deref() {
            return self.reread(&rewrite);
        }

        // The new name has to be free.
        if let Some(new) = &settings.alias {
            let others = body.iter().filter(|other| other.line != line);
            if !is_name(new) {
                return Err(expected("a name that starts with a letter, and has no spaces"));
            } else if others.filter_map(|other| other.alias.as_ref()).any(|one| same_name(one, new))
            {
                return Err(self.document.error_in_line(line, Problem::NameTaken(new.clone())));
            }
        }

        // Each wire that used the old name gets the new one.
        for other in body {
            let Element::Link(link) = &other.element else { continue };
            let old_ends = link.ends.each_ref().map(|end| end.name.clone());
            let mut ends = old_ends.clone();
            for end in &mut ends {
                if let Some((part, port)) = end.rsplit_once('.')
                    && item.alias.as_ref().is_some_and(|old| same_name(old, part))
                {
                    let new = settings.alias.as_ref();
                    let new = new.ok_or_else(|| expected("a name, since wires use one"))?;
                    *end = format!("{new}.{port}");
                }
            }
            if ends != old_ends {
                rewrite.replaced.insert(other.line, self.restated(other.line, &print::link(&ends)));
            }
        }
        self.reread(&rewrite)
    }

    /// The line of a part's `item`, as it would be with these `settings`.
    pub(super) fn restated_part(&self, item: &Item, settings: &PartSettings) -> Option<String> {
        let phase = if settings.has_auto_phase { 0 } else { settings.placement.phase };
        let placement = Placement { phase, ..settings.placement };
        let mut statement = match item.element {
            Element::Defined(index, _) => {
                print::defined_part(&self.model().definitions[index].name, &placement)
            }
            _ => print::built_in_part(settings.part.or(PartSettings::of(item)?.part)?, &placement),
        };
        if settings.has_auto_phase {
            statement += ", phase auto";
        }
        if let Some(alias) = &settings.alias {
            statement += &format!(", as {}", print::guarded(alias));
        }
        self.restated(item.line, &statement)
    }
}
