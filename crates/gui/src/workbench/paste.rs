//! Taking what was pasted in hand, and asking first if any of it would be lost.

use eframe::egui::Context;
use plansza_automata::{Rule, Topology};
use plansza_circuits::is_circuit_rule;
use plansza_host::grouped;
use plansza_live::{Drawing, Edit, Failure, Mismatch, Piece};

use super::{Hand, Link, Opening};
use crate::game::GameKind;
use crate::question::{Answer, ask};

const NAME: &str = "clipboard";

/// What was on the clipboard, under its own rule.
pub struct Pasted {
    /// With its board.
    rule: Rule,
    piece: Piece,
    /// It as a document, unless that would lose its parts.
    drawing: Option<Drawing>,
}

#[derive(Clone, Copy)]
enum PasteChoice {
    /// The board changes to the pasted rule.
    TakeRule,
    /// The board stays as it is, and gets what suits it.
    Adapt,
    Open,
}

/// A paste that waits for the user's word.
pub struct PasteQuestion {
    pasted: Pasted,
    reason: String,
    choices: Vec<(PasteChoice, &'static str)>,
}

impl Pasted {
    pub fn of_drawing(drawing: Drawing) -> Result<Self, Failure> {
        let rule = *drawing.pattern.rule();
        let piece =
            Piece::of(&drawing, &rule).ok_or_else(|| Failure::new("the pattern has no cells"))?;
        Ok(Self { rule, piece, drawing: Some(drawing) })
    }

    pub fn of_piece(piece: &Piece) -> Self {
        let drawing = piece.objects.is_empty().then(|| piece.pattern().clone().into());
        Self { rule: *piece.pattern().rule(), piece: piece.clone(), drawing }
    }

    /// Takes it in hand if nothing is lost by that, and otherwise gives the question to ask.
    pub fn offer(
        self,
        link: &Link,
        hand: &mut Hand,
        replacement: &mut Option<Opening>,
    ) -> Option<PasteQuestion> {
        let target = link.frame().drawing();
        let is_empty = target.pattern.cells().is_empty();
        match Mismatch::between(&self.rule, &self.piece, &target) {
            None => hand.take(self.piece, NAME, false),

            // An empty board has nothing to lose, and so becomes what the pattern needs.
            Some(Mismatch::Rule { .. } | Mismatch::Board | Mismatch::Part(_))
                if is_empty && is_circuit_rule(&self.rule) && self.drawing.is_some() =>
            {
                self.carry_out(PasteChoice::Open, link, hand, replacement);
            }
            Some(Mismatch::Rule { .. } | Mismatch::Board)
                if is_empty && target.can_take(&self.rule) =>
            {
                self.carry_out(PasteChoice::TakeRule, link, hand, replacement);
            }
            Some(mismatch) => return Some(PasteQuestion::new(self, &mismatch, &target)),
        }
        None
    }

    fn carry_out(
        self,
        choice: PasteChoice,
        link: &Link,
        hand: &mut Hand,
        replacement: &mut Option<Opening>,
    ) {
        match choice {
            PasteChoice::TakeRule => {
                // Cells that are there keep their board, which they may need all of.
                let is_empty = link.frame().pattern().cells().is_empty();
                let brings_board = is_empty && self.rule.topology() != Topology::PLANE;
                let rule =
                    if brings_board { self.rule } else { self.rule.on(link.rule().topology()) };
                link.edit(Edit::Rule(rule));
                hand.take(self.piece, NAME, false);
            }
            PasteChoice::Adapt if self.keeps_objects(link) => hand.take(self.piece, NAME, false),
            PasteChoice::Adapt => hand.take(self.piece.cells_for(link.rule()), NAME, false),
            PasteChoice::Open => {
                *replacement = self.drawing.map(|drawing| Opening::new(drawing, NAME));
            }
        }
    }

    /// Whether it has parts or wires, and the board can have them all.
    fn keeps_objects(&self, link: &Link) -> bool {
        let as_if_under_own_rule =
            Mismatch::between(link.rule(), &self.piece, &link.frame().drawing());
        link.is_circuit() && !self.piece.objects.is_empty() && as_if_under_own_rule.is_none()
    }
}

impl PasteQuestion {
    fn new(pasted: Pasted, mismatch: &Mismatch, target: &Drawing) -> Self {
        let rule = pasted.rule;
        let own = target.pattern.rule();
        let mut choices = Vec::new();
        let reason = match mismatch {
            Mismatch::Game => {
                choices.push((PasteChoice::Adapt, "Paste its shape"));
                let game = GameKind::of_rule(&rule).name();
                format!(
                    "It belongs to {game}. Here it would keep its shape, but not its states or its rule."
                )
            }
            Mismatch::Rule { lost } => {
                if target.can_take(&rule) {
                    choices.push((PasteChoice::TakeRule, "Switch to its rule"));
                }
                choices.push((PasteChoice::Adapt, "Keep this rule"));
                let all = grouped(pasted.piece.pattern().cells().population());
                let loss = match lost.bits() {
                    0 => String::new(),
                    _ => format!(", which has no state for {} of its {all} cells", grouped(lost)),
                };
                format!("Its rule is {rule}, and this board's is {own}{loss}.")
            }
            Mismatch::Board => {
                choices.push((PasteChoice::Adapt, "Paste its cells"));
                format!("It has a board of its own: its rule is {rule}, and the one here is {own}.")
            }
            Mismatch::Part(name) => {
                choices.push((PasteChoice::Adapt, "Paste its cells"));
                format!("It has a part “{name}”, which this circuit defines in another shape.")
            }
        };

        // What loses nothing is offered first.
        if pasted.drawing.is_some() {
            choices.insert(choices.len() - 1, (PasteChoice::Open, "Open it instead"));
        }
        Self { pasted, reason, choices }
    }

    /// Shows the question for one frame, and gives it back if it has no answer yet.
    pub fn show(
        self,
        context: &Context,
        link: &Link,
        hand: &mut Hand,
        replacement: &mut Option<Opening>,
    ) -> Option<Self> {
        let reasons = std::slice::from_ref(&self.reason);
        match ask(context, "This pattern does not suit the board", reasons, &self.choices) {
            Answer::Waiting => return Some(self),
            Answer::Cancelled => {}
            Answer::Chosen(choice) => self.pasted.carry_out(choice, link, hand, replacement),
        }
        None
    }
}
