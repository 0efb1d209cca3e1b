//! Rules as text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use super::table::Constructor;
use super::topology::split_board;
use super::{
    Condition, Family, Marks, Neighbourhood, Rule, RuleError, Table, Topology, hensel, larger, map,
};

/// Common names, in lower case and without punctuation.
const NAMES: [(&str, &str); 23] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("daynight", "B3678/S34678"),
    ("dayandnight", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("2x2", "B36/S125"),
    ("34life", "B34/S34"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("replicator", "B1357/S1357"),
    ("diamoeba", "B35678/S5678"),
    ("anneal", "B4678/S35678"),
    ("coral", "B3/S45678"),
    ("drylife", "B37/S23"),
    ("pedestrianlife", "B38/S23"),
    ("tlife", "B3/S2-i34q"),
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
];

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (name, board) = split_board(text)?;
        let kept = |error| Table::kept(&name).map(Self::of_table).ok_or(error);
        Ok(Self::built_in(&name).or_else(kept)?.on(board))
    }
}

impl Rule {
    pub(super) fn built_in(name: &str) -> Result<Self, RuleError> {
        marked(name).or_else(|| named(name)).map_or_else(|| spelled(name), Ok)
    }
}

/// A rule of two states with a suffix such as `History`.
fn marked(text: &str) -> Option<Rule> {
    Marks::ALL.into_iter().find_map(|marks| {
        let suffix = format!("{marks:?}");
        let (base, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        let base = Some(base).filter(|_| end.eq_ignore_ascii_case(&suffix))?;
        let base = named(base).or_else(|| spelled(base).ok())?;
        let is_binary = base.family == Family::Life { states: 2 };
        is_binary.then_some(Rule { family: Family::Marked(marks), ..base })
    })
}

fn named(name: &str) -> Option<Rule> {
    let key = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    if let Some(suffix) = key.strip_prefix("wireworld") {
        let (rest, neighbourhood) = split_neighbourhood(suffix);
        return rest.is_empty().then(|| Rule::wireworld(neighbourhood));
    }
    if let Some(constructor) = Constructor::named(&key) {
        return Some(Rule::of_table(constructor.table()));
    }
    NAMES.iter().find(|(known, _)| *known == key).and_then(|(_, text)| spelled(text).ok())
}

fn split_neighbourhood(text: &str) -> (&str, Neighbourhood) {
    let ending = |letter, neighbourhood| Some((text.strip_suffix(letter)?, neighbourhood));
    ending('v', Neighbourhood::VonNeumann)
        .or(ending('h', Neighbourhood::Hexagonal))
        .unwrap_or((text, Neighbourhood::Moore))
}

fn spelled(text: &str) -> Result<Rule, RuleError> {
    let lower = text.to_lowercase().replace('_', "/");
    let numbered =
        |letter| lower.strip_prefix(letter).is_some_and(|rest: &str| starts_with_digit(rest));
    if larger::is_spelled_so(text) {
        let larger = larger::parse(text)?;
        return Ok(Rule::of_family(Family::Larger(larger), larger.neighbourhood()));
    } else if numbered('w') && lower[1..].bytes().all(|byte| byte.is_ascii_digit()) {
        let number = lower[1..].parse::<u8>().ok().filter(|number| number % 2 == 0);
        return number.map(map::wolfram).ok_or(RuleError::Wolfram);
    } else if lower.starts_with("map") {
        return map::parse_map(&text["map".len()..]);
    }
    let (body, neighbourhood) = split_neighbourhood(&lower);
    let Fields { birth, survival, states } =
        fields(body).ok_or_else(|| RuleError::Unknown(text.to_owned()))?;
    let states = states
        .parse()
        .ok()
        .filter(|states| (2..=256).contains(states))
        .ok_or_else(|| RuleError::States(states.to_owned()))?;
    Ok(Rule {
        family: Family::Life { states },
        neighbourhood,
        birth: condition(birth, neighbourhood)?,
        survival: condition(survival, neighbourhood)?,
        topology: Topology::PLANE,
    })
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit())
}

