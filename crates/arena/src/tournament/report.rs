//! Results as text, CSV and JSON. Whatever has a row for each game is written as it is read.

use std::fmt::Display;
use std::io::{self, Write};

use plansza_host::printable;
use plansza_kalah::{Capture, Position, Seat};
use serde_json::{Value, json};

use super::results::JOURNAL_STAYS;
use super::{Format, GameResult, Openings, Results, Score};
use crate::table::{ReportCell, ReportTable, as_text, write_csv};
use crate::{EloScale, Hypothesis, Submission};

/// The version of the JSON report.
const VERSION: u32 = 1;
/// With more entrants, the cells of the cross table hold only points, to stay readable.
const DETAILED_CROSS_TABLE: usize = 4;
/// With more entrants it would not fit a terminal, and is left to the page and the CSV file.
const WIDEST_CROSS_TABLE: usize = 16;
const SCORE_COLUMNS: [&str; 12] = [
    "games",
    "wins",
    "draws",
    "losses",
    "points",
    "share",
    "elo",
    "elo_low",
    "elo_high",
    "forfeits",
    "random_moves",
    "seconds_a_move",
];

const RATING_COLUMNS: [&str; 3] = ["rating", "rating_low", "rating_high"];

/// One entrant's results against one opponent.
struct Meeting {
    entrant: usize,
    opponent: usize,
    score: Score,
}

impl Results {
    /// The standings and the cross table, for a terminal.
    pub fn text(&self) -> String {
        let title = printable(&self.tournament().name);
        let mut parts = vec![format!("{title}\n{}\n", self.terms()), self.standings().text()];
        if (3..=WIDEST_CROSS_TABLE).contains(&self.tournament().entrants.len()) {
            parts.push(self.cross_table().text());
        }
        parts.push(self.remarks().iter().map(|remark| format!("{remark}\n")).collect());
        parts.join("\n")
    }

    /// One row for each entrant, the best first.
    pub fn standings_csv(&self) -> String {
        as_text(|out| self.write_standings_csv(out)).expect("writing to memory succeeds")
    }

    /// One row for each entrant and opponent that have met.
    pub fn cross_table_csv(&self) -> String {
        as_text(|out| self.write_cross_table_csv(out)).expect("writing to memory succeeds")
    }

    /// One row for each game.
    pub fn games_csv(&self) -> String {
        as_text(|out| self.write_games_csv(out)).expect(JOURNAL_STAYS)
    }

    /// Everything but the moves, as one line of JSON. An infinite Elo figure is null.
    pub fn json(&self) -> String {
        as_text(|out| self.write_json(out)).expect(JOURNAL_STAYS)
    }

