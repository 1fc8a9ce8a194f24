//! The diff's three tabs: what changed and the bars, the cases that changed most, and both paths on one map.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::{Browser, TABS};
use crate::analysis::diff::{Group, Side};
use crate::input::printable;
use crate::model::scene::Ink;
use crate::present::dashboard::draw::bars::{self, BarColumn};
use crate::present::dashboard::draw::chrome::CHOSEN;
use crate::present::dashboard::draw::map;
use crate::present::dashboard::draw::text::{fit, framed, padded, put, window};
use crate::present::dashboard::keys::Tab;
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::wording::{self, ShortNames, count};

const FAILED: usize = 12;

pub fn everything(now: &Browser, area: Rect, buffer: &mut Buffer) {
    let [status, tabs, body, hints] =
        Layout::vertical([Length(1), Length(1), Fill(1), Length(1)]).areas(area);
    let folder = |side: Side, ink| {
        let root = printable(&side.of(now.diff.runs).folder.root().to_string_lossy());
        Span::styled(
            format!("  {side:?} {}", fit(&root, usize::from(area.width / 2).saturating_sub(10))),
            now.theme.style(ink).patch(BOLD),
        )
    };
    put(
        vec![
            Span::styled(" exp diff ", CHOSEN),
            folder(Side::A, Ink::Baseline),
            folder(Side::B, Ink::Contender),
        ],
        0,
        0,
        status,
        buffer,
    );

    let tab = |(number, tab): (usize, Tab)| {
        Span::styled(format!(" {number} {tab:?} "), if tab == now.tab { CHOSEN } else { Style::new() })
    };
    put((1..).zip(TABS).map(tab).collect::<Line>(), 0, 0, tabs, buffer);

    let keys = match now.tab {
        Tab::Overview => {
            overview(now, body, buffer);
            "↑↓ variant  ←→ map  Enter cases"
        }
        Tab::Cases => {
            let side = if body.width >= 110 { (body.height * 2).min(body.width - 70) } else { 0 };
            let [list, beside] = Layout::horizontal([Fill(1), Length(side)]).areas(body);
            cases(now, list, buffer);
            picture(now, beside, buffer);
            "↑↓ case  Enter map"
        }
        _ => {
            picture(now, body, buffer);
            "←→ case  + - 0 zoom  hjkl pan"
        }
    };
    put(Span::styled(format!(" {keys}  1 2 3 tab  q leave"), DIM), 0, 0, hints, buffer);
}

fn overview(now: &Browser, area: Rect, buffer: &mut Buffer) {
    let mut lines = set_up(now);
    let room = usize::from(area.height)
        .saturating_sub(now.groups().len() + 5)
        .max(usize::from(area.height) / 3)
        .max(1);
    if lines.len() > room {
        let more = lines.len() - room + 1;
        lines.truncate(room - 1);
        lines.push(Line::styled(format!("and {} more, which `exp diff` lists", count(more)), DIM));
    }

    let [top, bottom] = Layout::vertical([Length(lines.len() as u16 + 2), Fill(1)]).areas(area);
    let inner = framed("what changed in the set-up", now.diff.conclusion().into(), top, buffer);
    lines.into_iter().enumerate().for_each(|(y, line)| put(line, 1, y, inner, buffer));
    variants(now, bottom, buffer);
}

fn set_up(now: &Browser) -> Vec<Line<'static>> {
    let changes = now.diff.setup.iter().map(|change| {
        Line::from(vec![
            Span::raw(format!("{}: ", change.what)),
            Span::styled(change.before.clone(), now.theme.style(Ink::Baseline)),
            Span::raw(" → "),
            Span::styled(change.after.clone(), now.theme.style(Ink::Contender)),
        ])
    });
    let nothing = now.diff.setup.is_empty().then(|| Line::from("Nothing that both have was changed."));
    let warnings = now.diff.warnings().into_iter().map(|warning| Line::styled(warning, ALARM));
    changes
        .chain(nothing)
        .chain(warnings)
        .chain(now.diff.self_reported().map(Line::from))
        .chain(now.diff.unpaired_lines().into_iter().map(Line::from))
        .collect()
}

