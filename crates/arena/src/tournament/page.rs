//! Results as one HTML page that needs nothing else.
//!
//! The page knows no rules: it is given the board after every move.

use std::io::{self, Write};

use plansza_host::{escaped_for_html, grouped};
use plansza_kalah::{Game, Note, Pit, Played, Seat, Side, Turn};
use serde::Serialize;

use super::report::write_array;
use super::results::JOURNAL_STAYS;
use super::{GameResult, Results};
use crate::table::as_text;

/// Up to this many entrants, a cell of the cross table has room for the number of games.
const DETAILED_CROSS_TABLE: usize = 12;
/// A replay takes about 4 KB, and a browser has to hold them all.
const MOST_REPLAYS: usize = 10_000;

impl Results {
    /// The standings, the cross table and replays of the first 10,000 games, as one self-contained
    /// page.
    pub fn html(&self) -> String {
        as_text(|out| self.write_html(out)).expect(JOURNAL_STAYS)
    }

    pub(super) fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        // One pass over the template, so that a name which looks like a slot is left alone.
        for piece in include_str!("page.html").split("{{") {
            let (slot, rest) = piece.split_once("}}").unzip();
            match slot {
                Some("games") => self.write_replays(out)?,
                Some(slot) => out.write_all(self.text_of_slot(slot).as_bytes())?,
                None => {}
            }
            out.write_all(rest.unwrap_or(piece).as_bytes())?;
        }
        Ok(())
    }

    fn text_of_slot(&self, slot: &str) -> String {
        match slot {
            "title" => escaped_for_html(&self.tournament().name),
            "terms" => escaped_for_html(&self.terms()),
            "standings" => self.standings().html(),
            "cross-table" => self.coloured_cross_table(),
            "remarks" => self
                .remarks()
                .iter()
                .map(|remark| format!("<p>{}</p>", escaped_for_html(remark)))
                .collect(),
            "omissions" if self.played() > MOST_REPLAYS => format!(
                "<p class=\"quiet\">The first {} games are here. The folder games has them all.</p>",
                grouped(MOST_REPLAYS)
            ),
            "omissions" => String::new(),
            "style" => include_str!("page.css").to_owned(),
            "script" => include_str!("page.js").to_owned(),
            _ => unreachable!("the template has no slot {slot}"),
        }
    }

    /// The points of each row's entrant against each column's, coloured by their share. Both are in
    /// the order of the standings.
    fn coloured_cross_table(&self) -> String {
        let order: Vec<usize> = self.ranking().into_iter().map(|(_, entrant)| entrant).collect();
        let name = |entrant: usize| {
            escaped_for_html(&self.tournament().entrants[entrant].name).replace('"', "&quot;")
        };
        let mut html =
            "<table id=\"cross\"><thead><tr><th></th><th class=\"text\">Points against</th>"
                .to_owned();
        for (place, &entrant) in (1..).zip(&order) {
            html += &format!("<th title=\"{}\">{place}</th>", name(entrant));
        }
        html += "</tr></thead><tbody>";
        for (place, &entrant) in (1..).zip(&order) {
            html += &format!(
                "<tr><th>{place}</th><th class=\"text\" title=\"{0}\">{0}</th>",
                name(entrant)
            );
            for &opponent in &order {
                let score = self.score_against(entrant, opponent);
                let Some(share) = score.share() else {
                    html +=
                        if entrant == opponent { "<td class=\"self\"></td>" } else { "<td></td>" };
                    continue;
                };
                let points = score.points().to_string().replace(".5", "½");
                let points =
                    points.strip_prefix('0').filter(|rest| !rest.is_empty()).unwrap_or(&points);
                let games = score.games();
                let of_games = if order.len() <= DETAILED_CROSS_TABLE {
                    format!("/{games}")
                } else {
                    String::new()
                };
                html += &format!(
                    "<td class=\"{}\" style=\"--lead:{:.0}%\" data-games=\"{games}\">{points}{of_games}</td>",
                    if share >= 0.5 { "ahead" } else { "behind" },
                    (share - 0.5).abs() * 200.0,
                );
            }
            html += "</tr>\n";
        }
        html + "</tbody></table>"
    }

    /// Writes a JSON array with a [`GameReplay`] for each game.
    fn write_replays(&self, out: &mut dyn Write) -> io::Result<()> {
        let text = |game: io::Result<GameResult>| {
            let json = serde_json::to_string(&GameReplay::of(&game?))?;
            // With no `<`, nothing in the data can end its element.
            Ok(json.replace('<', "\\u003c"))
        };
        write_array(self.read_games()?.take(MOST_REPLAYS).map(text), out)
    }
}

/// One game, as the page's script reads it. Players are in the order of their seats.
#[derive(Serialize)]
struct GameReplay<'a> {
    number: usize,
    names: [&'a str; 2],
    stores: [u16; 2],
    winner: Option<usize>,
    detail: Option<&'a str>,
    frames: Vec<ReplayFrame>,
}

/// The board at the start, or after one move.
#[derive(Serialize)]
struct ReplayFrame {
    board: Vec<u16>,
    #[serde(flatten)]
    played: Option<ReplayMove>,
}

#[derive(Serialize)]
struct ReplayMove {
    side: usize,
    /// None for a swap.
    pit: Option<usize>,
    note: String,
}

impl<'a> GameReplay<'a> {
    fn of(result: &'a GameResult) -> Self {
        let record = &result.record;
        let mut game = record.game().truncated(0);
        let mut frames = vec![ReplayFrame { board: board(&game), played: None }];
        for (played, note) in record.game().history().iter().zip(record.notes()) {
            game.play(played.choice).expect("a record holds a legal game");
            let played = ReplayMove {
                side: played.side as usize,
                pit: played.choice.pit().map(Pit::number),
                note: annotation(played, note),
            };
            frames.push(ReplayFrame { board: board(&game), played: Some(played) });
        }
        Self {
            number: result.number,
            names: Seat::BOTH.map(|seat| record.name(seat)),
            stores: Seat::BOTH.map(|seat| game.store(game.side_of(seat))),
            winner: result.winner().map(|seat| seat as usize),
            detail: result.detail.as_deref(),
            frames,
        }
    }
}

/// South's row and store, then North's.
fn board(game: &Game) -> Vec<u16> {
    let view = game.view(Side::South);
    let [south, north] = view.rows();
    let [south_store, north_store] = view.stores();
    [south, &[south_store], north, &[north_store]].concat()
}

fn annotation(played: &Played, note: &Note) -> String {
    let sowing = played.sowing.as_ref();
    let parts = [
        sowing.and_then(|sowing| sowing.captured).map(|taken| format!("captures {}", taken.seeds)),
        sowing.filter(|sowing| sowing.turn == Turn::Again).map(|_| "extra turn".to_owned()),
        note.random.then(|| "made at random on a time-out".to_owned()),
        note.time.map(|time| format!("{:.3} s", time.as_secs_f64())),
        note.comment.clone(),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