    pub(super) fn write_standings_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let row = |(rank, entrant)| {
            let rating = self.rating_values(entrant).map(ReportCell::optional).into();
            [
                vec![ReportCell::figure(rank), self.name(entrant)],
                figures(&self.score(entrant)),
                rating,
            ]
            .concat()
        };
        let header = [&["rank", "name"][..], &SCORE_COLUMNS, &RATING_COLUMNS].concat();
        write_csv(&header, self.ranking().into_iter().map(row).map(Ok), out)
    }

    /// Writes a row for each entrant and each submission that was skipped, in the order of their
    /// names, as a teacher's list has them.
    pub(super) fn write_marks_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let tournament = self.tournament();
        let mut rows = Vec::new();
        for (rank, entrant) in self.ranking() {
            let score = self.score(entrant);
            let figures = [
                Some(rank as f64),
                self.rating(entrant).map(|rating| rating.estimate.round() + 0.0),
                score.share().map(|share| (share * 1000.0).round() / 10.0),
                Some(score.games().into()),
                Some(score.forfeits.into()),
            ];
            rows.push((&tournament.entrants[entrant].name, figures, ""));
        }
        for Submission { name, command } in &tournament.skipped {
            rows.push((name, [None; 5], command.as_ref().err().map_or("", String::as_str)));
        }
        rows.sort_by_key(|(name, ..)| name.to_lowercase());
        let cells = rows.into_iter().map(|(name, figures, why)| {
            let figures = figures.map(ReportCell::optional).into();
            Ok([vec![ReportCell::text(name)], figures, vec![ReportCell::text(why)]].concat())
        });
        write_csv(
            &["name", "rank", "rating", "percent", "games", "forfeits", "skipped"],
            cells,
            out,
        )
    }

    /// An entrant's figures in the order of [`RATING_COLUMNS`].
    fn rating_values(&self, entrant: usize) -> [Option<f64>; RATING_COLUMNS.len()] {
        let figures = self.rating(entrant).map(|elo| [elo.estimate, elo.low, elo.high].map(Some));
        figures.unwrap_or_default().map(rounded)
    }

    pub(super) fn write_cross_table_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let row = |Meeting { entrant, opponent, score }| {
            [vec![self.name(entrant), self.name(opponent)], figures(&score)].concat()
        };
        let header = [&["name", "opponent"][..], &SCORE_COLUMNS].concat();
        write_csv(&header, self.meetings().map(row).map(Ok), out)
    }

    pub(super) fn write_games_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let cell = |value: Value| match value {
            Value::String(text) => ReportCell::text(&text),
            Value::Null => ReportCell::text(""),
            figure => ReportCell::figure(figure),
        };
        let rows = self.read_games()?.map(|game| Ok(game_values(&game?).map(cell).into()));
        write_csv(&GAME_COLUMNS, rows, out)
    }

    /// Writes the line of [`json`](Self::json), with only one game in memory at a time.
    ///
    /// # Errors
    /// If the writing fails, or the journal no longer holds the games.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let tournament = self.tournament();

        // A row of the standings or of the cross table is two keys of its own and then a score.
        let name = |entrant: usize| json!(tournament.entrants[entrant].name);
        let with_score = |keys: [(&'static str, Value); 2], score: Score| -> Value {
            let figures = SCORE_COLUMNS.into_iter().zip(score_values(&score).map(number));
            keys.into_iter().chain(figures).chain([("pairs", json!(score.pairs))]).collect()
        };
        let standing = |(rank, entrant): (usize, usize)| {
            let mut row =
                with_score([("rank", rank.into()), ("name", name(entrant))], self.score(entrant));
            for (key, figure) in RATING_COLUMNS.into_iter().zip(self.rating_values(entrant)) {
                row[key] = number(figure);
            }
            row
        };
        let meeting = |Meeting { entrant, opponent, score }| {
            with_score([("name", name(entrant)), ("opponent", name(opponent))], score)
        };
        let game = |game| Value::from_iter(GAME_COLUMNS.into_iter().zip(game_values(&game)));
        let skipped =
            |one: &Submission| json!({ "name": one.name, "why": one.command.as_ref().err() });
        let sprt = tournament.sprt.map(|sprt| {
            let (elo0, elo1) = sprt.hypotheses();
            let (lower, upper) = sprt.bounds();
            json!({
                "elo0": elo0, "elo1": elo1, "lower": lower, "upper": upper,
                "llr": self.llr(), "accepted": self.verdict(), "model": sprt.scale(),
            })
        });

        // The two long lists go out item by item, inside the object that this opens.
        let start = json!({
            "version": VERSION,
            "name": tournament.name,
            "complete": self.is_complete(),
            "played": self.played(),
            "scheduled": tournament.total_games(),
            "repeats": self.repeats(),
            "skipped": tournament.skipped.iter().map(skipped).collect::<Value>(),
            "standings": self.ranking().into_iter().map(standing).collect::<Value>(),
        });
        let start = start.to_string();
        write!(out, "{},\"cross_table\":", start.strip_suffix('}').expect("it is an object"))?;
        write_array(self.meetings().map(meeting).map(Ok), out)?;
        write!(out, ",\"sprt\":{},\"games\":", Value::from(sprt))?;
        write_array(self.read_games()?.map(|result| result.map(game)), out)?;
        writeln!(out, "}}")
    }

    fn name(&self, entrant: usize) -> ReportCell {
        ReportCell::text(&self.tournament().entrants[entrant].name)
    }

    fn meetings(&self) -> impl Iterator<Item = Meeting> {
        let entrants = self.tournament().entrants.len();
        let against_all = move |entrant| {
            (0..entrants).map(move |opponent| Meeting {
                entrant,
                opponent,
                score: self.score_against(entrant, opponent),
            })
        };
        (0..entrants).flat_map(against_all).filter(|meeting| meeting.score.games() > 0)
    }

    /// The board, the clock and the number of games, in one line.
    pub(super) fn terms(&self) -> String {
        let tournament = self.tournament();
        let start = tournament.game.start();
        let rules = tournament.game.rules();
        let pits = start.pits();
        let seeds = start.rows()[0][0];
        let mut terms = vec![match Position::start(pits, seeds) {
            Ok(usual) if usual == start => format!("Kalah({pits},{seeds})"),
            _ => format!("Kalah from {start}"),
        }];
        terms.extend((rules.capture != Capture::Standard).then(|| "empty captures".to_owned()));
        terms.extend(rules.pie.then(|| "pie rule".to_owned()));
        terms.extend((tournament.format == Format::Gauntlet).then(|| "gauntlet".to_owned()));
        if tournament.format == Format::Swiss {
            terms.push(format!("{} Swiss rounds", tournament.swiss_rounds()));
        }
        if tournament.openings != Openings::Balanced && tournament.opening_moves > 0 {
            terms.push(format!("{} openings", tournament.openings.name()));
        }
        terms.push(tournament.time.to_string());
        terms.extend(
            (!tournament.margin.is_zero()).then(|| format!("{:?} to spare", tournament.margin)),
        );
        for entrant in &tournament.entrants {
            terms.extend(
                entrant.time.map(|time| format!("{time} for {}", printable(&entrant.name))),
            );
        }
        terms.push(format!("{} of {} games", self.played(), tournament.total_games()));
        terms.join(", ")
    }

    /// Of two entrants it gives the difference, and of more their joint ratings.
    pub(super) fn standings(&self) -> ReportTable {
        let is_duel = self.tournament().entrants.len() == 2;
        let row = |(rank, entrant)| {
            let score = self.score(entrant);
            vec![
                ReportCell::figure(rank),
                self.name(entrant),
                ReportCell::optional(if is_duel {
                    score.pairs.elo()
                } else {
                    self.rating(entrant)
                }),
                ReportCell::optional(score.share().map(|share| format!("{:.1}%", 100.0 * share))),
                ReportCell::figure(score.games()),
                ReportCell::figure(score.wins),
                ReportCell::figure(score.draws),
                ReportCell::figure(score.losses),
                ReportCell::figure(score.forfeits),
                ReportCell::optional(score.seconds_a_move().map(|seconds| format!("{seconds:.3}"))),
            ]
        };
        let header = [
            "#",
            "Entrant",
            if is_duel { "Elo" } else { "Rating" },
            "Score",
            "Games",
            "Won",
            "Drawn",
            "Lost",
            "Forfeits",
            "s/move",
        ];
        ReportTable::new(&header, self.ranking().into_iter().map(row))
    }

    /// Rows and columns are in the order of the standings.
    fn cross_table(&self) -> ReportTable {
        let order: Vec<usize> = self.ranking().into_iter().map(|(_, entrant)| entrant).collect();
        let cell = |score: Score| match score.pairs.elo() {
            _ if score.games() == 0 => ReportCell::figure("·"),
            Some(elo) if order.len() <= DETAILED_CROSS_TABLE => {
                ReportCell::figure(format!("{}/{}, {elo}", score.points(), score.games()))
            }
            _ => ReportCell::figure(score.points()),
        };
        let row = |(place, &entrant): (usize, &usize)| {
            let cells = order.iter().map(|&opponent| cell(self.score_against(entrant, opponent)));
            [ReportCell::figure(place + 1), self.name(entrant)].into_iter().chain(cells).collect()
        };
        let mut table =
            ReportTable::new(&["", "Points against"], order.iter().enumerate().map(row));
        table.header.extend((1..=order.len()).map(|place| place.to_string()));
        table
    }

    /// What a reader needs to weigh the figures.
    pub(super) fn remarks(&self) -> Vec<String> {
        let tournament = self.tournament();
        let name = |entrant: usize| printable(&tournament.entrants[entrant].name);
        let mut remarks = vec![match tournament.entrants.len() {
            2 => {
                "Elo is against the opponents met, with a 95% interval from game pairs.".to_owned()
            }
            _ => "Ratings are in Elo, fitted together round a mean of 0, with 95% intervals."
                .to_owned(),
        }];
        for Submission { name, command } in &tournament.skipped {
            remarks.extend(command.as_ref().err().map(|why| format!("Skipped {name}: {why}.")));
        }
        if let Some((sprt, llr)) = tournament.sprt.zip(self.llr()) {
            let (elo0, elo1) = sprt.hypotheses();
            let (lower, upper) = sprt.bounds();
            let unit = if sprt.scale() == EloScale::Normalized { "normalised Elo" } else { "Elo" };
            let verdict = match self.verdict() {
                Some(Hypothesis::H1) => {
                    format!("H1 accepted: {elo1:+} {unit} rather than {elo0:+}")
                }
                Some(Hypothesis::H0) => {
                    format!("H0 accepted: {elo0:+} {unit} rather than {elo1:+}")
                }
                None => format!("undecided between {elo0:+} and {elo1:+} {unit}"),
            };
            let ratio = format!("LLR {llr:.2}, bounds {lower:.2} and {upper:.2}");
            remarks.push(format!("SPRT for {}: {verdict} ({ratio}).", name(0)));
        }
        for entrant in 0..tournament.entrants.len() {
            if let moves @ 1.. = self.score(entrant).random_moves {
                remarks.push(format!("Moves made at random for {}: {moves}.", name(entrant)));
            }
        }
        if let repeats @ 1.. = self.repeats() {
            let caveat = "The intervals are narrower than they should be.";
            remarks.push(format!("Games that repeat an earlier one: {repeats}. {caveat}"));
        }
        remarks
    }
}

