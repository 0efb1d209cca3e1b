//! Presses, drags and releases on the board, turned into edits.

use std::sync::Arc;

use eframe::egui::{
    self, CursorIcon, Event, Key, Modifiers, PointerButton, Popup, Pos2, Response, Shape, Ui, vec2,
};
use num_bigint::BigInt;
use plansza_automata::{Bounds, Point};
use plansza_circuits::Object;
use plansza_live::{BigPoint, Command, Edit, Pick, Piece, Stroke};

use super::{CellPainter, Scheme, View};
use crate::action::has_keyboard;
use crate::notice::{Notice, Notices};
use crate::workbench::hand::{Held, Tool};
use crate::workbench::{Hand, Link};

/// The points that an arrow key pans by.
const ARROW_PAN: f32 = 80.0;
/// With Shift, an arrow key goes this many times as far.
const SHIFTED_STEP: i8 = 8;
/// The state that the eraser leaves, in every rule.
const EMPTY: u8 = 0;

enum Gesture {
    Pan {
        last: Pos2,
        has_moved: bool,
    },
    Stroke(Painting),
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

/// A stroke, and the state that it paints.
struct Painting {
    stroke: Stroke,
    state: u8,
}

/// A gesture under way, and the button whose release ends it.
struct Drag {
    button: PointerButton,
    gesture: Gesture,
}

/// A finished stroke, which stays in sight until its command has been carried out.
struct SentPainting {
    command: u64,
    painting: Painting,
}

/// A piece that moves with the pointer.
pub struct Carried {
    pub piece: Arc<Piece>,
    /// How far it is from where it lies.
    pub by: BigPoint,
}

#[derive(Default)]
pub struct Pointer {
    drag: Option<Drag>,
    sent: Option<SentPainting>,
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
        self.drag.is_none()
    }

    fn gesture(&self) -> Option<&Gesture> {
        self.drag.as_ref().map(|drag| &drag.gesture)
    }

    /// The cell under the pointer.
    pub fn cell(&self) -> Option<&BigPoint> {
        self.cell.as_ref()
    }

    pub fn marquee(&self) -> Option<Bounds> {
        match self.gesture()? {
            Gesture::Marquee { from, to } if from != to => Some(spanning(from, to)),
            _ => None,
        }
    }

