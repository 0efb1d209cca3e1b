//! Rules that need not treat a set of neighbours like its turns and mirror images: MAP rules, which
//! list the outcome of every neighbourhood, and Wolfram's one-dimensional rules.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Condition, Family, Neighbourhood, Rule, RuleError, Topology};

/// Golly takes a MAP with or without its padding, and writes it without.
const BASE_64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The characters in a MAP of each neighbourhood.
const LENGTHS: [(usize, Neighbourhood); 3] =
    [(86, Neighbourhood::Moore), (22, Neighbourhood::Hexagonal), (6, Neighbourhood::VonNeumann)];

/// Which bit of a MAP gives the outcome for a cell. Its number has a binary digit for the cell and
/// for each neighbour, in reading order.
fn bit_number(neighbourhood: Neighbourhood, firing: bool, neighbours: u8) -> usize {
    let digits = |bits: std::ops::Range<u8>| {
        let counted = bits.filter(move |bit| neighbourhood.mask() >> bit & 1 == 1);
        counted.map(move |bit| neighbours >> bit & 1 == 1)
    };
    let all = digits(0..4).chain([firing]).chain(digits(4..8));
    all.fold(0, |number, digit| 2 * number + usize::from(digit))
}

/// Reads what follows `MAP`: the outcomes in base 64, and perhaps `/` and a number of states.
pub fn parse_map(text: &str) -> Result<Rule, RuleError> {
    let as_length = |&(length, neighbourhood): &(usize, Neighbourhood)| {
        let (map, rest) = text.split_at_checked(length)?;
        let states = match rest.trim_start_matches('=') {
            "" => 2,
            rest => {
                rest.strip_prefix('/')?.parse().ok().filter(|states| (2..=256).contains(states))?
            }
        };
        let bytes = BASE_64.decode(map).ok()?;
        let [birth, survival] = [false, true].map(|firing| {
            Condition::new(|neighbours| {
                let bit = bit_number(neighbourhood, firing, neighbours);
                bytes[bit / 8] << (bit % 8) >= 0x80
            })
        });
        Some(Rule {
            family: Family::Life { states },
            neighbourhood,
            birth,
            survival,
            topology: Topology::PLANE,
        })
    };
    LENGTHS.iter().find_map(as_length).ok_or(RuleError::Map)
}

/// The outcomes of `rule` in base 64.
pub fn map_of(rule: &Rule) -> String {
    let mut bytes = vec![0; 1 << (rule.neighbourhood.count(u8::MAX) + 1 - 3)];
    for (firing, neighbours) in
        [false, true].into_iter().flat_map(|firing| (0..=u8::MAX).map(move |set| (firing, set)))
    {
        let bit = bit_number(rule.neighbourhood, firing, neighbours);
        bytes[bit / 8] |= u8::from(rule.fires(firing, neighbours)) << (7 - bit % 8);
    }
    BASE_64.encode(bytes)
}

/// Wolfram's rule of this `number`, run down the plane: each row is the next generation of the one
/// above it, and stays.
pub fn wolfram(number: u8) -> Rule {
    // The three cells above are the lowest bits of a set of neighbours, the west one first.
    let birth = Condition::new(|neighbours| number >> (neighbours.reverse_bits() >> 5) & 1 == 1);
    Rule { birth, survival: Condition::new(|_| true), ..Rule::life() }
}

/// The number of `rule`, if it is one of Wolfram's.
pub fn wolfram_number(rule: &Rule) -> Option<u8> {
    let outcome = |above: u8| u8::from(rule.birth.holds(above.reverse_bits() >> 5)) << above;
    let number = (0..8).map(outcome).sum();
    (number % 2 == 0 && wolfram(number) == rule.on(Topology::PLANE)).then_some(number)
}