const GAME_COLUMNS: [&str; 9] = [
    "game",
    "first",
    "second",
    "first_store",
    "second_store",
    "winner",
    "reason",
    "moves",
    "detail",
];

/// A game's figures, in the order of [`GAME_COLUMNS`].
fn game_values(result: &GameResult) -> [Value; GAME_COLUMNS.len()] {
    let record = &result.record;
    let game = result.record.game();
    let [first, second] = Seat::BOTH.map(|seat| game.store(game.side_of(seat)));
    let winner = result.winner().map_or(if result.both_lost { "none" } else { "draw" }, Seat::name);
    [
        result.number.into(),
        record.name(Seat::First).into(),
        record.name(Seat::Second).into(),
        first.into(),
        second.into(),
        winner.into(),
        record.ending().reason().into(),
        game.history().len().into(),
        result.detail.clone().into(),
    ]
}

/// Writes a JSON array, of items that print as JSON.
pub(super) fn write_array(
    items: impl Iterator<Item = io::Result<impl Display>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, "[")?;
    for (index, item) in items.enumerate() {
        let separator = if index == 0 { "" } else { "," };
        write!(out, "{separator}{}", item?)?;
    }
    write!(out, "]")
}

/// A score's figures to four decimal places, in the order of [`SCORE_COLUMNS`].
fn score_values(score: &Score) -> [Option<f64>; SCORE_COLUMNS.len()] {
    let elo = score.pairs.elo();
    let count = |count: u32| Some(f64::from(count));
    [
        count(score.games()),
        count(score.wins),
        count(score.draws),
        count(score.losses),
        Some(score.points()),
        score.share(),
        elo.map(|elo| elo.estimate),
        elo.map(|elo| elo.low),
        elo.map(|elo| elo.high),
        count(score.forfeits),
        count(score.random_moves),
        score.seconds_a_move(),
    ]
    .map(rounded)
}

