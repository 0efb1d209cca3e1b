//! Presses, drags and releases on the board, turned into edits.

use std::sync::Arc;

use eframe::egui::{
    self, CursorIcon, Event, Key, Modifiers, PointerButton, Popup, Pos2, Response, StrokeKind, Ui,
    vec2,
};
use num_bigint::BigInt;
use plansza_automata::wireworld::{CONDUCTOR, EMPTY};
use plansza_automata::{Bounds, Point};
use plansza_circuits::Object;
use plansza_live::{BigPoint, Command, Edit, Pick, Piece, Stroke};

use super::{Lens, Scheme, View};
use crate::action::has_keyboard;
use crate::notice::{Notice, Notices};
use crate::workbench::hand::{Held, Tool};
use crate::workbench::{Hand, Link};

/// The points that an arrow key pans by.
const ARROW_PAN: f32 = 80.0;

enum Gesture {
    Pan {
        last: Pos2,
        has_moved: bool,
    },
    /// In the state that it paints.
    Stroke(Stroke, u8),
    Marquee {
        from: BigPoint,
        to: BigPoint,
    },
    /// Of the selection, which shows once the command `after` has picked it.
    Carry {
        from: BigPoint,
        to: BigPoint,
        after: u64,
    },
}

#[derive(Default)]
pub struct Pointer {
    gesture: Option<(PointerButton, Gesture)>,
    /// A stroke that stays in sight until its edit has been made.
    sent: Option<(u64, Stroke, u8)>,
    cell: Option<BigPoint>,
}

fn difference(to: &BigPoint, from: &BigPoint) -> BigPoint {
    to.clone() - from.clone()
}

/// The rectangle with these two corner cells.
fn spanning(a: &BigPoint, b: &BigPoint) -> Bounds {
    let cell = |Point { x, y }: &BigPoint| Bounds::new(x.clone(), y.clone(), 1u32, 1u32);
    cell(a).union(&cell(b))
}

fn state_at(link: &Link, Point { x, y }: &BigPoint) -> u8 {
    link.frame().pattern().cells().state(x.clone(), y.clone())
}

/// How far to move a piece in hand so that it is at `spot`, with its ports on any that are close.
fn offset_for(piece: &Piece, spot: &BigPoint, link: &Link) -> BigPoint {
    let by = difference(spot, &piece.middle());
    link.frame()
        .schematic
        .as_ref()
        .map_or(by.clone(), |schematic| schematic.snap(&piece.objects, &by))
}

fn is_selected(link: &Link, spot: &BigPoint) -> bool {
    let selection = link.status.selection.as_ref();
    selection.is_some_and(|selection| selection.area.contains(&spanning(spot, spot)))
}

impl Pointer {
    pub fn is_idle(&self) -> bool {
        self.gesture.is_none()
    }

    /// The cell under the pointer.
    pub fn cell(&self) -> Option<&BigPoint> {
        self.cell.as_ref()
    }

    pub fn marquee(&self) -> Option<Bounds> {
        match &self.gesture {
            Some((_, Gesture::Marquee { from, to })) if from != to => Some(spanning(from, to)),
            _ => None,
        }
    }

    /// The piece that moves with the pointer, and how far it is from where it lies.
    pub fn carried(&self, link: &Link, hand: &Hand) -> Option<(Arc<Piece>, BigPoint)> {
        match (&self.gesture, &hand.held) {
            (Some((_, Gesture::Carry { from, to, after })), _)
                if link.has_done(*after) && from != to =>
            {
                Some((Arc::clone(link.piece()?), difference(to, from)))
            }
            (_, Some(Held { piece, .. })) => {
                Some((Arc::clone(piece), offset_for(piece, self.cell()?, link)))
            }
            _ => None,
        }
    }

