//! Counts, times and sizes as people type them.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// No count is above 2 to this power.
const COUNT_BITS: u32 = 1024;

/// Why a text is not the quantity that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QuantityError {
    /// Not a whole number from zero up.
    #[error("expected a whole number such as 1000, 1_000, 1e6 or 2^40")]
    Count,
    /// A count above 2^1024.
    #[error("the largest count is 2^{COUNT_BITS}")]
    CountTooLarge,
    /// Not a positive time of at most a year.
    #[error("expected a time above zero and under a year, such as 30s, 250ms or 5min")]
    Duration,
    /// Not a positive size.
    #[error("expected a size such as 512M or 4GiB")]
    Size,
}

/// Reads a count: `1000`, `1_000`, `1,000`, `1e6`, `2.5e3` or `2^40`.
///
/// # Errors
/// If the text is not a whole number from 0 to 2^1024.
pub fn parse_count(text: &str) -> Result<BigUint, QuantityError> {
    let text = text.trim();
    let count = if let Some((base, exponent)) = text.split_once('^') {
        power(&digits(base)?, &digits(exponent)?)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let exponent = digits(exponent.strip_prefix('+').unwrap_or(exponent))?;
        if exponent < fraction.len().into() {
            return Err(QuantityError::Count);
        }
        digits(&format!("{whole}{fraction}"))? * power(&10u32.into(), &(exponent - fraction.len()))?
    } else {
        digits(text)?
    };
    if count > BigUint::from(1u32) << COUNT_BITS {
        return Err(QuantityError::CountTooLarge);
    }
    Ok(count)
}

fn digits(text: &str) -> Result<BigUint, QuantityError> {
    // A comma elsewhere than between thousands may be a decimal comma.
    let thousands = text.split(',').skip(1).all(|group| group.len() == 3);
    let bare = text.replace(['_', ','], "");
    if !thousands || !bare.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(QuantityError::Count);
    }
    if bare.trim_start_matches('0').len() > COUNT_BITS as usize {
        return Err(QuantityError::CountTooLarge);
    }
    bare.parse().map_err(|_| QuantityError::Count)
}

fn power(base: &BigUint, exponent: &BigUint) -> Result<BigUint, QuantityError> {
    match exponent.to_u32() {
        Some(exponent) if exponent <= COUNT_BITS => Ok(base.pow(exponent)),
        _ if base.bits() <= 1 && !exponent.is_zero() => Ok(base.clone()),
        _ => Err(QuantityError::CountTooLarge),
    }
}

/// Reads a time: `250ms`, `30s`, `1.5s`, `5min` or `1h`. A bare number is seconds.
///
/// # Errors
/// If the text is not a time above zero and under a year.
pub fn parse_duration(text: &str) -> Result<Duration, QuantityError> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let (number, unit) = split_unit(text).ok_or(QuantityError::Duration)?;
    let seconds = match unit.as_str() {
        "us" | "µs" => number / 1e6,
        "ms" => number / 1e3,
        "" | "s" | "sec" => number,
        "m" | "min" => number * 60.0,
        "h" => number * 3600.0,
        _ => return Err(QuantityError::Duration),
    };
    let in_range = (1e-9..YEAR).contains(&seconds);
    in_range.then(|| Duration::from_secs_f64(seconds)).ok_or(QuantityError::Duration)
}

/// Reads a size in bytes: `65536`, `512M`, `4GiB`. Every unit is a power of 1,024.
///
/// # Errors
/// If the text is not a size of at least one byte.
pub fn parse_size(text: &str) -> Result<u64, QuantityError> {
    let (number, unit) = split_unit(text).ok_or(QuantityError::Size)?;
    let shift = match unit.as_str() {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        _ => return Err(QuantityError::Size),
    };
    (number * (1u64 << shift) as f64).to_u64().filter(|&bytes| bytes > 0).ok_or(QuantityError::Size)
}

fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    Some((number.trim().replace('_', "").parse().ok()?, unit.to_lowercase()))
}

/// Writes a time that is only estimated, in the unit that suits it: `40 seconds`, `3 days`.
pub fn rough_duration(seconds: f64) -> String {
    const UNITS: [(&str, f64); 4] =
        [("years", 365.0 * 86_400.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let fitting = UNITS.into_iter().find(|&(_, length)| seconds >= 2.0 * length);
    let (unit, length) = fitting.unwrap_or(("seconds", 1.0));
    format!("{:.0} {unit}", (seconds / length).max(2.0))
}

/// Writes a size in bytes for people: `48 MiB`, `1.5 GiB`.
pub fn format_size(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = bytes.max(1).ilog2() / 10;
    let number = format!("{:.1}", bytes as f64 / (1u64 << (10 * unit)) as f64);
    format!("{} {}", number.trim_end_matches(".0"), UNITS[unit as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_in_every_spelling() {
        for text in ["1000", "1_000", "1,000", "1e3", "1E+3", "10^3", "0.1e4", "1.000e3", " 1000 "]
        {
            assert_eq!(parse_count(text), Ok(1000u32.into()), "{text}");
        }
        assert_eq!(parse_count("2^1024").unwrap().bits(), 1025);
    }

    #[test]
    fn bad_counts_are_refused() {
        for text in ["", "-1", "1.5", "1,5", "1.25e1", "ten", "2^", "^2", "1e-3", "e3", "+"] {
            assert_eq!(parse_count(text), Err(QuantityError::Count), "{text}");
        }
        for text in ["2^1025", "1e309", "9^99999999999999999999"] {
            assert_eq!(parse_count(text), Err(QuantityError::CountTooLarge), "{text}");
        }
    }

    #[test]
    fn times_and_sizes_take_units() {
        assert_eq!(parse_duration("250ms"), Ok(Duration::from_millis(250)));
        assert_eq!(parse_duration("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("2 min"), Ok(Duration::from_secs(120)));
        assert_eq!(parse_size("512M"), Ok(512 << 20));
        assert_eq!(parse_size("1.5GiB"), Ok(3 << 29));
        assert_eq!(format_size(3 << 29), "1.5 GiB");
        assert_eq!(format_size(48 << 20), "48 MiB");
        for text in ["", "0", "-1", "fast", "nan", "inf", "1e99", "3 parsecs"] {
            assert!(parse_duration(text).is_err() && parse_size(text).is_err(), "{text}");
        }
    }
}