/// The three parts of a rule's text, without their labels.
struct Fields<'a> {
    birth: &'a str,
    survival: &'a str,
    states: &'a str,
}

/// The births, survivals and states in `b3/s23`, `s23b3`, `b2/s/c3`, `g3b2s`, `23/3` or `/2/3`.
fn fields(body: &str) -> Option<Fields<'_>> {
    // Cut the text at each slash, and before each label that is not also a Hensel letter.
    let mut parts = Vec::new();
    for mut piece in body.split('/') {
        while let Some(label) = piece.rfind(['b', 's', 'g']).filter(|&label| label > 0) {
            parts.push(&piece[label..]);
            piece = &piece[..label];
        }
        parts.push(piece);
    }

    // A part is known by its label, or else by its place: survivals, births, states.
    let is_labelled = parts.iter().any(|part| part.starts_with(['b', 's']));
    let mut birth = None;
    let mut survival = None;
    let mut states = None;
    for (index, &part) in parts.iter().enumerate() {
        let (field, value) = match (part.bytes().next(), index) {
            (Some(b'b'), _) => (&mut birth, &part[1..]),
            (Some(b's'), _) => (&mut survival, &part[1..]),
            (Some(b'c' | b'g'), _) => (&mut states, &part[1..]),
            (None, _) if is_labelled => continue,
            (_, 0) if !is_labelled && parts.len() > 1 => (&mut survival, part),
            (_, 1) if !is_labelled => (&mut birth, part),
            (_, 2) => (&mut states, part),
            // Beside one label, the other half needs none: `b3/23`, `23b3`, `s23/3`.
            (_, 0 | 1) if body.contains('b') && !body.contains('s') => (&mut survival, part),
            (_, 0 | 1) if body.contains('s') && !body.contains('b') => (&mut birth, part),
            _ => return None,
        };
        let is_repeated = field.replace(value).is_some();
        if is_repeated || !(value.is_empty() || starts_with_digit(value)) {
            return None;
        }
    }
    birth.or(survival)?;
    Some(Fields {
        birth: birth.unwrap_or(""),
        survival: survival.unwrap_or(""),
        states: states.unwrap_or("2"),
    })
}

/// The letters of those sets of `count` neighbours that pass `test`.
fn letters(neighbourhood: Neighbourhood, count: u32, test: impl Fn(u8) -> bool) -> BTreeSet<char> {
    let sets = (0..=255u8).filter(|&set| neighbourhood.count(set) == count && test(set));
    sets.filter_map(|set| hensel::letter(neighbourhood, set)).collect()
}

/// A count of neighbours, and which of its shapes are meant.
struct Term<'a> {
    count: u32,
    /// Hensel's letters.
    shapes: &'a str,
    /// Whether it is all the shapes but those.
    all_but: bool,
}

/// Reads counts that may each be narrowed by letters: `23`, `2ce3`, `2-a`.
fn condition(mut text: &str, neighbourhood: Neighbourhood) -> Result<Condition, RuleError> {
    let mut terms = Vec::new();
    while !text.is_empty() {
        let end = text[1..].find(|letter: char| letter.is_ascii_digit());
        let (term, rest) = text.split_at(end.map_or(text.len(), |end| end + 1));
        let count = u32::from(term.as_bytes()[0] - b'0');
        let shapes = term[1..].strip_prefix('-').unwrap_or(&term[1..]);
        if !shapes.is_empty() && neighbourhood == Neighbourhood::VonNeumann {
            return Err(RuleError::unsupported(
                term,
                "V rules with letters, unless written as MAP,",
            ));
        }
        let possible = |shape| letters(neighbourhood, count, |_| true).contains(&shape);
        if count > neighbourhood.count(u8::MAX) || !shapes.chars().all(possible) {
            return Err(RuleError::Neighbours(term.to_owned()));
        }
        terms.push(Term { count, shapes, all_but: shapes.is_empty() || term.contains('-') });
        text = rest;
    }
    Ok(Condition::new(|set| {
        let listed = |shapes: &str| {
            !shapes.is_empty()
                && hensel::letter(neighbourhood, set).is_some_and(|shape| shapes.contains(shape))
        };
        terms.iter().any(|&Term { count, shapes, all_but }| {
            neighbourhood.count(set) == count && listed(shapes) != all_but
        })
    }))
}

