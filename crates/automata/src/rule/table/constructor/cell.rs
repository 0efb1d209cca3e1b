//! The 32 states of von Neumann's automaton and its successors, by what they mean.

/// East, north, west and south are 0 to 3, so that adding one is a turn to the left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Direction(u8);

impl Direction {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub fn turned_left(self, turns: u8) -> Self {
        Self((self.0 + turns) % 4)
    }

    pub fn opposite(self) -> Self {
        self.turned_left(2)
    }

    pub fn is_vertical(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A wire is of one of two kinds, and a pulse of either destroys a wire of the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Ordinary,
    Special,
}

/// A cell of a wire: a transmission state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arrow {
    pub kind: Kind,
    pub direction: Direction,
    pub is_excited: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Ground,
    /// It is being built. The binary digits are the pulses and gaps that have reached it, of which
    /// the first is always a pulse.
    Sensitized(u8),
    Arrow(Arrow),
    /// An AND gate with a delay of two, which feeds every wire that does not point at it.
    Confluent {
        now: bool,
        next: bool,
    },
    /// A confluent cell that has pulses crossing in it.
    Crossing {
        horizontal: bool,
        vertical: bool,
    },
}

impl Cell {
    pub const IDLE_CONFLUENT: Self = Self::Confluent { now: false, next: false };

    /// The cell that has this number in Golly's files.
    pub fn of(state: u8) -> Self {
        match state {
            0 => Self::Ground,
            1..=8 => Self::Sensitized(state),
            9..=24 => Self::Arrow(Arrow {
                kind: if state < 17 { Kind::Ordinary } else { Kind::Special },
                direction: Direction((state - 9) % 4),
                is_excited: (state - 9) % 8 >= 4,
            }),
            25..=28 => Self::Confluent { now: state >= 27, next: state.is_multiple_of(2) },
            _ => Self::Crossing { horizontal: state != 30, vertical: state != 29 },
        }
    }

    pub fn state(self) -> u8 {
        (0..32).find(|&state| Self::of(state) == self).expect("every cell has a number")
    }

    /// A wire at rest.
    pub fn wire(kind: Kind, direction: Direction) -> Self {
        Self::Arrow(Arrow { kind, direction, is_excited: false })
    }

    pub fn arrow(self) -> Option<Arrow> {
        match self {
            Self::Arrow(arrow) => Some(arrow),
            _ => None,
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Ground => "Ground".to_owned(),
            Self::Sensitized(pulses) => format!("Sensitized by {pulses:b}"),
            Self::Arrow(Arrow { kind, direction, is_excited }) => format!(
                "{} wire {}{}",
                if kind == Kind::Ordinary { "Ordinary" } else { "Special" },
                ["east", "north", "west", "south"][direction.index()],
                if is_excited { ", excited" } else { "" }
            ),
            Self::Confluent { now, next } => {
                format!("Confluent {}{}", u8::from(now), u8::from(next))
            }
            Self::Crossing { vertical: false, .. } => "Crossing, horizontal".to_owned(),
            Self::Crossing { horizontal: false, .. } => "Crossing, vertical".to_owned(),
            Self::Crossing { .. } => "Crossing, both ways".to_owned(),
        }
    }

    /// The customary hues, with a shade for each state.
    pub fn colour(self) -> [u8; 3] {
        match self {
            Self::Ground => [48, 48, 48],
            Self::Sensitized(pulses) => [255, 80 + 20 * pulses, 0],
            Self::Arrow(Arrow { kind, direction, is_excited }) => {
                let paler = 20 * direction.0;
                match (kind, is_excited) {
                    (Kind::Ordinary, false) => [85 + paler, 85 + paler, 255],
                    (Kind::Ordinary, true) => [30 + paler, 190 + paler, 30 + paler],
                    (Kind::Special, false) => [240, 35 + paler, 35 + paler],
                    (Kind::Special, true) => [190, 50 + paler, 255],
                }
            }
            Self::Confluent { now: false, next: false } => [0, 255, 128],
            Self::Confluent { now: false, next: true } => [255, 128, 64],
            Self::Confluent { now: true, next: false } => [255, 255, 128],
            Self::Confluent { now: true, next: true } => [32, 215, 215],
            Self::Crossing { horizontal, vertical } => {
                let shade = 195 - 20 * u8::from(horizontal) - 40 * u8::from(vertical);
                [24, shade, shade]
            }
        }
    }
}

/// The four cells beside one, by the direction in which each lies.
pub struct Beside(pub [Cell; 4]);

impl Beside {
    pub fn toward(&self, direction: Direction) -> Cell {
        self.0[direction.index()]
    }

    /// The wires that point at the cell: first one that points east, then north, west and south.
    pub fn inputs(&self) -> impl Iterator<Item = Arrow> + Clone {
        Direction::ALL.into_iter().filter_map(|direction| {
            self.toward(direction.opposite()).arrow().filter(|arrow| arrow.direction == direction)
        })
    }

    /// The sides on which there is a wire that does not point at the cell.
    pub fn outputs(&self) -> impl Iterator<Item = Direction> + Clone {
        Direction::ALL.into_iter().filter(|&side| {
            self.toward(side).arrow().is_some_and(|arrow| arrow.direction != side.opposite())
        })
    }

    /// The excited wires of one `kind` that point at the cell.
    pub fn pulses(&self, kind: Kind) -> impl Iterator<Item = Arrow> + Clone {
        self.inputs().filter(move |arrow| arrow.kind == kind && arrow.is_excited)
    }

    pub fn has_pulse(&self, kind: Kind) -> bool {
        self.pulses(kind).next().is_some()
    }

    /// Whether `wire` is excited by one of its own kind, which it does not face.
    pub fn wire_feeds(&self, wire: Arrow) -> bool {
        self.pulses(wire.kind).any(|input| input.direction != wire.direction.opposite())
    }

    /// Whether `wire` is excited by a confluent cell that it does not point at.
    pub fn confluent_feeds(&self, wire: Arrow) -> bool {
        let feeds = |side: Direction| match self.toward(side) {
            Cell::Confluent { now, .. } => now,
            Cell::Crossing { vertical, .. } if side.is_vertical() => vertical,
            Cell::Crossing { horizontal, .. } => horizontal,
            _ => false,
        };
        Direction::ALL.into_iter().filter(|&side| side != wire.direction).any(feeds)
    }

    /// Whether there are ordinary inputs, and all of them are excited.
    pub fn all_inputs_fire(&self) -> bool {
        let is_at_rest = |input: Arrow| input.kind == Kind::Ordinary && !input.is_excited;
        self.has_pulse(Kind::Ordinary) && !self.inputs().any(is_at_rest)
    }

    /// What a crossing holds next.
    pub fn crossing(&self) -> Cell {
        let pulses = self.pulses(Kind::Ordinary);
        let horizontal = pulses.clone().any(|pulse| !pulse.direction.is_vertical());
        let vertical = pulses.clone().any(|pulse| pulse.direction.is_vertical());
        match horizontal || vertical {
            true => Cell::Crossing { horizontal, vertical },
            false => Cell::IDLE_CONFLUENT,
        }
    }
}