fn rounded(value: Option<f64>) -> Option<f64> {
    value.filter(|value| value.is_finite()).map(|value| (value * 1e4).round() / 1e4 + 0.0)
}

fn figures(score: &Score) -> Vec<ReportCell> {
    score_values(score).map(ReportCell::optional).into()
}

/// A whole number is written without a fraction.
fn number(value: Option<f64>) -> Value {
    match value {
        Some(whole) if whole.fract() == 0.0 => json!(whole as i64),
        value => json!(value),
    }
}

#[cfg(test)]
mod tests {
    use crate::tournament::results::tests::duel;

    #[test]
    fn names_stay_text_in_every_report() {
        let names = ["=1+1, \"x\"", "</script><b>\x1b[2J{{games}}"];
        let results = duel(names, None, &[(1, 0), (2, 0)]);
        assert!(results.standings_csv().contains("\n1,\"'=1+1, \"\"x\"\"\",2,2,0,0,2,1,,"));
        assert!(results.games_csv().contains("\n1,\"'=1+1, "));
        assert!(results.cross_table_csv().contains("\n\"'=1+1, "));
        assert!(!results.text().contains('\x1b'));
        let page = results.html();
        assert!(page.contains("&lt;/script&gt;&lt;b&gt;\u{fffd}[2J{{games}}</td>"));
        assert!(!page.contains("</script><b>"));
        let json: serde_json::Value = serde_json::from_str(&results.json()).unwrap();
        assert_eq!(json["standings"][1]["name"], names[1]);
    }

    #[test]
    fn columns_line_up_under_wide_letters() {
        let text = duel(["将棋", "b"], None, &[(1, 0), (2, 0), (3, 0), (4, 1)]).standings().text();
        let expected = "\
#  Entrant            Elo  Score  Games  Won  Drawn  Lost  Forfeits  s/move
1  将棋     +191 (> -348)  75.0%      4    3      0     1         1
2  b        -191 (< +348)  25.0%      4    1      0     3         3
";
        assert_eq!(text, expected);
    }
}
