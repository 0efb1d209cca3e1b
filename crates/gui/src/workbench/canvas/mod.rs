//! The board: cells under a camera, with whatever is being done to them drawn on top.

mod gesture;
mod hexagons;
mod key_cursor;
mod lattice;
mod layer;
mod marks;
mod overlay;
mod scheme;
mod view;

use eframe::egui::{Align2, CentralPanel, Context, Key, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use plansza_automata::{Bounds, Rule};
use plansza_circuits::is_circuit_rule;
use plansza_live::{BigPoint, Camera};

use self::gesture::{Carried, Pointer};
use self::lattice::Lattice;
pub use self::layer::ColourTable;
use self::layer::Layer;
use self::marks::PartMarks;
pub use self::marks::paint_port;
pub use self::scheme::Scheme;
use self::view::{CellPainter, View};
use super::{Hand, Link};
use crate::action::Action;
use crate::layout;
use crate::notice::Notices;
use crate::theme::GAP;
use crate::widgets::floating;

const ZOOM_IN: Action = Action::new(Icon::ZoomIn, "Zoom in").key(Key::Plus);
const ZOOM_OUT: Action = Action::new(Icon::ZoomOut, "Zoom out").key(Key::Minus);
const FIT: Action = Action::new(Icon::Maximize, "Fit the pattern").key(Key::F);
const FOLLOW: Action = Action::new(Icon::LocateFixed, "Follow the pattern").key(Key::T);
const CLASSIC: Action = Action::new(Icon::Palette, "Classic colours").key(Key::C);

/// On a small board, the names of inputs and probes would otherwise lie beyond its edges.
const NAME_MARGIN: f64 = 32.0;

pub fn actions(link: &Link) -> Vec<Action> {
    [ZOOM_IN, ZOOM_OUT, FIT, FOLLOW]
        .into_iter()
        .chain(link.is_circuit().then_some(CLASSIC))
        .collect()
}

/// Where the selection or the piece in hand is at this moment.
pub struct Ruler {
    pub area: Bounds,
    /// How far that is from where it was selected.
    pub moved: BigPoint,
}

#[derive(Default)]
pub struct BoardView {
    view: View,
    pointer: Pointer,
    cells: Layer,
    /// The piece in hand, or the selection while it is dragged.
    ghost: Layer,
    marks: PartMarks,
    /// Whether a circuit is in the classic colours, and not in the dark ones.
    pub is_classic: bool,
}

impl BoardView {
    pub fn new(following: bool) -> Self {
        let mut view = View::default();
        view.follows = following;
        Self { view, ..Self::default() }
    }

    pub fn scheme(&self, ui: &Ui, rule: &Rule) -> Scheme {
        Scheme::new(
            rule,
            if is_circuit_rule(rule) { !self.is_classic } else { ui.visuals().dark_mode },
        )
    }

    pub fn toggle_key_cursor(&mut self, context: &Context) {
        context.memory_mut(|memory| memory.stop_text_input());
        self.pointer.toggle_key_cursor(&mut self.view);
    }

    pub fn ruler(&self, link: &Link, hand: &Hand) -> Option<Ruler> {
        let selection = link.status.selection.as_ref().filter(|_| hand.held.is_none());
        let moved = selection.map(|selection| selection.moved.clone()).unwrap_or_default();
        if let Some(area) = self.pointer.marquee() {
            return Some(Ruler { area, moved: BigPoint::default() });
        }
        let Some(Carried { piece, by }) = self.pointer.carried(link, hand) else {
            return Some(Ruler { area: selection?.area.clone(), moved });
        };
        let area =
            Bounds { x: &piece.area.x + &by.x, y: &piece.area.y + &by.y, ..piece.area.clone() };
        Some(Ruler { area, moved: moved + by })
    }

    /// The cells that are in sight.
    pub fn visible(&self) -> Bounds {
        self.view.visible()
    }

    /// Flies to `area`.
    pub fn look_at(&mut self, area: &Bounds) {
        self.view.fit(Some(area));
    }

    pub fn look_through(&mut self, camera: Camera) {
        self.view.camera = camera;
    }

    /// Fills what is left of the window, and says where that is.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        link: &Link,
        hand: &mut Hand,
        notices: &mut Notices,
    ) -> Rect {
        let panel = CentralPanel::no_frame().show(ui, |ui| {
            let (board, response) =
                ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Board"));
            self.view.lattice = Lattice::of(link.rule());
            let has_tight_names = link.schematic().is_some() && layout::is_compact(ui.ctx());
            self.view.margin = if has_tight_names { NAME_MARGIN } else { 0.0 };
            self.view.update(ui, &response, link.frame().extent.as_ref());
            self.pointer.update(ui, &response, &mut self.view, link, hand, notices);
            let painter = self.view.painter(ui, board);
            let scheme = self.scheme(ui, link.rule());
            self.paint(&painter, scheme, link, hand);
            if self.pointer.is_idle() && hand.held.is_none() {
                self.marks.explain(&response, self.pointer.cell());
            }
            board
        });
        self.show_controls(ui, panel.inner, link);
        self.pointer.announce(ui, panel.inner, link);
        panel.inner
    }

    fn paint(&mut self, painter: &CellPainter, scheme: Scheme, link: &Link, hand: &Hand) {
        let frame = link.frame();
        self.marks.refresh(frame.schematic.as_ref());

        // From the bottom up: the board, the plates of parts, the cells, the grid, names and ports.
        overlay::paint_board(painter, scheme, link.rule());
        overlay::paint_honeycomb(painter, scheme, link.rule());
        self.marks.paint_under(painter, scheme);
        match frame.exposure.as_ref().filter(|_| link.status.is_running()) {
            Some(exposure) => self.cells.paint(painter, frame, exposure, scheme.blurred()),
            None => self.cells.paint(painter, frame, &frame.snapshot, scheme),
        }
        overlay::paint_grid(painter, scheme, link.rule());
        self.marks.paint_over(painter, scheme);

        // Over those, what is being moved, selected or drawn.
        let carried = self.pointer.carried(link, hand);
        if let Some(Carried { piece, by }) = &carried {
            let painter = painter.for_moved(by);
            overlay::paint_outline(&painter, scheme, &piece.area);
            self.ghost.paint(&painter, piece, &piece.snapshot, scheme.ghostly());
            marks::paint_ports(&painter, scheme, &piece.objects, true);
        }
        let lifted = carried.is_some() && hand.held.is_none();
        let selected = link.status.selection.as_ref().map(|selection| selection.area.clone());
        if let Some(area) = self.pointer.marquee().or(selected.filter(|_| !lifted)) {
            overlay::paint_outline(painter, scheme, &area);
        }
        self.pointer.paint(painter, scheme, hand);
    }

    fn show_controls(&mut self, ui: &Ui, board: Rect, link: &Link) {
        floating(ui, "view", board.right_bottom() - vec2(12.0, 12.0), Align2::RIGHT_BOTTOM, |ui| {
            ui.add_space(GAP);
            let place = self
                .pointer
                .cell()
                .map(|cell| format!("{}, {}   ", cell.x, cell.y))
                .filter(|text| text.len() < 32);
            ui.weak(place.unwrap_or_default() + &self.view.ratio());
            ui.add_space(GAP);
            for (action, by) in [(ZOOM_OUT, -1.0), (ZOOM_IN, 1.0)] {
                if action.icon_button(ui, true) {
                    self.view.zoom_by(by);
                }
            }
            if FIT.icon_button(ui, true) {
                self.view.fit(link.frame().extent.as_ref());
            }
            self.view.follows ^= FOLLOW.toggle(ui, self.view.follows);
            self.is_classic ^= link.is_circuit() && CLASSIC.toggle(ui, self.is_classic);
        });
    }
}