    /// Goes through the events one by one, so that a quick stroke keeps its bends.
    pub fn update(
        &mut self,
        ui: &Ui,
        board: &Response,
        view: &mut View,
        link: &Link,
        hand: &mut Hand,
        notices: &mut Notices,
    ) {
        let context = ui.ctx();
        let is_ours = |point: Pos2| {
            let uncovered = context.layer_id_at(point).is_none_or(|layer| layer == board.layer_id);
            board.rect.contains(point) && uncovered && !Popup::is_any_open(context)
        };
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button, pressed: true, .. } if is_ours(pos) => {
                    let gesture = match button {
                        PointerButton::Primary => begin(pos, view, link, hand, notices),
                        _ => Some(Gesture::Pan { last: pos, has_moved: false }),
                    };
                    self.gesture = gesture.map(|gesture| (button, gesture));
                }
                Event::PointerMoved(point) => self.drag(point, view, link, hand.tool),
                Event::PointerButton { pos, button, pressed: false, .. } => {
                    self.drag(pos, view, link, hand.tool);
                    if let Some((_, gesture)) = self.gesture.take_if(|gesture| gesture.0 == button)
                    {
                        self.finish(gesture, button, link, hand);
                    }
                }
                Event::Key { key, pressed: true, modifiers, .. } if has_keyboard(ui) => {
                    press_arrow(key, modifiers, view, link);
                }
                _ => {}
            }
        }
        self.sent.take_if(|sent| link.has_done(sent.0));
        let point = context.pointer_hover_pos().filter(|&point| is_ours(point) || !self.is_idle());
        self.cell = point.map(|point| view.cell_at(point));
        if let Some(spot) = &self.cell {
            context.set_cursor_icon(match (&self.gesture, hand.tool) {
                (Some((_, Gesture::Pan { .. } | Gesture::Carry { .. })), _) => CursorIcon::Grabbing,
                _ if hand.held.is_some() => CursorIcon::Crosshair,
                (None, Tool::Select) if is_selected(link, spot) => CursorIcon::Move,
                (_, Tool::Select) => CursorIcon::Default,
                (_, tool) if tool == Tool::Pan || !view.is_close() => CursorIcon::Grab,
                _ => CursorIcon::Crosshair,
            });
        }
    }

    fn drag(&mut self, point: Pos2, view: &mut View, link: &Link, tool: Tool) {
        let Some((_, gesture)) = &mut self.gesture else { return };
        let spot = view.cell_at(point);
        match gesture {
            Gesture::Pan { last, .. } if *last == point => {}
            Gesture::Pan { last, has_moved } => {
                view.pan(point - *last);
                (*last, *has_moved) = (point, true);
            }
            Gesture::Stroke(stroke, _) => match tool {
                Tool::Line if link.rule().is_wireworld() => stroke.wire_to(&spot),
                Tool::Line | Tool::Electron => stroke.rule_to(&spot),
                _ => stroke.extend_to(&spot),
            },
            Gesture::Marquee { to, .. } | Gesture::Carry { to, .. } => *to = spot,
        }
    }

    fn finish(&mut self, gesture: Gesture, button: PointerButton, link: &Link, hand: &mut Hand) {
        let command = match gesture {
            Gesture::Pan { has_moved: false, .. } if button == PointerButton::Secondary => {
                return hand.empty();
            }
            Gesture::Pan { .. } => return,
            Gesture::Stroke(stroke, _) if hand.tool == Tool::Electron => {
                Command::Edit(Edit::Inject(stroke))
            }
            Gesture::Stroke(stroke, state) => {
                return self.sent =
                    Some((link.edit(Edit::Paint(stroke.clone(), state)), stroke, state));
            }
            Gesture::Marquee { from, to } if from == to => Command::Deselect,
            Gesture::Marquee { from, to } => Command::Select(Pick::Area(spanning(&from, &to))),
            Gesture::Carry { from, to, .. } if from == to => return,
            Gesture::Carry { from, to, .. } => Command::Edit(Edit::Move(difference(&to, &from))),
        };
        link.send(command);
    }

    /// The stroke so far, and the cell that a tool would touch.
    pub fn paint(&self, lens: &Lens, scheme: Scheme, hand: &Hand) {
        let drawing = match &self.gesture {
            Some((_, Gesture::Stroke(stroke, state))) if hand.tool != Tool::Electron => {
                Some((stroke, *state))
            }
            _ => None,
        };
        for (stroke, state) in self.sent.iter().map(|sent| (&sent.1, sent.2)).chain(drawing) {
            let colour = if state == EMPTY { scheme.board() } else { scheme.cell(state) };
            for spot in stroke.places() {
                lens.painter.rect_filled(lens.cell(&spot), 0.0, colour);
            }
        }
        let touches_cells = hand.held.is_none() && !matches!(hand.tool, Tool::Pan | Tool::Select);
        if let Some(spot) = self.cell().filter(|_| touches_cells && lens.scale() >= 4.0) {
            let edge = egui::Stroke::new(1.5, scheme.colours().accent);
            lens.painter.rect_stroke(lens.cell(spot), 1.0, edge, StrokeKind::Middle);
        }
    }
}