fn variants(now: &Browser, area: Rect, buffer: &mut Buffer) {
    let groups = now.groups();
    let cases = groups
        .get(now.group)
        .and_then(|group| group.comparisons.iter().max_by_key(|comparison| comparison.cases));
    let title = format!(
        "B against A on {}, {}",
        now.diff.title(now.scope),
        cases.map_or("no cases".into(), wording::counted_cases)
    );
    let inner = framed(&title, bars::legend("A", "B", now.theme), area, buffer);
    let places = window(groups.len(), now.group, usize::from(inner.height).saturating_sub(1));
    let rows = || {
        (1..)
            .zip(places.clone())
            .map(|(y, place)| (y, groups[place], if place == now.group { BOLD } else { Style::new() }))
    };

    let names = ShortNames::of(now.diff.manifest());
    let name = |group: &Group| names.variant(&now.diff.manifest().variants[Side::A.of(group.variant)]);
    let failed_width = if groups.iter().any(|group| group.failed != [0, 0]) { FAILED } else { 0 };
    let width = usize::from(inner.width).saturating_sub(failed_width);
    let name_width = rows().map(|(_, group, _)| name(group).width()).max().unwrap_or_default().min(width / 2);
    put(Span::styled(" failed A, B", DIM), width, 0, inner, buffer);
    for (y, group, weight) in rows() {
        let pointer = if weight == BOLD { "▸" } else { " " };
        put(Span::styled(format!("{pointer}{}", fit(&name(group), name_width)), weight), 0, y, inner, buffer);
        if group.failed != [0, 0] {
            put(
                Span::styled(format!("{:>FAILED$}", group.failed.map(count).join(", ")), ALARM),
                width,
                y,
                inner,
                buffer,
            );
        }
    }

    let metrics: Vec<_> = now
        .diff
        .metrics
        .iter()
        .enumerate()
        .filter(|(_, shared)| shared.metric.headline || shared.metric.is_time())
        .collect();
    let each = width.saturating_sub(name_width + 2) / metrics.len().max(1);
    for (slot, (place, shared)) in metrics.into_iter().enumerate() {
        let x = name_width + 2 + slot * each;
        let column = BarColumn::new(
            shared.metric,
            groups.iter().map(|group| &group.comparisons[place]),
            each,
            now.theme,
        );
        put(column.heading(), x, 0, inner, buffer);
        rows().for_each(|(y, group, weight)| {
            put(column.line(&group.comparisons[place], weight), x, y, inner, buffer)
        });
    }
}

fn cases(now: &Browser, area: Rect, buffer: &mut Buffer) {
    let changed = &now.diff.outcomes.changed_most;
    let inner = framed("the cases that changed most", Line::default(), area, buffer);
    if changed.is_empty() {
        return put(" No case changed in quality.", 0, 0, inner, buffer);
    }

    let names = ShortNames::of(now.diff.manifest());
    let name_width = usize::from(inner.width).saturating_sub(54);
    let line = |[map, variant, metric, case, before, after]: [&str; 6]| {
        format!(
            "{} {} {} {case:>5} {before:>9} {after:>9}",
            padded(map, 14),
            padded(variant, name_width),
            padded(metric, 11)
        )
    };
    put(Span::styled(line(["map", "variant", "metric", "case", "A", "B"]), DIM), 1, 0, inner, buffer);
    for (y, place) in (1..).zip(window(changed.len(), now.case, usize::from(inner.height).saturating_sub(1)))
    {
        let mut cells = now.diff.changed_line(&changed[place]);
        cells[1] = names.variant(&now.diff.manifest().variants[Side::A.of(changed[place].variant)]);
        let (pointer, weight) = if place == now.case { ("▸", BOLD) } else { (" ", Style::new()) };
        put(
            Span::styled(format!("{pointer}{}", line(cells.each_ref().map(String::as_str))), weight),
            0,
            y,
            inner,
            buffer,
        );
    }
}

fn picture(now: &Browser, area: Rect, buffer: &mut Buffer) {
    let title = now.changed().map(|changed| {
        let [map, variant, metric, case, before, after] = now.diff.changed_line(changed);
        format!("{map}, case {case}, {variant}: {metric} {before} → {after}")
    });
    let keys = now
        .scene
        .iter()
        .flat_map(|scene| &scene.legend)
        .flat_map(|(ink, meaning)| map::key(now.theme, *ink, meaning, 12));
    let inner = framed(&title.unwrap_or("map".into()), keys.collect(), area, buffer);
    map::draw(now.theme, now.scene.as_ref(), now.camera, inner, buffer);
}
