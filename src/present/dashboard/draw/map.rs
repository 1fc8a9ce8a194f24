//! The Map tab: one trial's scene, or its replay.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};

use super::Snapshot;
use super::cases::EIGHTHS;
use super::text::{elide, framed, put_wrapped};
use crate::input::printable;
use crate::model::scene::{Ink, ReplayCurve, Scene};
use crate::model::trial::{BASELINE, Status};
use crate::present::dashboard::Theme;
use crate::present::dashboard::canvas::{self, Camera};
use crate::present::dashboard::player::Player;
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::{Repeats, wording};

const SIDE_PANEL_WIDTH: u16 = 28;
const MAX_CURVE_HEIGHT: usize = 5;

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let trial = snapshot.trial();
    let variant = snapshot.variant();
    let side = if area.width >= 2 * SIDE_PANEL_WIDTH { SIDE_PANEL_WIDTH } else { 0 };
    let [picture, panel] = Layout::horizontal([Fill(1), Length(side)]).areas(area);
    let repeat = match snapshot.ui.repeats {
        _ if variant.repeats == 1 => String::new(),
        Repeats::One => format!(", repeat {}", trial.repeat),
        Repeats::All => format!(", all {} repeats", variant.repeats),
    };

    let title = format!(
        "{}, {} {}{repeat}",
        snapshot.manifest().maps[trial.map].title(),
        snapshot.manifest().terms.case(),
        trial.case
    );
    let zoom = snapshot.ui.camera.magnification();
    let zoom = if zoom > 1.0 { format!("zoom {zoom}x") } else { String::new() };
    let scene = match snapshot.player {
        Player::Playing { replay, frame, .. } => Ok(&replay.frames[*frame]),
        _ => snapshot.watched.scene(),
    };

    let inner = framed(&title, Line::styled(zoom, DIM), picture, buffer);
    draw(snapshot.theme, scene, snapshot.ui.camera, inner, buffer);

    let inner = framed(&variant.label, Line::default(), panel, buffer);
    let width = usize::from(inner.width).saturating_sub(2);
    let mut lines = Vec::new();
    lines.extend(
        scene
            .iter()
            .flat_map(|scene| &scene.legend)
            .map(|(ink, meaning)| Line::from(legend_entry(snapshot.theme, *ink, meaning, width).to_vec())),
    );
    lines.push(Line::default());
    match snapshot.player {
        Player::Off => lines.extend(figures(snapshot)),
        Player::Loading(_) => lines.push(Line::styled("computing the replay", ALARM)),
        Player::Playing { replay, frame, .. } => {
            // Each curve has a heading, and the number of the frame and the caption follow.
            let room = usize::from(inner.height).saturating_sub(lines.len() + replay.curves.len() + 3);
            let height = (room / replay.curves.len().max(1)).clamp(1, MAX_CURVE_HEIGHT);
            for curve in &replay.curves {
                lines.extend(curve_lines(snapshot.theme, curve, *frame, [width, height]));
            }
            lines.push(Line::styled(format!("frame {} of {}", frame + 1, replay.frames.len()), DIM));
        }
    }
    if let Ok(scene) = scene {
        lines.push(Line::from(scene.caption.clone()));
    }
    put_wrapped(lines, inner.inner(ratatui::layout::Margin::new(1, 0)), buffer);
}

/// Draws the small picture on the Overview tab.
pub fn thumbnail(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let trial = snapshot.trial();
    let scene = snapshot.watched.scene();
    let sides = scene
        .iter()
        .flat_map(|scene| &scene.legend)
        .filter(|(ink, _)| matches!(ink, Ink::Baseline | Ink::Contender | Ink::Shared));
    let keys = sides.take(if area.width < 36 { 2 } else { 3 });
    let legend: Line =
        keys.flat_map(|(ink, meaning)| legend_entry(snapshot.theme, *ink, meaning, 10)).collect();
    let map = snapshot.manifest().maps[trial.map].title();
    let case = format!("{} {}", snapshot.manifest().terms.case(), trial.case);
    let has_room = map.len() + case.len() + 6 <= area.width.into();
    let inner = framed(&if has_room { format!("{map}, {case}") } else { case }, legend, area, buffer);
    draw(snapshot.theme, scene, Camera::default(), inner, buffer);
}

