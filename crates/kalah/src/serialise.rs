//! The serialised forms of moves and results, whose keys are those of the commands' JSON.
//!
//! A move is a pit's number or the text `swap`. A value is a whole number if it is exact, and else
//! its estimate. Positions, records, players and capture rules are their own text forms.

use serde::de::{Deserializer, Error};
use serde::ser::{SerializeStruct, Serializer};
use serde::{Deserialize, Serialize};

use crate::tree::difference;
use crate::{
    Analysis, Answer, Branch, Capture, DecisionTree, Ending, Level, Losses, Move, MoveValue,
    Outcome, Pit, PitError, Player, Position, ProofProgress, Puzzle, Question, Record, Review,
    Scope, Seat, Side, Value, Verdict,
};

plansza_host::serde_as_text!(Answer, Capture, Level, Player, Position, Question, Record);

impl Serialize for Side {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.pit() {
            Some(pit) => pit.number().serialize(serializer),
            None => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum NumberOrText {
            Number(usize),
            Text(String),
        }
        let choice = match NumberOrText::deserialize(deserializer)? {
            NumberOrText::Number(number) => Pit::new(number).map(Self::Sow).ok_or(PitError),
            NumberOrText::Text(text) => text.parse(),
        };
        choice.map_err(Error::custom)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.exact() {
            Some(exact) => serializer.serialize_i32(exact),
            None => serializer.serialize_f64(self.estimate.into()),
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let winner = self.winner.map_or("draw", Side::name);
        let mut object = serializer.serialize_struct("Outcome", 6)?;
        object.serialize_field("south", &self.south)?;
        object.serialize_field("north", &self.north)?;
        object.serialize_field("winner", &(self.ending != Ending::Unfinished).then_some(winner))?;
        object.serialize_field("reason", self.ending.reason())?;
        object.serialize_field("moves", &self.moves)?;
        object.serialize_field("swapped", &self.swapped)?;
        object.end()
    }
}

/// What is proven of a value, beside the value itself.
#[derive(Serialize)]
struct BoundKeys {
    exact: bool,
    lower: i32,
    upper: i32,
}

impl From<Value> for BoundKeys {
    fn from(value: Value) -> Self {
        Self { exact: value.exact().is_some(), lower: value.lower, upper: value.upper }
    }
}

#[derive(Serialize)]
struct MoveValueKeys<'a> {
    r#move: Move,
    value: Value,
    #[serde(flatten)]
    bounds: BoundKeys,
    line: &'a [Move],
}

impl Serialize for MoveValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { choice, value, ref line } = *self;
        MoveValueKeys { r#move: choice, value, bounds: value.into(), line }.serialize(serializer)
    }
}

#[derive(Serialize)]
struct AnalysisKeys<'a> {
    value: Value,
    best: Option<Move>,
    #[serde(flatten)]
    bounds: BoundKeys,
    line: &'a [Move],
    depth: u32,
    nodes: u64,
    seconds: f64,
    nodes_per_second: u64,
    table_seeds: Option<u32>,
    /// Only if every move was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a [MoveValue]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<NodeKeys<'a>>,
}

impl<'a> From<&'a Analysis> for AnalysisKeys<'a> {
    fn from(analysis: &'a Analysis) -> Self {
        Self {
            value: analysis.value,
            best: analysis.best().map(|best| best.choice),
            bounds: analysis.value.into(),
            line: analysis.best().map_or(&[], |best| &best.line),
            depth: analysis.depth,
            nodes: analysis.nodes,
            seconds: analysis.time.as_secs_f64(),
            nodes_per_second: analysis.nodes_per_second(),
            table_seeds: analysis.table_seeds,
            moves: (analysis.scope == Scope::EveryMove).then_some(&analysis.moves),
            tree: None,
        }
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AnalysisKeys::from(self).serialize(serializer)
    }
}

/// A node of a decision tree.
#[derive(Serialize)]
struct NodeKeys<'a> {
    south: u16,
    north: u16,
    difference: i32,
    /// The move that leads here; none at the root.
    #[serde(flatten)]
    branch: Option<BranchKeys>,
    children: &'a [Branch],
}

