//! The report on two runs: what changed in the set-up, B against A, and the cases that changed most.

use anyhow::Result;

use super::bars::{self, BarRow, MAX_BARS};
use super::figure::{Figure, FigureData, column_name, number};
use super::page::Page;
use super::picture;
use crate::analysis::Scope;
use crate::analysis::diff::{CellChange, ChangedCase, Diff, Group, Side};
use crate::input::shell_word;
use crate::present::views::diff::{
    CHANGED_CASES_HEADING, ChangedCaseText, NO_CHANGED_CASES, SETUP_HEADING, UNPAIRED_HEADING,
};
use crate::present::views::map_edit::MAP_EDITS_HEADING;
use crate::present::wording::{count, counted, metric_name};
use crate::present::{Block, Document, SceneLoader};

const MAX_PICTURES: usize = 6;
const MAX_UNPAIRED: usize = 10;

/// Builds the report on a diff. Each of the `chosen` maps of run A gets a section of detail. If none are chosen, as
/// many maps as fit get one.
pub fn of_diff(diff: &Diff, chosen: Option<&[usize]>, is_bare: bool) -> Result<Page> {
    let [a, b] = diff.runs.map(|run| shell_word(run.folder.root()));
    let mut page = Page::new(&format!("{b} (B) against {a} (A)"), diff.self_reported(), is_bare);
    page.lead(&Document { blocks: vec![Block::Heading(diff.conclusion())] });
    for warning in diff.warnings() {
        page.paragraph(&format!("Warning: {warning}."));
    }
    if let Some(caution) = diff.few_cases_caution() {
        page.paragraph(&caution);
    }

    page.section(SETUP_HEADING);
    page.document(&setup(diff));

    if !diff.map_edits.is_empty() {
        page.section(&diff.manifest().terms.reword(MAP_EDITS_HEADING));
        add_map_edits(&mut page, diff)?;
    }

    page.section("B against A");
    let scopes = diff.scopes();
    if let Some(&widest) = scopes.last() {
        add_bars(&mut page, diff, widest)?;
    }

    page.section(&diff.manifest().terms.reword(CHANGED_CASES_HEADING));
    add_changed_cases(&mut page, diff)?;

    page.section("Detail");
    page.collapsed_document("Every figure, as `exp diff` gives it", &diff.to_document(Default::default()));
    if scopes.contains(&Scope::AllMaps) {
        let map_of = |scope| if let Scope::Map(map) = scope { Some(map) } else { None };
        let maps: Vec<_> = scopes.into_iter().filter_map(map_of).collect();
        page.add_maps(&maps, chosen, |page, map| {
            page.collapsed(&diff.title(Scope::Map(map)), |page| add_bars(page, diff, Scope::Map(map)))
        })?;
    }
    Ok(page)
}

fn setup(diff: &Diff) -> Document {
    let mut document = diff.setup_table();
    document.notes(diff.timing_cautions());
    if !diff.unpaired.is_empty() {
        document.heading(UNPAIRED_HEADING);
        document.notes(diff.unpaired_lines().into_iter().take(MAX_UNPAIRED));
    }
    if let more @ 1.. = diff.unpaired.len().saturating_sub(MAX_UNPAIRED) {
        document.note(format!("{} more are under Detail.", count(more)));
    }
    document
}

fn add_map_edits(page: &mut Page, diff: &Diff) -> Result<()> {
    for line in diff.map_edit_lines() {
        page.paragraph(&line);
    }
    let mut scene_loader = SceneLoader::open(Side::B.of(diff.runs))?;
    let with_cells = diff.map_edits.iter().filter_map(|edit| Some((edit, edit.cells.as_ref()?)));
    for (edit, cells) in with_cells.take(MAX_PICTURES) {
        let scene = scene_loader.map_edit(diff, edit)?;
        let svg = picture::scene(&scene, &diff.map_edit_title(edit, &scene), &diff.map_edit_line(edit));
        let counts = [CellChange::Blocked, CellChange::Opened, CellChange::Cost]
            .map(|change| cells.counts.get(&change).unwrap_or(&0).to_string());
        let data = FigureData::new(["cells_blocked", "cells_opened", "cells_with_new_cost"], [counts.into()]);
        let map = diff.title(Scope::Map(Side::A.of(edit.maps)));
        page.figure(&[&map, "changed cells"], Some(Figure { svg, data, shows_times: false }))?;
    }
    Ok(())
}

