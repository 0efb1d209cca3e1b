//! A drawing that is ready to be put on the workbench.

use plansza_automata::{Pattern, Rule, RunOptions};
use plansza_circuits::Example;
use plansza_live::{Drawing, Session};

use crate::game::GameKind;

pub struct Opening {
    pub(super) session: Session,
    pub(super) name: String,
    /// Whether to start it at once.
    pub(super) playing: bool,
    /// Whether the camera stays where it is.
    pub keeps_view: bool,
    /// Whether it is the user's work, and is nowhere else.
    pub is_unsaved: bool,
    /// Whether it is to get a tab of its own, even if the one in sight could be spared.
    pub is_beside: bool,
}

impl Opening {
    pub fn new(drawing: Drawing, name: &str) -> Self {
        let session = Session::new(drawing, RunOptions::default());
        Self {
            session,
            name: name.to_owned(),
            playing: false,
            keeps_view: false,
            is_unsaved: false,
            is_beside: false,
        }
    }

    /// What a game shows at the start.
    pub fn first(game: GameKind) -> Self {
        const GUN: &str = "gosper-glider-gun";
        match game {
            GameKind::Wireworld => {
                Self::example(Example::named("full-adder").expect("it is built in"))
            }
            _ => Self::new(Pattern::classic(GUN).expect("it is built in").into(), GUN),
        }
    }

    pub fn example(example: Example) -> Self {
        let mut opening = Self::new(example.circuit().into(), example.name);
        opening.demonstrate();
        opening
    }

    /// For something built in or shared. A circuit with no electrons of its own has its first input
    /// fed, so that there is something to see.
    pub fn demonstrate(&mut self) {
        let frame = self.session.frame().clone();
        if let Some(input) = frame.signals.list.first().filter(|_| frame.population.bits() == 0) {
            self.session.hold(&input.name, true);
        }
    }

    pub(super) fn playing(self) -> Self {
        Self { playing: true, ..self }
    }

    pub(super) fn unsaved(self) -> Self {
        Self { is_unsaved: true, ..self }
    }

    pub(super) fn beside(self) -> Self {
        Self { is_beside: true, ..self }
    }

    pub fn drawing(&self) -> Drawing {
        self.session.frame().drawing()
    }

    pub fn rule(&self) -> &Rule {
        self.session.frame().pattern().rule()
    }
}
