//! Numbers as people read them.

use std::f64::consts::LN_2;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A whole number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let text = number.to_string();
    let mut grouped = String::new();
    for (index, character) in text.char_indices() {
        let follows_digit = grouped.ends_with(|last: char| last.is_ascii_digit());
        if follows_digit && (text.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(character);
    }
    grouped
}

/// A number in full if it has at most `digits` digits, and else as in `1.23e45`.
pub fn short(number: &BigUint, digits: usize) -> String {
    match number.to_string() {
        text if text.len() > digits.max(3) => {
            format!("{}.{}e{}", &text[..1], &text[1..3], text.len() - 1)
        }
        text => grouped(text),
    }
}

/// `part / whole`, for numbers beyond the range of a float too. A whole of 0 counts as 1.
pub fn share(part: &BigUint, whole: &BigUint) -> f64 {
    let excess = whole.bits().saturating_sub(64);
    let leading_digits = |number: &BigUint| match excess {
        0 => number.to_f64().unwrap_or(0.0),
        _ => (number >> excess).to_f64().unwrap_or(0.0),
    };
    leading_digits(part) / leading_digits(whole).max(1.0)
}

/// Like [`share`], on a logarithmic scale that starts at 0: `ln(1 + part) / ln(1 + whole)`.
pub fn logarithmic_share(part: &BigUint, whole: &BigUint) -> f64 {
    let logarithm = |number: &BigUint| {
        let excess = number.bits().saturating_sub(64);
        (number >> excess).to_f64().unwrap_or(0.0).ln_1p() + excess as f64 * LN_2
    };
    logarithm(part) / logarithm(whole).max(LN_2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        let numbers = [0, 999, 1000, -100, -1_234_567];
        assert_eq!(numbers.map(grouped), ["0", "999", "1,000", "-100", "-1,234,567"]);
    }

    #[test]
    fn a_share_of_a_vast_number_is_still_right() {
        let whole = BigUint::from(1u32) << 1024;
        assert_eq!(share(&(&whole >> 2), &whole), 0.25);
        assert!((logarithmic_share(&(&whole >> 512), &whole) - 0.5).abs() < 1e-9);
    }

    #[test]
    fn long_numbers_get_an_exponent() {
        assert_eq!(
            [7, 6].map(|digits| short(&1_234_567u32.into(), digits)),
            ["1,234,567", "1.23e6"]
        );
    }
}
