//! Presses, drags and releases on the board, turned into edits.

use std::sync::Arc;

use eframe::egui::{
    self, Align2, CursorIcon, Event, PointerButton, Popup, Pos2, Rect, Response, Shape, Ui,
    accesskit, vec2,
};
use num_bigint::BigInt;
use plansza_automata::{Bounds, Point};
use plansza_circuits::Object;
use plansza_live::{BigPoint, Command, Edit, Pick, Piece, Redesign, Stroke};

use super::key_cursor::{KeyCursor, arrow_step};
use super::{CellPainter, Scheme, View};
use crate::action::has_key;
use crate::notice::{Notice, Notices};
use crate::widgets::floating;
use crate::workbench::hand::{Held, Tool};
use crate::workbench::{Hand, Link};

/// The points that an arrow key pans by.
const ARROW_PAN: f32 = 80.0;
/// The state that the eraser leaves, in every rule.
const EMPTY: u8 = 0;

enum Gesture {
    Pan {
        last: Pos2,
        has_moved: bool,
    },
    Stroke(Painting),
    /// A finger that will put something down where it is lifted. It may yet become half of a pinch.
    Aim(Pos2),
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
    /// The ports that it starts at and has come to. With both, a routed wire takes its place.
    ports: [Option<BigPoint>; 2],
}

impl Painting {
    fn joined_ports(&self) -> Option<(&BigPoint, &BigPoint)> {
        let [from, to] = &self.ports;
        from.as_ref().zip(to.as_ref()).filter(|(from, to)| from != to)
    }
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
    /// While there is one, it takes the place of the mouse.
    key_cursor: Option<KeyCursor>,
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

    pub fn toggle_key_cursor(&mut self, view: &mut View) {
        self.drag = None;
        self.key_cursor = self.key_cursor.is_none().then(|| KeyCursor::new(view.close_up()));
    }