/// What a press of the main button starts, if it is not done at once.
fn begin(
    point: Pos2,
    view: &View,
    link: &Link,
    hand: &mut Hand,
    notices: &mut Notices,
) -> Option<Gesture> {
    let spot = view.cell_at(point);
    if let Some(Held { piece, .. }) = &hand.held {
        link.edit(Edit::Place(Arc::clone(piece), offset_for(piece, &spot, link)));
        hand.held.take_if(|held| !held.lasting);
        return None;
    }
    let pen = if link.rule().is_wireworld() { CONDUCTOR } else { 1 };
    let state = match hand.tool {
        Tool::Select => return Some(begin_selecting(spot, link)),
        Tool::Pan => return Some(Gesture::Pan { last: point, has_moved: false }),
        _ if !view.is_close() => {
            notices.add(Notice::news("Zoom in to work on single cells"));
            return Some(Gesture::Pan { last: point, has_moved: false });
        }
        Tool::Probe | Tool::Input => {
            let [x, y] = [&spot.x, &spot.y].map(|at| i64::try_from(at).unwrap_or(i64::MAX));
            let terminal = if hand.tool == Tool::Probe {
                Object::probe("out", x, y)
            } else {
                Object::input("in", x, y)
            };
            link.edit(Edit::Add(terminal));
            return None;
        }
        Tool::Erase => EMPTY,
        // A stroke that starts on a live cell rubs out.
        Tool::Draw if pen == 1 && state_at(link, &spot) == 1 => EMPTY,
        Tool::Draw | Tool::Line | Tool::Electron => pen,
    };
    Some(Gesture::Stroke(Stroke::at(spot), state))
}

fn begin_selecting(spot: BigPoint, link: &Link) -> Gesture {
    let schematic = link.frame().schematic.as_ref();
    let (from, to) = (spot.clone(), spot.clone());
    if is_selected(link, &spot) {
        Gesture::Carry { from, to, after: link.send(Command::Pause) }
    } else if schematic.is_some_and(|schematic| schematic.object_at(&spot).is_some()) {
        Gesture::Carry { from, to, after: link.send(Command::Select(Pick::Object(spot))) }
    } else {
        Gesture::Marquee { from, to }
    }
}

fn press_arrow(key: Key, modifiers: Modifiers, view: &mut View, link: &Link) {
    let way: [i8; 2] = match key {
        Key::ArrowLeft => [-1, 0],
        Key::ArrowRight => [1, 0],
        Key::ArrowUp => [0, -1],
        Key::ArrowDown => [0, 1],
        _ => return,
    };
    let way = way.map(|way| way * if modifiers.shift { 8 } else { 1 });
    if link.piece().is_some() {
        link.edit(Edit::Move(Point::new(way[0], way[1]).map(BigInt::from)));
    } else {
        view.pan(vec2(way[0].into(), way[1].into()) * -ARROW_PAN);
    }
}