/// Draws a scene, or the reason why there is none.
pub fn draw(
    theme: Theme,
    scene: Result<&Scene, &anyhow::Error>,
    camera: Camera,
    area: Rect,
    buffer: &mut Buffer,
) {
    match scene {
        Ok(scene) if !area.is_empty() => canvas::paint(scene, camera, theme, area, buffer),
        Ok(_) => {}
        Err(why) => {
            put_wrapped(Line::styled(printable(&format!("No picture: {why:#}")), ALARM), area, buffer)
        }
    }
}

pub fn legend_entry(theme: Theme, ink: Ink, meaning: &str, width: usize) -> [Span<'static>; 2] {
    theme.legend_entry(ink, &elide(meaning, width.saturating_sub(3)))
}

/// What the baseline and the variant measured in the trial that is shown.
fn figures(snapshot: &Snapshot) -> Vec<Line<'static>> {
    let run = &snapshot.watched.run;
    let trial = snapshot.trial();
    let numbers = [BASELINE, trial.variant].map(|variant| {
        let numbers = run.layout.repeats(trial.map, trial.case, variant);
        let one = (numbers.start + trial.repeat).min(numbers.end - 1);
        if snapshot.ui.repeats == Repeats::All { numbers } else { one..one + 1 }
    });

    let mut lines = Vec::new();
    for metric in run.manifest.headline_metrics() {
        let metric_info = snapshot.manifest().metric(metric);
        let value = |(numbers, ink): (&std::ops::Range<usize>, Ink)| {
            Span::styled(
                format!("{:>11}", wording::quantity(run.trials.mean(numbers.clone(), metric), metric_info)),
                snapshot.theme.style(ink),
            )
        };
        lines.push(Line::styled(wording::metric_name(metric_info), BOLD));
        lines.push(numbers.iter().zip([Ink::Baseline, Ink::Contender]).map(value).collect());
    }

    let failure = |number| Some((number, run.trials.status(number).filter(|&status| status != Status::Ok)?));
    for (number, status) in numbers.into_iter().filter_map(|mut numbers| numbers.find_map(failure)) {
        let who = &run.manifest.variants[run.layout.id(number).variant].label;
        let why = run.trials.errors().get(&number);
        lines.push(Line::styled(format!("{who}: {}", why.map_or(status.as_str(), String::as_str)), ALARM));
    }
    lines
}

/// One of a replay's curves, drawn as far as `frame`, under its value in that frame.
fn curve_lines(
    theme: Theme,
    curve: &ReplayCurve,
    frame: usize,
    [width, rows]: [usize; 2],
) -> Vec<Line<'static>> {
    let ReplayCurve { name, values } = curve;
    // An evolution's first costs can be far larger than its last, and then need a logarithmic scale.
    let (min, max) =
        values.iter().fold((f64::MAX, f64::MIN), |(min, max), &value| (min.min(value), max.max(value)));
    let is_log = max > 100.0 * min.max(1.0);
    let height = |value: f64| if is_log { (value - min).ln_1p() } else { value - min };
    let eighths = |column: usize| {
        let index = column * values.len() / width;
        let share = |value: &f64| height(*value) / height(max).max(1e-12);
        match values.get(index) {
            Some(value) if index <= frame => 1 + (share(value) * (rows * 8 - 1) as f64) as usize,
            _ => 0,
        }
    };

    let row = |level: usize| {
        (0..width).map(|column| EIGHTHS[eighths(column).saturating_sub(level * 8).min(8)]).collect::<String>()
    };

    let chart = (0..rows).rev().map(|level| Line::styled(row(level), theme.style(Ink::Contender)));
    let value = values.get(frame).map_or(String::new(), |&value| wording::number(value));
    let heading = Line::styled(format!("{name}{} {value}", if is_log { " (log)" } else { "" }), BOLD);
    [heading].into_iter().chain(chart).collect()
}
