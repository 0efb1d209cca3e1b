//! Circuits to start from.

use crate::Circuit;

/// A built-in circuit, with a test of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// In lower case, with hyphens.
    pub name: &'static str,
    /// What it shows.
    pub summary: &'static str,
    /// Its circuit file.
    pub text: &'static str,
}

macro_rules! example {
    ($name:literal, $summary:literal) => {
        Example {
            name: $name,
            summary: $summary,
            text: include_str!(concat!("../circuits/", $name, ".wire")),
        }
    };
}

/// The built-in circuits, simplest first.
pub const EXAMPLES: &[Example] = &[
    example!("two-diodes", "an electron passes one diode and dies in the other"),
    example!("or", "the OR gate"),
    example!("and", "the AND gate"),
    example!("xor", "the XOR gate"),
    example!("and-not", "the AND-NOT gate"),
    example!("not", "the NOT gate, with its clock"),
    example!("nand", "the NAND gate"),
    example!("nor", "the NOR gate"),
    example!("crossing", "two signals cross"),
    example!("half-adder", "the sum of two bits"),
    example!("full-adder", "the sum of three bits"),
    example!("latch", "one bit of memory"),
    example!("toggle", "a flip-flop that each pulse turns on or off"),
    example!("adder", "a 4-bit ripple-carry adder"),
    example!("counter", "counts from 0 to 7 on a seven-segment display"),
    example!("primes", "finds the primes up to 97 and shows them; built from `primes-source`"),
];

/// Built-in sources for [`build`](crate::build). They draw nothing.
pub const SOURCES: &[Example] =
    &[example!("primes-source", "the equations and tables that `primes` is built from")];

impl Example {
    /// The example or the source with this name, in any letter case and with or without hyphens.
    pub fn named(name: &str) -> Option<Self> {
        EXAMPLES
            .iter()
            .chain(SOURCES)
            .find(|example| crate::part::key(example.name) == crate::part::key(name))
            .copied()
    }

    /// Its circuit.
    pub fn circuit(&self) -> Circuit {
        self.text.parse().expect("the examples are well formed")
    }
}
