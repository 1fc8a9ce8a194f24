//! The report on two runs: what changed in the set-up, B against A, and the cases that changed most.

use anyhow::Result;

use super::bars::{self, MOST_BARS, Row};
use super::figure::{Data, Figure, column, number};
use super::page::Page;
use super::picture;
use crate::analysis::Scope;
use crate::analysis::diff::{ChangedCase, Diff, Group, SharedMetric, Side};
use crate::input::shell_word;
use crate::present::wording::{self, ShortNames, count, counted, metric_name};
use crate::present::{Block, Document, SceneLoader};
use crate::stats::Comparison;

const MOST_PICTURES: usize = 6;
const MOST_UNPAIRED: usize = 10;

/// The `chosen` maps, which are run A's, get a fold each, or else as many as fit.
pub fn of_diff(diff: &Diff, chosen: Option<&[usize]>) -> Result<Page> {
    let [a, b] = diff.runs.map(|run| shell_word(run.folder.root()));
    let mut page = Page::new(&format!("{b} (B) against {a} (A)"), diff.self_reported());
    page.lead(&Document { blocks: vec![Block::Heading(diff.conclusion())] });
    diff.warnings().iter().for_each(|warning| page.paragraph(&format!("Warning: {warning}.")));
    if diff.groups.iter().flat_map(|group| &group.comparisons).any(Comparison::has_few_cases) {
        page.paragraph(&wording::few_cases_note());
    }

    page.section("What changed in the set-up");
    page.document(&set_up(diff));

    page.section("B against A");
    let widest = diff.groups.last().map(|group| group.scope);
    widest.into_iter().try_for_each(|scope| add_bars(&mut page, diff, scope))?;

    page.section("The cases that changed most");
    add_changed_cases(&mut page, diff)?;

    page.section("Detail");
    page.folded("Every figure, as `exp diff` gives it", &diff.to_document());
    if widest == Some(Scope::AllMaps) {
        let map_of = |group: &Group| if let Scope::Map(map) = group.scope { Some(map) } else { None };
        let mut maps: Vec<_> = diff.groups.iter().filter_map(map_of).collect();
        maps.dedup();
        page.add_maps(&maps, chosen, |page, map| {
            page.fold(&diff.title(Scope::Map(map)), |page| add_bars(page, diff, Scope::Map(map)))
        })?;
    }
    Ok(page)
}

fn set_up(diff: &Diff) -> Document {
    let mut document = Document::default();
    if diff.setup.is_empty() {
        document.note("Nothing that both have was changed.");
    } else {
        let rows = diff
            .setup
            .iter()
            .map(|change| [&change.what, &change.before, &change.after].map(String::clone).into());
        document.table(&["changed", "before (A)", "after (B)"], 3, rows);
    }

    if !diff.unpaired.is_empty() {
        document.heading("Without a partner, and in no figure");
        diff.unpaired_lines().into_iter().take(MOST_UNPAIRED).for_each(|line| document.note(line));
    }
    if let more @ 1.. = diff.unpaired.len().saturating_sub(MOST_UNPAIRED) {
        document.note(format!("{} more are under Detail.", count(more)));
    }
    document
}

fn add_bars(page: &mut Page, diff: &Diff, scope: Scope) -> Result<()> {
    for (place, SharedMetric { metric, .. }) in diff.metrics.iter().enumerate() {
        if metric.is_time() || metric.headline {
            page.figure(&[&diff.title(scope), "bars", &metric.name], changes(diff, scope, place))?;
        }
    }
    Ok(())
}

/// Each variant's change on the metric at `place` among the diff's.
fn changes(diff: &Diff, scope: Scope, place: usize) -> Option<Figure> {
    let metric = diff.metrics[place].metric;
    let mut groups: Vec<_> = diff.groups.iter().filter(|group| group.scope == scope).collect();
    let all = groups.len();
    if all > MOST_BARS {
        let failures = |group: &Group| Side::A.of(group.failed).abs_diff(Side::B.of(group.failed));
        let size = |group: &Group| group.comparisons[place].gain.unwrap_or_default().abs();
        groups.sort_by(|a, b| failures(b).cmp(&failures(a)).then(size(b).total_cmp(&size(a))));
        groups.truncate(MOST_BARS);
    }

    let names = ShortNames::of(diff.manifest());
    let rows = groups.iter().map(|group| {
        let [before, after] = group.failed.map(count);
        Row {
            name: names.variant(&diff.manifest().variants[Side::A.of(group.variant)]),
            comparison: Some(&group.comparisons[place]),
            failures: (group.failed != [0, 0]).then(|| format!("failed {before} in A, {after} in B")),
        }
    });
    let title = format!("{}: {} in B against A", diff.title(scope), metric_name(metric));
    let mut svg = bars::chart(&title, &rows.collect::<Vec<_>>(), metric, "in A")?;
    let [a, b] = diff.runs.map(|run| shell_word(run.folder.root()));
    let left_out = (all > MOST_BARS)
        .then(|| format!(" The {MOST_BARS} of {} that changed most.", counted(all, "variant")));
    svg.note(&format!(
        "A is {a} and B is {b}. Whiskers are joint 95% intervals.{}",
        left_out.unwrap_or_default()
    ));

    let cells = |group: &&Group| {
        let figures = &group.comparisons[place];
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
    Some(Figure { svg, data: Data::new(header.split(','), groups.iter().map(cells)) })
}

fn add_changed_cases(page: &mut Page, diff: &Diff) -> Result<()> {
    let changed = &diff.outcomes.changed_most;
    if changed.is_empty() {
        page.paragraph("No case changed in quality.");
        return Ok(());
    }

    let mut scene_loader = SceneLoader::open(Side::A.of(diff.runs))?;
    for case in changed.iter().take(MOST_PICTURES) {
        let map = diff.title(Scope::Map(Side::A.of(case.map)));
        page.figure(&[&map, "changed case"], Some(changed_case(diff, &mut scene_loader, case)?))?;
    }
    if changed.len() > MOST_PICTURES {
        let mut table = Document::default();
        let header = ["map", "variant", "metric", "case", "before", "after"];
        table.table(&header, 3, changed.iter().map(|case| diff.changed_line(case).into()));
        page.folded(
            &format!("The {} that changed most, of which {MOST_PICTURES} are drawn", changed.len()),
            &table,
        );
    }
    Ok(())
}

fn changed_case(diff: &Diff, scene_loader: &mut SceneLoader, changed: &ChangedCase) -> Result<Figure> {
    let metric = diff.manifest().metric(changed.metric);
    let variant = diff.variant_name(Side::A.of(changed.variant));
    let case = Side::A.of(changed.case);
    let [before, after] =
        changed.values.map(|value| value.map_or("failed".into(), |_| wording::quantity(value, metric)));

    let title = format!("{}: case {case} in A and in B", diff.title(Scope::Map(Side::A.of(changed.map))));
    let note = format!("{variant}, {}: {before} in A, {after} in B.", metric_name(metric));
    let svg = picture::scene(&scene_loader.changed_case(diff.runs, changed)?, &title, &note);

    let row =
        [variant.into(), case.to_string(), column(metric)].into_iter().chain(changed.values.map(number));
    Ok(Figure { svg, data: Data::new(["variant", "case", "metric", "before", "after"], [row.collect()]) })
}