    /// The selection while it is dragged, or else the piece in hand.
    pub fn carried(&self, link: &Link, hand: &Hand) -> Option<Carried> {
        if let Some(Gesture::Carry { from, to, after }) = self.gesture()
            && link.has_done(*after)
            && from != to
        {
            return Some(Carried { piece: Arc::clone(link.piece()?), by: difference(to, from) });
        }
        let piece = Arc::clone(&hand.held.as_ref()?.piece);
        Some(Carried { by: offset_for(&piece, self.cell()?, link), piece })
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
                    self.drag = gesture.map(|gesture| Drag { button, gesture });
                }
                Event::PointerMoved(point) => self.drag(point, view, link, hand.tool),
                Event::PointerButton { pos, button, pressed: false, .. } => {
                    self.drag(pos, view, link, hand.tool);
                    if let Some(drag) = self.drag.take_if(|drag| drag.button == button) {
                        self.finish(drag, link, hand);
                    }
                }
                Event::Key { key, pressed: true, modifiers, .. } if has_keyboard(ui) => {
                    press_arrow(key, modifiers, view, link);
                }
                _ => {}
            }
        }
        self.sent.take_if(|sent| link.has_done(sent.command));
        let point = context.pointer_hover_pos().filter(|&point| is_ours(point) || !self.is_idle());
        self.cell = point.map(|point| view.cell_at(point));
        if let Some(spot) = &self.cell {
            context.set_cursor_icon(self.cursor_over(spot, view, link, hand));
        }
    }

    /// The cursor that shows what a press would do, or what the drag is doing.
    fn cursor_over(&self, spot: &BigPoint, view: &View, link: &Link, hand: &Hand) -> CursorIcon {
        match (self.gesture(), hand.tool) {
            (Some(Gesture::Pan { .. } | Gesture::Carry { .. }), _) => CursorIcon::Grabbing,
            _ if hand.held.is_some() => CursorIcon::Crosshair,
            (None, Tool::Select) if is_selected(link, spot) => CursorIcon::Move,
            (_, Tool::Select) => CursorIcon::Default,
            (_, tool) if tool == Tool::Pan || !view.is_close() => CursorIcon::Grab,
            _ => CursorIcon::Crosshair,
        }
    }

    fn drag(&mut self, point: Pos2, view: &mut View, link: &Link, tool: Tool) {
        let Some(Drag { gesture, .. }) = &mut self.drag else { return };
        let spot = view.cell_at(point);
        match gesture {
            Gesture::Pan { last, .. } if *last == point => {}
            Gesture::Pan { last, has_moved } => {
                view.pan(point - *last);
                *last = point;
                *has_moved = true;
            }
            Gesture::Stroke(Painting { stroke, .. }) => match tool {
                Tool::Line if link.is_circuit() => stroke.wire_to(&spot),
                Tool::Line | Tool::Electron => stroke.rule_to(&spot),
                _ => stroke.extend_to(&spot),
            },
            Gesture::Marquee { to, .. } | Gesture::Carry { to, .. } => *to = spot,
        }
    }

    fn finish(&mut self, Drag { button, gesture }: Drag, link: &Link, hand: &mut Hand) {
        let command = match gesture {
            Gesture::Pan { has_moved: false, .. } if button == PointerButton::Secondary => {
                return hand.empty();
            }
            Gesture::Pan { .. } => return,
            Gesture::Stroke(Painting { stroke, .. }) if hand.tool == Tool::Electron => {
                Command::Edit(Edit::Inject(stroke))
            }
            Gesture::Stroke(painting) => {
                let command = link.edit(Edit::Paint(painting.stroke.clone(), painting.state));
                self.sent = Some(SentPainting { command, painting });
                return;
            }
            Gesture::Marquee { from, to } if from == to => Command::Deselect,
            Gesture::Marquee { from, to } => Command::Select(Pick::Area(spanning(&from, &to))),
            Gesture::Carry { from, to, .. } if from == to => return,
            Gesture::Carry { from, to, .. } => Command::Edit(Edit::Move(difference(&to, &from))),
        };
        link.send(command);
    }

    /// The stroke so far, and the cell that a tool would touch.
    pub fn paint(&self, painter: &CellPainter, scheme: Scheme, hand: &Hand) {
        let under_way = match self.gesture() {
            Some(Gesture::Stroke(painting)) if hand.tool != Tool::Electron => Some(painting),
            _ => None,
        };
        let sent = self.sent.iter().map(|sent| &sent.painting);
        for &Painting { ref stroke, state } in sent.chain(under_way) {
            let colour = if state == EMPTY { scheme.board() } else { scheme.cell(state) };
            painter.fill_cells(stroke.places(), colour);
        }
        let touches_cells = hand.held.is_none() && !matches!(hand.tool, Tool::Pan | Tool::Select);
        if let Some(spot) = self.cell().filter(|_| touches_cells && painter.scale() >= 4.0) {
            let edge = egui::Stroke::new(1.5, scheme.colours().accent);
            painter.screen.add(Shape::closed_line(painter.outline(spot), edge));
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
        hand.put_down(offset_for(piece, &spot, link), link);
        return None;
    }
    let pen = hand.pen(link.rule());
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
        // A stroke that starts on a cell in the pen's own state rubs out. A wire starts on another.
        Tool::Draw if state_at(link, &spot) == pen && !link.is_circuit() => EMPTY,
        Tool::Draw | Tool::Line | Tool::Electron => pen,
    };
    Some(Gesture::Stroke(Painting { stroke: Stroke::at(spot), state }))
}

fn begin_selecting(spot: BigPoint, link: &Link) -> Gesture {
    let schematic = link.frame().schematic.as_ref();
    let from = spot.clone();
    let to = spot.clone();
    if is_selected(link, &spot) {
        Gesture::Carry { from, to, after: link.send(Command::Pause) }
    } else if schematic.is_some_and(|schematic| schematic.object_at(&spot).is_some()) {
        Gesture::Carry { from, to, after: link.send(Command::Select(Pick::Object(spot))) }
    } else {
        Gesture::Marquee { from, to }
    }
}

fn press_arrow(key: Key, modifiers: Modifiers, view: &mut View, link: &Link) {
    let length = if modifiers.shift { SHIFTED_STEP } else { 1 };
    let step = match key {
        Key::ArrowLeft => Point::new(-length, 0),
        Key::ArrowRight => Point::new(length, 0),
        Key::ArrowUp => Point::new(0, -length),
        Key::ArrowDown => Point::new(0, length),
        _ => return,
    };
    if link.piece().is_some() {
        link.edit(Edit::Move(step.map(BigInt::from)));
    } else {
        view.pan(vec2(step.x.into(), step.y.into()) * -ARROW_PAN);
    }
}