#[derive(Serialize)]
struct BranchKeys {
    side: Side,
    r#move: Move,
    value: Value,
    exact: bool,
    events: Vec<&'static str>,
}

impl<'a> NodeKeys<'a> {
    fn new(stores: [u16; 2], branch: Option<BranchKeys>, children: &'a [Branch]) -> Self {
        let [south, north] = stores;
        Self { south, north, difference: difference(stores), branch, children }
    }
}

impl Serialize for Branch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let branch = BranchKeys {
            side: self.played.side,
            r#move: self.played.choice,
            value: self.value_for_south(),
            exact: self.value.exact().is_some(),
            events: self.played.events(),
        };
        NodeKeys::new(self.stores, Some(branch), &self.branches).serialize(serializer)
    }
}

impl Serialize for DecisionTree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tree = Some(NodeKeys::new(self.stores, None, &self.branches));
        AnalysisKeys { tree, ..AnalysisKeys::from(&self.analysis) }.serialize(serializer)
    }
}

#[derive(Serialize)]
struct ReviewKeys<'a> {
    moves: Vec<VerdictKeys<'a>>,
    given_away: SeatKeys,
    /// The number of the move that decided the game.
    decided: Option<usize>,
}

#[derive(Serialize)]
struct SeatKeys {
    first: f64,
    second: f64,
}

#[derive(Serialize)]
struct VerdictKeys<'a> {
    /// Counted from 1.
    number: usize,
    side: Side,
    r#move: Move,
    before: Value,
    after: Value,
    exact: bool,
    given_away: f64,
    better: Option<Move>,
    line: &'a [Move],
    reasons: Vec<&'static str>,
    why: Option<String>,
}

impl<'a> VerdictKeys<'a> {
    fn new(number: usize, verdict: &'a Verdict) -> Self {
        Self {
            number,
            side: verdict.played.side,
            r#move: verdict.played.choice,
            before: verdict.before,
            after: verdict.after,
            exact: verdict.is_exact(),
            given_away: verdict.given_away().into(),
            better: verdict.better(),
            line: &verdict.line,
            reasons: verdict.reasons.iter().map(|reason| reason.name()).collect(),
            why: verdict.explanation(),
        }
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let first_number = self.unreviewed + 1;
        let numbered = (first_number..).zip(&self.verdicts);
        let [first, second] = Seat::BOTH.map(|seat| self.given_away(seat).into());
        let keys = ReviewKeys {
            moves: numbered.map(|(number, verdict)| VerdictKeys::new(number, verdict)).collect(),
            given_away: SeatKeys { first, second },
            decided: self.deciding_move().map(|index| first_number + index),
        };
        keys.serialize(serializer)
    }
}

impl Serialize for Losses {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Losses", 8)?;
        object.serialize_field("name", &self.name)?;
        object.serialize_field("games", &self.games)?;
        object.serialize_field("moves", &self.moves)?;
        object.serialize_field("mistakes", &self.mistakes)?;
        object.serialize_field("given_away", &self.given_away)?;
        object.serialize_field("given_away_a_move", &self.a_move())?;
        object.serialize_field("worst", &self.worst)?;
        object.serialize_field("exact", &!self.is_estimate)?;
        object.end()
    }
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Puzzle", 5)?;
        object.serialize_field("position", &self.game.view(Side::South))?;
        object.serialize_field("to_move", &self.game.to_move())?;
        object.serialize_field("best", &self.answer().choice)?;
        object.serialize_field("value", &self.answer().value)?;
        object.serialize_field("moves", &self.moves)?;
        object.end()
    }
}

#[derive(Serialize)]
struct ProgressKeys<'a> {
    #[serde(flatten)]
    analysis: &'a Analysis,
    answers: u64,
    nodes_left: Option<f64>,
    seconds_left: Option<f64>,
}

impl Serialize for ProofProgress {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys = ProgressKeys {
            analysis: &self.analysis,
            answers: self.answers,
            nodes_left: self.nodes_left.map(f64::round),
            seconds_left: self.seconds_left().map(f64::round),
        };
        keys.serialize(serializer)
    }
}
