//! A map that was edited between two runs: the sentences about it, and its changed cells in a scene.

use crate::algorithms::geometry::Point;
use crate::analysis::diff::{CellChange, CellChanges, Diff, MapEdit, Side};
use crate::input::printable;
use crate::model::scene::{Ink, Scene, Shape};
use crate::present::wording::{count, counted, listed};
use crate::results::Cases;

pub const MAP_EDITS_HEADING: &str = "Maps that changed";

/// Only this many edited maps get a sentence.
const MAX_NAMED: usize = 10;

/// A close-up shows this many cells around the changed ones.
const MARGIN: f64 = 6.0;

impl Diff<'_> {
    /// A sentence about each edited map, and then advice if the edits left few cases to compare.
    pub fn map_edit_lines(&self) -> Vec<String> {
        let mut lines: Vec<_> =
            self.map_edits.iter().take(MAX_NAMED).map(|edit| self.map_edit_line(edit)).collect();
        if self.map_edits.len() > MAX_NAMED {
            lines.push(format!(
                "{} changed.",
                counted(self.map_edits.len() - MAX_NAMED, &self.manifest().terms.reword("more map"))
            ));
        }
        if self.manifest().terms.has_maps() && self.map_edits.iter().any(|edit| edit.shared_cases > 0) {
            lines.push("A planner that uses randomness draws other numbers on an edited map, so its paths change everywhere.".into());
        }
        if self.manifest().terms.has_maps() && self.map_edits.iter().any(|edit| edit.shares_few_cases) {
            let cases = printable(&Side::A.of(self.runs).folder.path(Cases::FILE).to_string_lossy());
            lines.push(format!(
                "An edited map draws new cases. To keep the cases of A, add `case_file: {}` to the map's entry in \
                 the experiment, with the path as seen from the experiment's folder, and run it again.",
                serde_json::Value::from(cases)
            ));
        }
        lines
    }

    pub fn map_edit_line(&self, edit: &MapEdit) -> String {
        let map = &self.manifest().maps[Side::A.of(edit.maps)];
        let changes = edit.cells.as_ref().map(|cells| format!(": {}", changes_in_words(cells)));
        let shared = if edit.shared_cases == 0 { "none".into() } else { count(edit.shared_cases) };
        let cases = counted(map.cases, self.manifest().terms.case());
        format!(
            "The {} {} changed{}. B has {shared} of A's {cases}.",
            self.manifest().terms.map(),
            map.title(),
            changes.unwrap_or_default()
        )
    }

    /// The title of `scene`, which shows all or part of an edited map.
    pub fn map_edit_title(&self, edit: &MapEdit, scene: &Scene) -> String {
        let (min, max) = (scene.min + Point::new(0.5, 0.5), scene.max - Point::new(0.5, 0.5));
        let map = self.manifest().maps[Side::A.of(edit.maps)].title();
        format!("What changed on {map}, from ({:.0}, {:.0}) to ({:.0}, {:.0})", min.x, min.y, max.x, max.y)
    }
}

/// For example `12 cells blocked and 1 cell opened`.
fn changes_in_words(cells: &CellChanges) -> String {
    let mut parts = Vec::new();
    let [before, after] = cells.sizes.map(|[width, height]| format!("{width} x {height}"));
    if before != after {
        parts.push(format!("resized from {before} to {after}"));
    }
    parts.extend(
        cells.counts.iter().map(|(&change, &cells)| format!("{} {}", counted(cells, "cell"), look(change).1)),
    );
    if parts.is_empty() { "its file differs, but no cell does".into() } else { listed(&parts) }
}

/// The ink of a change, and the words for it.
fn look(change: CellChange) -> (Ink, &'static str) {
    match change {
        CellChange::Blocked => (Ink::Red, "blocked"),
        CellChange::Opened => (Ink::Green, "opened"),
        CellChange::Cost => (Ink::Yellow, "with a new cost"),
    }
}

impl MapEdit {
    /// Draws the changed cells in a scene of B's map, above the ground and beneath everything else.
    pub fn draw(&self, scene: &mut Scene) {
        let Some(cells) = &self.cells else { return };
        let side = f64::from(cells.tile_size);
        let mut shapes = Vec::new();
        for (&[x, y], &change) in &cells.tiles {
            let (ink, meaning) = look(change);
            let min = Point::new(f64::from(x) * side - 0.5, f64::from(y) * side - 0.5);
            let max = min + Point::new(side, side);
            let max = Point::new(max.x.min(scene.max.x), max.y.min(scene.max.y));
            if min.x < max.x && min.y < max.y {
                // The marker keeps the tile visible where it is smaller than a pixel.
                let marker = Shape::Marker { at: min.lerp(max, 0.5), radius: 0.0, ink, letter: None };
                shapes.extend([Shape::Block { min, max, ink }, marker]);
                scene.add_legend_entry(ink, meaning);
            }
        }
        let is_ground = |shape: &&Shape| matches!(shape, Shape::Cells(_) | Shape::Faces(_));
        let above_ground = scene.shapes.iter().take_while(is_ground).count();
        scene.shapes.splice(above_ground..above_ground, shapes);
    }

    /// The part of `scene` that is around the changed cells.
    pub fn close_up(&self, scene: Scene) -> Scene {
        let Some([first, last]) = self.cells.as_ref().and_then(|cells| cells.bounds) else { return scene };
        let reach = Point::new(MARGIN + 0.5, MARGIN + 0.5);
        let (min, max) = (Point::from(first) - reach, Point::from(last) + reach);
        let min = Point::new(min.x.max(scene.min.x), min.y.max(scene.min.y));
        let max = Point::new(max.x.min(scene.max.x), max.y.min(scene.max.y));
        if min.x < max.x && min.y < max.y { Scene { min, max, ..scene } } else { scene }
    }
}
