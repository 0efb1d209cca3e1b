//! Learns the evaluation again and writes it to `weights/`, where `git status` then shows whether
//! anything changed.
//!
//! ```text
//! cargo run --release -p plansza-kalah --example train -- [PITS...]
//! ```

#![allow(deprecated, reason = "the function is public for this example alone")]

use std::error::Error;
use std::path::Path;

use plansza_host::replace_file;
use plansza_kalah::{Position, train_evaluation};

fn main() -> Result<(), Box<dyn Error>> {
    let mut widths =
        std::env::args().skip(1).map(|pits| pits.parse()).collect::<Result<Vec<_>, _>>()?;
    if widths.is_empty() {
        widths.extend(1..=Position::MAX_PITS);
    }
    for pits in widths {
        let mut last_error = 0.0;
        let weights = train_evaluation(pits, |_, error| last_error = error)?;
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("weights/{pits}.bin"));
        let verdict = if std::fs::read(&path)? == weights { "unchanged" } else { "changed" };
        replace_file(&path, |out| out.write_all(&weights))?;
        println!("{pits:2} pits: mean error {last_error:.2} seeds, weights {verdict}");
    }
    Ok(())
}