    /// Says where the key cursor is, in a way that has a screen reader speak each change.
    pub fn announce(&self, ui: &Ui, board: Rect, link: &Link) {
        let Some(KeyCursor { cell, .. }) = &self.key_cursor else { return };
        let state = link.rule().state_label(state_at(link, cell));
        let place = board.right_bottom() - vec2(12.0, 58.0);
        floating(ui, "key cursor", place, Align2::RIGHT_BOTTOM, |ui| {
            ui.add_space(crate::theme::GAP);
            let label = ui.label(format!("{state} at {}, {}", cell.x, cell.y));
            ui.ctx()
                .accesskit_node_builder(label.id, |node| node.set_live(accesskit::Live::Polite));
            ui.weak("  Enter clicks, Shift+Enter drags  ");
        });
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
        let mut events = ui.input(|input| input.events.clone());
        let is_a_press = |event: &Event| matches!(*event, Event::PointerButton { pos, pressed: true, .. } if is_ours(pos));
        self.key_cursor.take_if(|_| events.iter().any(is_a_press));
        if let Some(cursor) = &mut self.key_cursor {
            events = cursor.events(ui, board.rect, view);
        }
        let is_by_keys = self.key_cursor.is_some();

        // Two fingers move the view, and undo whatever the first had begun.
        let is_touched = ui.input(|input| input.any_touches());
        if let Some(pinch) = ui.input(|input| input.multi_touch()) {
            self.drag = None;
            events.clear();
            if is_ours(pinch.start_pos) {
                view.pinch(&pinch);
            }
        }
        for event in events {
            match event {
                Event::PointerButton { pos, button, pressed: true, .. }
                    if is_by_keys || is_ours(pos) =>
                {
                    let gesture = match button {
                        PointerButton::Primary if is_touched && acts_at_once(hand) => {
                            Some(Gesture::Aim(pos))
                        }
                        PointerButton::Primary => begin(pos, view, link, hand, notices),
                        _ => Some(Gesture::Pan { last: pos, has_moved: false }),
                    };
                    self.drag = gesture.map(|gesture| Drag { button, gesture });
                }
                Event::PointerMoved(point) => self.drag(point, view, link, hand.tool),
                Event::PointerButton { pos, button, pressed: false, .. } => {
                    self.drag(pos, view, link, hand.tool);
                    match self.drag.take_if(|drag| drag.button == button) {
                        Some(Drag { gesture: Gesture::Aim(point), .. }) if is_ours(point) => {
                            begin(point, view, link, hand, notices);
                        }
                        Some(drag) => self.finish(drag, link, hand),
                        None => {}
                    }
                }
                Event::Key { key, pressed: true, modifiers, .. } if has_key(ui, key) => {
                    arrow_step(key, modifiers).into_iter().for_each(|step| nudge(step, view, link));
                }
                _ => {}
            }
        }
        self.sent.take_if(|sent| link.has_done(sent.command));
        let point = context.pointer_hover_pos().filter(|&point| is_ours(point) || !self.is_idle());
        let by_keys = self.key_cursor.as_ref().map(|cursor| cursor.cell.clone());
        self.cell = by_keys.or_else(|| Some(view.cell_at(point?)));
        if let Some(spot) = self.cell.as_ref().filter(|_| !is_by_keys) {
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
            Gesture::Aim(aimed) => *aimed = point,
            Gesture::Pan { last, .. } if *last == point => {}
            Gesture::Pan { last, has_moved } => {
                view.pan(point - *last);
                *last = point;
                *has_moved = true;
            }
            Gesture::Stroke(Painting { stroke, ports: [Some(_), to], .. }) => {
                *to = port_near(&spot, view, link);
                stroke.extend_to(&spot);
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
            Gesture::Pan { .. } | Gesture::Aim(_) => return,
            Gesture::Stroke(Painting { stroke, .. }) if hand.tool == Tool::Electron => {
                Command::Edit(Edit::Inject(stroke))
            }
            Gesture::Stroke(painting) => {
                let command = match painting.joined_ports() {
                    Some((from, to)) => link.redesign(Redesign::Join(from.clone(), to.clone())),
                    None => link.edit(Edit::Paint(painting.stroke.clone(), painting.state)),
                };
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
        let accent = scheme.colours().accent;
        for painting @ Painting { stroke, state, .. } in sent.chain(under_way) {
            if let Some((from, to)) = painting.joined_ports() {
                let ends = [from, to].map(|port| painter.cell(port).center());
                painter.screen.extend(Shape::dashed_line(&ends, (2.0, accent), 6.0, 4.0));
                for end in ends {
                    painter.screen.circle_filled(end, 5.0, accent);
                }
            } else {
                let colour = if *state == EMPTY { scheme.board() } else { scheme.cell(*state) };
                painter.fill_cells(stroke.places(), colour);
            }
        }
        let touches_cells = hand.held.is_none() && !matches!(hand.tool, Tool::Pan | Tool::Select);
        let touches_cells = touches_cells || self.key_cursor.is_some();
        if let Some(spot) = self.cell().filter(|_| touches_cells && painter.scale() >= 4.0) {
            let edge = egui::Stroke::new(1.5, accent);
            painter.screen.add(Shape::closed_line(painter.outline(spot), edge));
        }
    }
}

/// Whether a press changes the drawing, with no drag to follow.
fn acts_at_once(hand: &Hand) -> bool {
    hand.held.is_some() || matches!(hand.tool, Tool::Probe | Tool::Input)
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
    let from = port_near(&spot, view, link).filter(|_| hand.tool == Tool::Draw);
    Some(Gesture::Stroke(Painting { stroke: Stroke::at(spot), state, ports: [from, None] }))
}

fn port_near(spot: &BigPoint, view: &View, link: &Link) -> Option<BigPoint> {
    link.schematic()?.port_near(spot, view.reach())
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

/// Moves the selection by a `step`, or else the view.
fn nudge(step: Point<i8>, view: &mut View, link: &Link) {
    if link.piece().is_some() {
        link.edit(Edit::Move(step.map(BigInt::from)));
    } else {
        view.pan(vec2(step.x.into(), step.y.into()) * -ARROW_PAN);
    }
}
