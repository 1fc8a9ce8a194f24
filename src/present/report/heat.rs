//! Cuts heat maps into tiles that fit a figure, and draws them.

use std::collections::HashSet;

use super::figure::{Figure, FigureData, verdict_colour, verdict_legend};
use super::svg::{Anchor, BLACK, LEFT, LINE_HEIGHT, RIGHT, Svg, text_width, wrapped};
use crate::algorithms::geometry::Point;
use crate::model::metric::MetricId;
use crate::present::views::heat_map::HeatMap;
use crate::present::views::{ScopedAnalysis, notes, ranking};
use crate::present::wording::{self, count, counted, elide};

/// The most columns and rows that fit in one figure of the report.
const TILE_SIZE: [usize; 2] = [4, 12];
const MAX_TILES: usize = 6;

const MIN_OPACITY: f64 = 0.2;
const MAX_OPACITY: f64 = 0.6;

/// The heat maps of one scope.
pub struct HeatMapTiles<'a> {
    /// The tile with the best variant comes first.
    pub tiles: Vec<HeatMap<'a>>,
    /// A note for the reader, which says how many swept variants the tiles leave out.
    pub left_out: Option<String>,
}

impl<'a> HeatMapTiles<'a> {
    pub fn of(analysis: ScopedAnalysis<'a>) -> Self {
        let mut swept = ranking::contenders(analysis);
        swept.retain(|&variant| !analysis.manifest().variants[variant].swept.is_empty());

        let mut tiles = Vec::new();
        let mut covered = HashSet::new();
        for &variant in &swept {
            if tiles.len() < MAX_TILES
                && !covered.contains(&variant)
                && let Some(heat_map) = HeatMap::containing(analysis, variant, analysis.objective(), 0)
                && heat_map.positions.len() > 1
            {
                let tile = tile_containing(variant, portrait(heat_map));
                covered.extend(tile.positions.iter().map(|&(variant, _)| variant));
                tiles.push(tile);
            }
        }

        let missing = swept.iter().filter(|variant| !covered.contains(variant)).count();
        let left_out = (missing > 0 && !tiles.is_empty()).then(|| {
            format!(
                "The heat maps leave out {} of {}; `exp watch` shows them all.",
                count(missing),
                counted(swept.len(), "swept variant")
            )
        });
        Self { tiles, left_out }
    }
}

/// Transposes a heat map that has more columns than rows.
fn portrait(mut heat_map: HeatMap) -> HeatMap {
    if heat_map.columns.len() > heat_map.rows.len() {
        heat_map.keys.reverse();
        std::mem::swap(&mut heat_map.columns, &mut heat_map.rows);
        for (_, position) in &mut heat_map.positions {
            position.reverse();
        }
    }
    heat_map
}

/// Crops a heat map to the tile that contains `variant`.
fn tile_containing(variant: usize, mut heat_map: HeatMap) -> HeatMap {
    let tile_of = |position: [usize; 2]| [0, 1].map(|axis| position[axis] / TILE_SIZE[axis]);
    let tile = heat_map.position_of(variant).map(tile_of).unwrap_or_default();
    for (axis, values) in [&mut heat_map.columns, &mut heat_map.rows].into_iter().enumerate() {
        values.drain(..tile[axis] * TILE_SIZE[axis]);
        values.truncate(TILE_SIZE[axis]);
    }
    heat_map.positions.retain(|&(_, position)| tile_of(position) == tile);
    for (_, position) in &mut heat_map.positions {
        *position = [0, 1].map(|axis| position[axis] % TILE_SIZE[axis]);
    }
    heat_map
}

/// Draws one of the [`HeatMapTiles`]. Returns `None` if no cell has any case to compare with the baseline.
pub fn figure(analysis: ScopedAnalysis, id: MetricId, tile: &HeatMap) -> Option<Figure> {
    let cells = tile.cells(id);
    if cells.iter().all(|cell| cell.summary.comparison.cases == 0) {
        return None;
    }

    let fixed = tile.fixed_in_words(str::to_owned).map(|fixed| format!(" {fixed}")).unwrap_or_default();
    let mut svg = Svg::new(&analysis.title_against_baseline(&format!("{}{fixed},", tile.title(id))));
    svg.caption(&match tile.keys {
        ["", rows] => format!("Rows: {rows}"),
        [columns, ""] => format!("Columns: {columns}"),
        [columns, rows] => format!("Rows: {rows}; columns: {columns}"),
    });

    let row_names: Vec<_> = tile.rows.iter().map(|value| elide(value, 12)).collect();
    let left = row_names.iter().map(|name| text_width(name)).fold(0.0, f64::max) + LEFT + 6.0;
    let has_failures = cells.iter().any(|cell| cell.summary.tally.failed > 0);
    let size = Point::new((RIGHT - left) / tile.columns.len() as f64, if has_failures { 44.0 } else { 30.0 });
    let [_, top] = svg.grow(if tile.keys[0].is_empty() { 3.0 } else { LINE_HEIGHT + 6.0 });
    svg.grow(size.y * tile.rows.len() as f64 + 3.0);
    let at = |column: f64, row: f64| Point::new(left + column * size.x, top + row * size.y);

    for (column, value) in tile.columns.iter().enumerate() {
        let above = at(column as f64 + 0.5, 0.0) - Point::new(0.0, 8.0);
        svg.text(above, Anchor::Middle, BLACK, &elide(value, (size.x / 6.3) as usize));
    }
    for (row, name) in row_names.iter().enumerate() {
        svg.text(at(0.0, row as f64 + 0.5) - Point::new(5.0, 0.0), Anchor::End, BLACK, name);
    }
    for cell in &cells {
        let corner = at(cell.position[0] as f64, cell.position[1] as f64);
        let opacity = MIN_OPACITY + (MAX_OPACITY - MIN_OPACITY) * cell.intensity;
        let colour = verdict_colour(cell.summary.comparison.verdict());
        svg.rect(corner, corner + size - Point::new(1.0, 1.0), colour, opacity);

        let mut lines =
            wrapped(&wording::difference(&cell.summary.comparison, analysis.metric(id)), size.x - 2.0);
        if cell.summary.tally.failed > 0 {
            lines.push(format!("{} failed", count(cell.summary.tally.failed)));
        }
        for (index, line) in lines.iter().enumerate() {
            let below = LINE_HEIGHT * (index as f64 - (lines.len() - 1) as f64 / 2.0);
            svg.text(corner + size * 0.5 + Point::new(0.0, below), Anchor::Middle, BLACK, line);
        }
    }

    let metric = analysis.metric(id);
    svg.legend(verdict_legend(metric, MAX_OPACITY));
    let variants: Vec<_> = cells.iter().map(|cell| cell.summary.variant).collect();
    let cases = notes::case_count(analysis, &variants);
    svg.note(&format!("A darker cell is further from the baseline. {cases}"));
    let data = FigureData::of(cells.iter().map(|cell| cell.summary), analysis.manifest());
    Some(Figure { svg, data, shows_times: metric.is_time() })
}
