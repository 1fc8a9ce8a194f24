//! The section with the table of variants by maps, and the critical-difference diagram of their mean ranks.

use anyhow::Result;

use super::bars::MAX_BARS;
use super::figure::{Figure, FigureData, number};
use super::page::Page;
use super::svg::{
    Anchor, Axis, AxisKind, BLACK, CONTENDER, LEFT, LINE_HEIGHT, PALE, Pen, RIGHT, Svg, text_width,
};
use crate::algorithms::geometry::Point;
use crate::analysis::{Analysis, MapTable, Scope};
use crate::model::trial::Variant;
use crate::present::views::{ScopedAnalysis, map_table, ranking};
use crate::present::wording::{Notation, counted, elide, metric_name};

/// The diagram shortens a variant's name to this many letters.
const MAX_NAME: usize = 52;

/// The distance between two of the bars that join variants.
const GROUP_SPACING: f64 = 5.0;

pub fn add_section(page: &mut Page, analysis: &Analysis, maps: &[usize]) -> Result<()> {
    let overall = ScopedAnalysis::of(analysis, Scope::AllMaps);
    let mut variants = ranking::by_rank(overall);
    let left_out = variants.len().saturating_sub(MAX_BARS);
    variants.truncate(MAX_BARS);
    let table = MapTable::of(analysis, overall.objective(), &variants, maps);
    if table.maps.is_empty() {
        return Ok(());
    }

    page.section(&analysis.run.manifest.terms.reword("Map by map"));
    page.document(&map_table::document(overall, &table));
    if left_out > 0 {
        page.paragraph(&format!("`exp show --by map` has {}.", counted(left_out, "more variant")));
    }
    let for_a_paper = map_table::document(ScopedAnalysis { notation: Notation::Numbers, ..overall }, &table);
    let file = format!("by-{}.tex", analysis.run.manifest.terms.map());
    page.attach(&file, "This table as LaTeX", for_a_paper.to_latex());
    page.figure(&["critical difference"], critical_difference(overall, &table))
}

/// Demšar's diagram: each variant hangs from its mean rank, and a thick bar joins those that do not differ
/// significantly. `None` if the table has no mean ranks.
fn critical_difference(analysis: ScopedAnalysis, table: &MapTable) -> Option<Figure> {
    let test = table.friedman.as_ref()?;
    let mut ranked: Vec<_> = table.variants.iter().copied().zip(test.mean_ranks.iter().copied()).collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let metric = analysis.metric(table.metric);
    let mut svg = Svg::new(&format!(
        "Mean ranks by {}{} over {}",
        metric_name(metric),
        if map_table::is_ranked_by_score(analysis, table) { ", with failures counted," } else { "" },
        counted(table.maps.len(), analysis.manifest().terms.map())
    ));

    let last = (ranked.len() as f64).max(1.0 + test.critical_difference);
    let axis = Axis::over([1.0, last].into_iter(), AxisKind::Plain, [LEFT + 6.0, RIGHT - 6.0]);
    let [top, bottom] = svg.grow(LINE_HEIGHT + 8.0);
    let label = format!("critical difference: {:.2}", test.critical_difference);
    svg.text(Point::new(axis.at(1.0), top + LINE_HEIGHT / 2.0), Anchor::Start, BLACK, &label);
    svg.whisker([axis.at(1.0), axis.at(1.0 + test.critical_difference)], bottom - 4.0);
    svg.grow(6.0);

    // Each variant has a line of its own, with its name on the side that has more room.
    let groups = test.groups();
    let [top, names_end] = svg.grow(LINE_HEIGHT * ranked.len() as f64);
    let [_, bottom] = svg.grow(GROUP_SPACING * (groups.len() + 1) as f64);
    let line_y = |line: usize| top + LINE_HEIGHT * (line as f64 + 0.5);
    for (line, &(_, rank)) in ranked.iter().enumerate() {
        svg.draw(&[line_y(line), bottom].map(|y| Point::new(axis.at(rank), y)), Pen::line(PALE, 0.8));
    }
    let half_width = (RIGHT - LEFT) / 2.0 - 5.0;
    let has_room_for_keys =
        ranked.iter().all(|&(variant, _)| text_width(&analysis.short_name(variant)) <= half_width);
    for (line, &(variant, rank)) in ranked.iter().enumerate() {
        let at = Point::new(axis.at(rank), line_y(line));
        svg.dot(at, 2.2, BLACK);
        let is_right = RIGHT - at.x >= at.x - LEFT;
        let room = if is_right { RIGHT - at.x } else { at.x - LEFT } - 5.0;
        let by_values = values_as_name(&analysis.manifest().variants[variant]);
        let shortened = (1..=MAX_NAME).rev().map(|letters| elide(&by_values, letters));
        let mut names =
            [analysis.short_name(variant)].into_iter().filter(|_| has_room_for_keys).chain(shortened);
        let name = names.find(|name| text_width(name) <= room).unwrap_or_default();
        let (offset, anchor) = if is_right { (5.0, Anchor::Start) } else { (-5.0, Anchor::End) };
        svg.text(at + Point::new(offset, 0.0), anchor, BLACK, &name);
    }
    for (index, [low, high]) in groups.into_iter().enumerate() {
        let y = names_end + GROUP_SPACING * (index + 1) as f64;
        svg.draw(
            &[axis.at(low) - 2.0, axis.at(high) + 2.0].map(|x| Point::new(x, y)),
            Pen::line(CONTENDER, 3.0),
        );
    }
    svg.x_axis(&axis, "mean rank (1 is best)");
    svg.note(&format!(
        "A thick bar joins variants that do not differ significantly. {}",
        map_table::test_in_words(test)
    ));

    let rows = ranked.iter().map(|&(variant, rank)| {
        vec![analysis.name(variant).into(), number(rank), number(test.critical_difference)]
    });
    let data = FigureData::new(["variant", "mean_rank", "critical_difference"], rows);
    Some(Figure { svg, data, shows_times: metric.is_time() })
}

/// A variant's name without the keys, as in `ea rank, uniform`.
fn values_as_name(variant: &Variant) -> String {
    let values: Vec<_> = variant.swept.iter().map(|(_, value)| value.as_str()).collect();
    format!("{} {}", variant.label, values.join(", ")).trim_end().into()
}