fn spell(condition: Condition, neighbourhood: Neighbourhood) -> String {
    let term = |count: u32| {
        let mut sets = (0..=255).filter(|&set| neighbourhood.count(set) == count);
        if !sets.clone().any(|set| condition.holds(set)) {
            return String::new();
        } else if sets.all(|set| condition.holds(set)) {
            return count.to_string();
        }
        let [with, without] = [true, false].map(|wanted| {
            String::from_iter(letters(neighbourhood, count, |set| condition.holds(set) == wanted))
        });
        if with.len() > without.len() + 1 {
            format!("{count}-{without}")
        } else {
            format!("{count}{with}")
        }
    };
    (0..=8).map(term).collect()
}

impl Rule {
    /// Its births and survivals, as counts of neighbours and Hensel's letters. That is the whole of
    /// it only if it [is isotropic](Self::is_isotropic).
    fn by_counts(&self) -> String {
        let [birth, survival] =
            [self.birth, self.survival].map(|half| spell(half, self.neighbourhood));
        let suffix = match self.neighbourhood {
            Neighbourhood::Moore => "",
            Neighbourhood::VonNeumann => "V",
            Neighbourhood::Hexagonal => "H",
        };
        match self.family {
            Family::Wireworld => format!("WireWorld{suffix}"),
            _ if self.states() == 2 => format!("B{birth}/S{survival}{suffix}"),
            _ => format!("{survival}/{birth}/{}{suffix}", self.states()),
        }
    }

    /// Whether it is known to treat all turns and mirror images of a pattern alike.
    pub(crate) fn is_isotropic(&self) -> bool {
        let is_even = |condition: Condition| {
            // Most rules go by the count alone, which is far quicker to see than the letters are.
            let mut of_count = [None; 9];
            let agrees = |set: u8| {
                let count = self.neighbourhood.count(set) as usize;
                *of_count[count].get_or_insert(condition.holds(set)) == condition.holds(set)
            };
            if (0..=u8::MAX).all(agrees) {
                return true;
            }
            let class =
                |set: u8| (self.neighbourhood.count(set), hensel::letter(self.neighbourhood, set));
            let mut outcomes = BTreeMap::new();
            (0..=u8::MAX).all(|set| {
                *outcomes.entry(class(set)).or_insert(condition.holds(set)) == condition.holds(set)
            })
        };
        let is_listed = matches!(self.family, Family::Table(_) | Family::Larger(_));
        !is_listed && is_even(self.birth) && is_even(self.survival)
    }

    /// Its text in a file. Golly does not know the letters for hexagons, so those become a MAP.
    pub(crate) fn in_files(&self) -> String {
        let has_letters =
            |condition| spell(condition, self.neighbourhood).contains(['o', 'm', 'p']);
        self.text(has_letters(self.birth) || has_letters(self.survival))
    }

