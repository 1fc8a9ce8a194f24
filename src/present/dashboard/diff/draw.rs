//! The diff's three tabs: what changed and the bars, the cases that changed most, and both paths on one map.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::state::{DiffState, Picture, TABS};
use crate::analysis::diff::{Group, Side};
use crate::input::printable;
use crate::model::scene::Ink;
use crate::present::dashboard::draw::bars::{self, BarColumn};
use crate::present::dashboard::draw::chrome::SELECTED;
use crate::present::dashboard::draw::map;
use crate::present::dashboard::draw::text::{elide, framed, padded, put, put_lines, visible_range};
use crate::present::dashboard::keys::Tab;
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::views::diff::{
    CHANGED_CASES_HEADING, ChangedCaseText, NO_CHANGED_CASES, SAME_SETUP, SETUP_HEADING,
};
use crate::present::wording::{self, count};

const FAILED_WIDTH: usize = 12;

pub fn render(state: &DiffState, area: Rect, buffer: &mut Buffer) {
    let [status, tabs, body, hints] =
        Layout::vertical([Length(1), Length(1), Fill(1), Length(1)]).areas(area);
    let folder = |side: Side, ink| {
        let root = printable(&side.of(state.diff.runs).folder.root().to_string_lossy());
        Span::styled(
            format!("  {side:?} {}", elide(&root, usize::from(area.width / 2).saturating_sub(10))),
            state.theme.style(ink).patch(BOLD),
        )
    };
    put(
        vec![
            Span::styled(" exp diff ", SELECTED),
            folder(Side::A, Ink::Baseline),
            folder(Side::B, Ink::Contender),
        ],
        0,
        0,
        status,
        buffer,
    );

    let tab = |(number, tab): (usize, Tab)| {
        Span::styled(
            format!(" {number} {} ", tab.name(state.diff.manifest().terms)),
            if tab == state.tab { SELECTED } else { Style::new() },
        )
    };
    put((1..).zip(TABS).map(tab).collect::<Line>(), 0, 0, tabs, buffer);

    let keys = match state.tab {
        Tab::Overview => {
            overview(state, body, buffer);
            "↑↓ variant  ←→ map  Enter cases"
        }
        Tab::Cases => {
            let side = if body.width >= 110 { (body.height * 2).min(body.width - 70) } else { 0 };
            let [list, beside] = Layout::horizontal([Fill(1), Length(side)]).areas(body);
            cases(state, list, buffer);
            picture(state, beside, buffer);
            "↑↓ case  Enter map"
        }
        _ => {
            picture(state, body, buffer);
            "←→ case  + - 0 zoom  hjkl pan"
        }
    };
    let keys = state.diff.manifest().terms.reword(keys);
    put(Span::styled(format!(" {keys}  1 2 3 tab  q leave"), DIM), 0, 0, hints, buffer);
}

fn overview(state: &DiffState, area: Rect, buffer: &mut Buffer) {
    let mut lines = setup_lines(state, usize::from(area.width).saturating_sub(4));
    let room = usize::from(area.height)
        .saturating_sub(state.groups().len() + 5)
        .max(usize::from(area.height) / 3)
        .max(1);
    if lines.len() > room {
        let more = lines.len() - room + 1;
        lines.truncate(room - 1);
        lines.push(Line::styled(format!("and {} more, which `exp diff` lists", count(more)), DIM));
    }

    let [top, bottom] = Layout::vertical([Length(lines.len() as u16 + 2), Fill(1)]).areas(area);
    let inner = framed(SETUP_HEADING, state.diff.conclusion().into(), top, buffer);
    put_lines(lines, 1, inner, buffer);
    variants(state, bottom, buffer);
}

fn setup_lines(state: &DiffState, width: usize) -> Vec<Line<'static>> {
    let diff = state.diff;
    let mut lines = Vec::new();
    for change in &diff.setup {
        lines.push(Line::from(vec![
            Span::raw(format!("{}: ", change.what)),
            Span::styled(change.before.clone(), state.theme.style(Ink::Baseline)),
            Span::raw(" → "),
            Span::styled(change.after.clone(), state.theme.style(Ink::Contender)),
        ]));
    }
    if diff.setup.is_empty() {
        lines.push(Line::from(SAME_SETUP));
    }
    lines.extend(diff.warnings().into_iter().map(|warning| Line::styled(warning, ALARM)));
    let edits = diff.map_edit_lines();
    lines.extend(edits.iter().flat_map(|line| wording::wrapped(line, width)).map(Line::from));
    lines.extend(diff.timing_cautions().into_iter().chain(diff.unpaired_lines()).map(Line::from));
    lines
}