fn add_bars(page: &mut Page, diff: &Diff, scope: Scope) -> Result<()> {
    for (index, metric) in diff.main_metrics() {
        page.figure(&[&diff.title(scope), "bars", &metric.name], changes(diff, scope, index))?;
    }
    Ok(())
}

/// The bars of each variant's change, on the metric at `index` among the diff's metrics.
fn changes(diff: &Diff, scope: Scope, index: usize) -> Option<Figure> {
    let metric = diff.metrics[index].metric;
    let mut groups = diff.groups_in(scope);
    let all = groups.len();
    if all > MAX_BARS {
        let failures = |group: &Group| Side::A.of(group.failed).abs_diff(Side::B.of(group.failed));
        let size = |group: &Group| group.comparisons[index].gain.unwrap_or_default().abs();
        groups.sort_by(|a, b| failures(b).cmp(&failures(a)).then(size(b).total_cmp(&size(a))));
        groups.truncate(MAX_BARS);
    }

    let rows = groups.iter().map(|group| {
        let [before, after] = group.failed.map(count);
        BarRow {
            name: diff.short_variant_name(Side::A.of(group.variant)),
            comparison: Some(&group.comparisons[index]),
            failures: (group.failed != [0, 0]).then(|| format!("failed {before} in A, {after} in B")),
        }
    });
    let title = format!("{}: {} in B against A", diff.title(scope), metric_name(metric));
    let mut svg = bars::chart(&title, &rows.collect::<Vec<_>>(), metric, "in A", diff.manifest().terms)?;
    let [a, b] = diff.runs.map(|run| shell_word(run.folder.root()));
    let left_out = (all > MAX_BARS).then(|| {
        format!(" The figure shows the {MAX_BARS} of {} that changed most.", counted(all, "variant"))
    });
    svg.note(&format!(
        "A is {a} and B is {b}. Whiskers are joint 95% intervals.{}",
        left_out.unwrap_or_default()
    ));

    let cells = |group: &&Group| {
        let figures = &group.comparisons[index];
        let joint = [figures.joint_pct().map(|ends| ends.low), figures.joint_pct().map(|ends| ends.high)];
        let mut cells = vec![diff.variant_name(Side::A.of(group.variant)).into(), figures.cases.to_string()];
        cells.extend(group.failed.map(|failed| failed.to_string()));
        cells.extend(
            [figures.baseline_mean, figures.mean, figures.diff_pct()].into_iter().chain(joint).map(number),
        );
        cells.push(figures.verdict().as_str().into());
        cells
    };
    let header =
        "variant,cases,failed_before,failed_after,before,after,diff_pct,joint_low,joint_high,verdict";
    Some(Figure {
        svg,
        data: FigureData::new(header.split(','), groups.iter().map(cells)),
        shows_times: metric.is_time(),
    })
}

fn add_changed_cases(page: &mut Page, diff: &Diff) -> Result<()> {
    let changed = &diff.outcomes.changed_most;
    if changed.is_empty() {
        page.paragraph(&diff.manifest().terms.reword(NO_CHANGED_CASES));
        return Ok(());
    }

    let mut scene_loader = SceneLoader::open(Side::B.of(diff.runs))?;
    for case in changed.iter().take(MAX_PICTURES) {
        let map = diff.title(Scope::Map(Side::A.of(case.map)));
        page.figure(&[&map, "changed case"], Some(changed_case(diff, &mut scene_loader, case)?))?;
    }
    if changed.len() > MAX_PICTURES {
        let summary = diff.manifest().terms.reword(&format!(
            "The {} cases that changed most, of which {MAX_PICTURES} are drawn",
            changed.len()
        ));
        page.collapsed_document(&summary, &diff.changed_cases_table(changed.len()));
    }
    Ok(())
}

fn changed_case(diff: &Diff, scene_loader: &mut SceneLoader, changed: &ChangedCase) -> Result<Figure> {
    let metric = diff.manifest().metric(changed.metric);
    let ChangedCaseText { map, variant, case, before, after, .. } = diff.changed_case_text(changed);
    let title = format!("{map}: {} {case} in A and in B", diff.manifest().terms.case());
    let note = format!("{variant}, {}: {before} in A, {after} in B.", metric_name(metric));
    let svg = picture::scene(&scene_loader.changed_case(diff, changed)?, &title, &note);

    let row = [variant, case, column_name(metric)].into_iter().chain(changed.values.map(number));
    let data = FigureData::new(["variant", "case", "metric", "before", "after"], [row.collect()]);
    Ok(Figure { svg, data, shows_times: metric.is_time() })
}