    fn text(&self, as_map: bool) -> String {
        let base = Self { family: Family::Life { states: 2 }, topology: Topology::PLANE, ..*self };
        let name = match self.family {
            Family::Table(table) => table.name.clone(),
            Family::Larger(larger) => larger.text.clone(),
            Family::Marked(marks) if base == Self::life() => format!("Life{marks:?}"),
            Family::Marked(marks) => {
                format!("{}{marks:?}", base.text(as_map))
            }
            _ if self.is_isotropic() && !as_map => self.by_counts(),
            _ if let Some(number) = map::wolfram_number(self) => format!("W{number}"),
            _ if self.states() == 2 => format!("MAP{}", map::map_of(self)),
            _ => format!("MAP{}/{}", map::map_of(self), self.states()),
        };
        match self.topology {
            Topology::PLANE => name,
            board => format!("{name}:{board}"),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(false))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_come_out_in_one_form_that_reads_back() {
        let cases = [
            ("life", "B3/S23"),
            ("23/3", "B3/S23"),
            ("s23/b3", "B3/S23"),
            ("b3s23", "B3/S23"),
            ("B3/23", "B3/S23"),
            ("23/B3", "B3/S23"),
            ("23B3", "B3/S23"),
            ("S23/3", "B3/S23"),
            ("3/S23", "B3/S23"),
            ("B3 / S32", "B3/S23"),
            ("Day & Night", "B3678/S34678"),
            ("B234", "B234/S"),
            ("B2/S34h", "B2/S34H"),
            ("B13/S012V:t5", "B13/S012V:T5,5"),
            ("B2cekin_S12", "B2-a/S12"),
            ("B2/S/C3", "/2/3"),
            ("g4b2s345", "345/2/4"),
            ("wireworld:P0,7", "WireWorld:P0,7"),
            ("Life:T30,20-2", "B3/S23:T30,20-2"),
            ("Life:T0,0", "B3/S23"),
            ("Life:k4,3", "B3/S23:K4,3*"),
            ("Life:K4*-3,5", "B3/S23:K4*+1,5"),
            ("Life:K5*+1,4", "B3/S23:K5*,4"),
            ("Life:C4", "B3/S23:C4,4"),
            ("Life:S4", "B3/S23:S4"),
            ("w110", "W110"),
            ("b3s23history:T9", "LifeHistory:T9,9"),
            ("HighLifeSuper", "B36/S23Super"),
            ("B2/S34HInvestigator", "B2/S34HInvestigator"),
            ("B2o/S2-op34H", "B2o/S2m34H"),
            ("2m34/2omp/5H", "2m34/2/5H"),
            ("jvn-32", "Nobili32"),
            ("r5,c2,m1,s34..58,b34..45,nm", "R5,C0,M1,S34..58,B34..45,NM"),
            ("5,34,45,34,58:T40", "R5,C0,M1,S34..58,B34..45,NM:T40,40"),
            ("R3,C4,S9,2-4,5,B,NM", "R3,C4,S2-5,9,B"),
            ("R1,C3,S2,B3,NW123401323,012h", "R1,C3,S2,B3,NW123401323,012H"),
            (
                "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA==",
                "B3/S23",
            ),
            ("mapAP8A/w==/3:T9", "MAPAP8A/w/3:T9,9"),
        ];
        for (text, canonical) in cases {
            let rule: Rule = text.parse().unwrap();
            assert_eq!(rule.to_string(), canonical);
            assert_eq!(canonical.parse(), Ok(rule));
        }
        assert!(NAMES.iter().all(|entry| named(entry.0).is_some()));
    }

    #[test]
    fn what_we_lack_is_refused_by_name() {
        let cases = [
            ("Life:K4*,3*", "not a board"),
            ("Life:K4+1,3*", "not a board"),
            ("Life:C4,0", "not a board"),
            ("Life:T4*,3", "not a board"),
            ("Life:S4,5", "not a board"),
            ("R501,C0,M1,S34..58,B34..45,NM", "from 1 to 500"),
            ("R51,C0,S1,B1,NG", "from 1 to 50,"),
            ("R1,C0,S9,B3", "over 8"),
            ("R2,C0,S5-3,B3", "backward"),
            ("R2,C0,B3", "no survivals"),
            ("R2,C0,S2,B3,NZ", "one of M N"),
            ("R2,C0,S2,B3,N@89", "needs 6"),
            ("R1,C3,S2,B3,NW123401323,01", "3 states"),
            ("/2/3History", "not supported"),
            ("W111", "Wolfram"),
            ("MAPARYX", "MAP"),
            ("Banks-I", "`Banks-I`"),
            ("", "not supported"),
            ("3", "not supported"),
            ("B9/S", "`9`"),
            ("B5/SV", "`5`"),
            ("B1k/S", "`1k`"),
            ("B3é/S", "`3é`"),
            ("B2a/S2H", "`2a`"),
            ("B2a/S2V", "MAP"),
            ("/2/257", "257"),
            ("Life:T3+1,3+1", "not a board"),
            ("Life:P3+1,3", "not a board"),
            ("Life:", "not a board"),
        ];
        for (text, cause) in cases {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
