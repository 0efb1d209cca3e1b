//! A trace as text: a column for each tick, but for long stretches in which nothing happens.

use std::io;

use plansza_circuits::{Channel, Trace};

use crate::terminal::say;

/// The columns in one block of the waveform.
const COLUMNS: usize = 72;
/// Of a longer waveform only the end is drawn.
const MOST_BLOCKS: usize = 8;
/// The ticks between two numbers of the ruler.
const RULER_STEP: u64 = 12;
/// A longer stretch without a pulse is shortened to a mark, with so many ticks left on each side.
const LONGEST_IDLE: u64 = 36;
const KEPT_IDLE: u64 = 3;
const MARK_COLUMNS: usize = 4;

/// The tick that a column shows. One of a mark has none.
type Column = Option<u64>;

/// The last so many of them.
fn columns_of(trace: &Trace) -> Vec<Column> {
    let most = COLUMNS * MOST_BLOCKS;
    let last_pulses =
        trace.channels.iter().flat_map(|channel| channel.pulses.iter().rev().take(most + COLUMNS));
    let mut busy: Vec<u64> = last_pulses.copied().chain([0, trace.generations]).collect();
    busy.sort_unstable();
    busy.dedup();

    let mut columns = vec![Some(0)];
    for &[from, to] in busy.array_windows() {
        if to - from > LONGEST_IDLE {
            columns.extend((from + 1..=from + KEPT_IDLE).map(Some));
            columns.extend([None; MARK_COLUMNS]);
            columns.extend((to - KEPT_IDLE..=to).map(Some));
        } else {
            columns.extend((from + 1..=to).map(Some));
        }
    }
    columns.split_off(columns.len().div_ceil(COLUMNS).saturating_sub(MOST_BLOCKS) * COLUMNS)
}

/// Some `labels`, each from its column on. One that the last runs into is moved right if it `must_show`.
fn line_of(labels: impl Iterator<Item = Option<String>>, must_show: bool) -> String {
    let mut line = String::new();
    for (column, label) in labels.enumerate() {
        if let Some(label) = label.filter(|_| must_show || line.len() <= column) {
            line = format!("{line:column$}{label} ");
        }
    }
    line
}

/// A number at every twelfth tick, and at the first pulse after each mark.
fn ruler(columns: &[Column]) -> String {
    let follows_a_mark = |index: usize| {
        index.checked_sub(KEPT_IDLE as usize + 1).is_some_and(|mark| columns[mark].is_none())
    };
    let is_near_a_mark = |index: usize| {
        columns
            .iter()
            .take(index + KEPT_IDLE as usize + 2)
            .skip(index.saturating_sub(KEPT_IDLE as usize))
            .any(Option::is_none)
    };
    let label = |(index, column): (usize, &Column)| {
        let is_first_pulse = follows_a_mark(index) && columns[index - KEPT_IDLE as usize].is_some();
        let is_regular = |tick: u64| tick.is_multiple_of(RULER_STEP) && !is_near_a_mark(index);
        column
            .filter(|&tick| index == 0 || is_first_pulse || is_regular(tick))
            .map(|tick| tick.to_string())
    };
    line_of(columns.iter().enumerate().map(label), false)
}

fn value_text(value: &Option<u64>) -> String {
    value.map_or("?".to_owned(), |value| value.to_string())
}

/// One line of a channel: a bar for each pulse, or a bus's numbers.
fn wave(trace: &Trace, channel: &Channel, columns: &[Column]) -> String {
    if !channel.is_bus() {
        let bar =
            |tick: u64| if channel.pulses.binary_search(&tick).is_ok() { '█' } else { '▁' };
        return columns.iter().map(|column| column.map_or('┄', bar)).collect();
    }
    let value_at = |tick: u64| {
        let since = tick
            .checked_sub(channel.first_slot)
            .filter(|since| since.is_multiple_of(trace.period))?;
        channel.values.get((since / trace.period) as usize).map(value_text)
    };
    line_of(columns.iter().map(|column| column.and_then(value_at)), true)
}

pub fn print(trace: &Trace) -> io::Result<()> {
    let margin =
        trace.channels.iter().map(|channel| channel.name.chars().count()).max().unwrap_or(0);
    for columns in columns_of(trace).chunks(COLUMNS) {
        say!("{:margin$}  {}", "", ruler(columns).trim_end())?;
        for channel in &trace.channels {
            let line = format!("{:margin$}  {}", channel.name, wave(trace, channel, columns));
            say!("{}", line.trim_end())?;
        }
        say!()?;
    }

    // Then come the values, of each bus and of each terminal that is in none.
    for (index, channel) in trace.channels.iter().enumerate() {
        if trace.channels.iter().any(|bus| bus.members.contains(&index)) {
            continue;
        }
        let shown: Vec<String> = channel.values.iter().take(COLUMNS).map(value_text).collect();
        let values = shown.join(if channel.is_bus() { " " } else { "" });
        let more = if shown.len() < channel.values.len() { "..." } else { "" };
        say!("{:margin$}  {values}{more}   from tick {}", channel.name, channel.first_slot)?;
    }
    Ok(())
}