fn variants(state: &DiffState, area: Rect, buffer: &mut Buffer) {
    let groups = state.groups();
    let cases = groups
        .get(state.group)
        .and_then(|group| group.comparisons.iter().max_by_key(|comparison| comparison.cases));
    let title = format!(
        "B against A on {}, {}",
        state.diff.title(state.scope),
        state.diff.manifest().terms.reword(&cases.map_or("no cases".into(), wording::counted_cases))
    );
    let inner = framed(&title, bars::legend("A", "B", state.theme), area, buffer);
    let visible = visible_range(groups.len(), state.group, usize::from(inner.height).saturating_sub(1));
    let rows = || (1..).zip(visible.clone()).map(|(y, index)| (y, groups[index], index == state.group));
    let row_style = |is_selected| if is_selected { BOLD } else { Style::new() };

    let name = |group: &Group| state.diff.short_variant_name(Side::A.of(group.variant));
    let failed_width = if groups.iter().any(|group| group.failed != [0, 0]) { FAILED_WIDTH } else { 0 };
    let width = usize::from(inner.width).saturating_sub(failed_width);
    let name_width = rows().map(|(_, group, _)| name(group).width()).max().unwrap_or_default().min(width / 2);
    put(Span::styled(" failed A, B", DIM), width, 0, inner, buffer);
    for (y, group, is_selected) in rows() {
        let pointer = if is_selected { "▸" } else { " " };
        put(
            Span::styled(format!("{pointer}{}", elide(&name(group), name_width)), row_style(is_selected)),
            0,
            y,
            inner,
            buffer,
        );
        if group.failed != [0, 0] {
            put(
                Span::styled(format!("{:>FAILED_WIDTH$}", group.failed.map(count).join(", ")), ALARM),
                width,
                y,
                inner,
                buffer,
            );
        }
    }

    let metrics: Vec<_> = state.diff.main_metrics().collect();
    let column_width = width.saturating_sub(name_width + 2) / metrics.len().max(1);
    for (slot, (index, metric)) in metrics.into_iter().enumerate() {
        let x = name_width + 2 + slot * column_width;
        let column = BarColumn::new(
            metric,
            groups.iter().map(|group| &group.comparisons[index]),
            column_width,
            state.theme,
        );
        put(column.heading(), x, 0, inner, buffer);
        for (y, group, is_selected) in rows() {
            put(column.line(&group.comparisons[index], row_style(is_selected)), x, y, inner, buffer);
        }
    }
}

fn cases(state: &DiffState, area: Rect, buffer: &mut Buffer) {
    let inner =
        framed(&state.diff.manifest().terms.reword(CHANGED_CASES_HEADING), Line::default(), area, buffer);
    if state.pictures.is_empty() {
        return put(state.diff.manifest().terms.reword(NO_CHANGED_CASES), 1, 0, inner, buffer);
    }

    let name_width = usize::from(inner.width).saturating_sub(54);
    let line = |[map, variant, metric, case, before, after]: [&str; 6]| {
        format!(
            "{} {} {} {case:>5} {before:>9} {after:>9}",
            padded(map, 14),
            padded(variant, name_width),
            padded(metric, 11)
        )
    };
    put(
        Span::styled(
            line([
                state.diff.manifest().terms.map(),
                "variant",
                "metric",
                state.diff.manifest().terms.case(),
                "A",
                "B",
            ]),
            DIM,
        ),
        1,
        0,
        inner,
        buffer,
    );
    for (y, index) in (1..).zip(visible_range(
        state.pictures.len(),
        state.picture,
        usize::from(inner.height).saturating_sub(1),
    )) {
        let text = match state.pictures[index] {
            Picture::MapEdit(edit) => state.diff.map_edit_line(edit),
            Picture::Case(changed) => {
                let ChangedCaseText { map, metric, case, before, after, .. } =
                    state.diff.changed_case_text(changed);
                let variant = state.diff.short_variant_name(Side::A.of(changed.variant));
                line([&map, &variant, &metric, &case, &before, &after])
            }
        };
        let (pointer, style) = if index == state.picture { ("▸", BOLD) } else { (" ", Style::new()) };
        put(Span::styled(format!("{pointer}{text}"), style), 0, y, inner, buffer);
    }
}

fn picture(state: &DiffState, area: Rect, buffer: &mut Buffer) {
    let title = state.pictures.get(state.picture).map(|picture| match picture {
        Picture::MapEdit(edit) => state.diff.map_edit_line(edit),
        Picture::Case(changed) => {
            let ChangedCaseText { map, variant, metric, case, before, after } =
                state.diff.changed_case_text(changed);
            format!(
                "{map}, {} {case}, {variant}: {metric} {before} → {after}",
                state.diff.manifest().terms.case()
            )
        }
    });
    let keys = state
        .scene
        .iter()
        .flat_map(|scene| &scene.legend)
        .flat_map(|(ink, meaning)| map::legend_entry(state.theme, *ink, meaning, 12));
    let inner = framed(&title.unwrap_or("map".into()), keys.collect(), area, buffer);
    map::draw(state.theme, state.scene.as_ref(), state.camera, inner, buffer);
}
