//! How fast something travels.

use std::fmt;

use num_integer::Integer;

/// A speed in lowest terms, without its heading. It prints as `c/4 diagonal`, `2c/5 orthogonal` or
/// `(2,1)c/6`, where c is one cell a generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Velocity {
    /// The cells travelled along the axis that has more of them, and along the other.
    forward: u64,
    sideways: u64,
    generations: u64,
}

impl Velocity {
    /// Of what moves by (`dx`, `dy`) in a `period`, unless that stays in place.
    pub(crate) fn of(dx: i64, dy: i64, period: u64) -> Option<Self> {
        let [dx, dy] = [dx, dy].map(i64::unsigned_abs);
        let divisor = dx.gcd(&dy).gcd(&period);
        (dx != 0 || dy != 0).then(|| Self {
            forward: dx.max(dy) / divisor,
            sideways: dx.min(dy) / divisor,
            generations: period / divisor,
        })
    }
}

impl fmt::Display for Velocity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { forward, sideways, generations } = *self;
        let factor = if forward == 1 { String::new() } else { forward.to_string() };
        let divisor = if generations == 1 { String::new() } else { format!("/{generations}") };
        match sideways {
            0 => write!(f, "{factor}c{divisor} orthogonal"),
            _ if sideways == forward => write!(f, "{factor}c{divisor} diagonal"),
            _ => write!(f, "({forward},{sideways})c{divisor}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_are_written_as_people_write_them() {
        let text = |dx, dy, period| Velocity::of(dx, dy, period).map(|speed| speed.to_string());
        assert_eq!(text(-1, 1, 4).unwrap(), "c/4 diagonal");
        assert_eq!(text(0, -2, 4).unwrap(), "c/2 orthogonal");
        assert_eq!(text(2, 0, 5).unwrap(), "2c/5 orthogonal");
        assert_eq!(text(-1, -2, 6).unwrap(), "(2,1)c/6");
        assert_eq!(text(0, 1, 1).unwrap(), "c orthogonal");
        assert_eq!(text(0, 0, 3), None);
    }
}
