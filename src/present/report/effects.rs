//! What each of a contender's swept parameters does to one metric.

use super::figure::{Data, Figure, gain_axis};
use super::subject::Subject;
use super::svg::{Anchor, Axis, BLACK, CONTENDER, LEFT, LINE, Marker, Pen, RIGHT, Svg, Unit, text_width};
use crate::algorithms::geometry::Point;
use crate::analysis::ParameterEffect;
use crate::model::metric::Metric;
use crate::present::Bar;
use crate::present::wording::{self, count, counted, fit, metric_name};
use crate::stats::Evidence;

/// Of one parameter's values, spread evenly.
const MOST_VALUES: usize = 16;

const MEAN: Pen = Pen::line(CONTENDER, 1.5).marked(Marker::Square);

/// `effects` are one contender's, on one metric.
pub fn figure(subject: Subject, effects: &[&ParameterEffect]) -> Option<Figure> {
    let first = effects.first()?;
    let metric = subject.metric(first.metric);
    let values = || effects.iter().flat_map(|effect| &effect.values);
    let bars: Vec<_> = values().filter_map(|(_, level)| Bar::of(level, metric)).collect();
    bars.first()?;

    let left = values().map(|(value, _)| text_width(&label(value))).fold(20.0, f64::max) + LEFT + 8.0;
    let unit = Unit::of_gains(metric, values().any(|(_, level)| level.diff_pct().is_some()));
    let axis = Axis::over(bars.iter().flat_map(|bar| [bar.low, bar.value, bar.high]), unit, [left, RIGHT]);

    let what = format!("what matters for {}'s {},", first.contender, metric_name(metric));
    let mut svg = Svg::new(&subject.title_against(&what));
    let (parameters, interactions): (Vec<&ParameterEffect>, Vec<_>) =
        effects.iter().partition(|effect| !effect.values.is_empty());
    parameters.iter().for_each(|effect| draw_parameter(&mut svg, &axis, effect, metric));
    let ends = bars.iter().flat_map(|bar| [bar.low, bar.high]);
    svg.x_axis(&axis, &gain_axis(metric, subject.analysis.baseline_name(), ends));
    svg.key([(MEAN, "mean over the other parameters"), (Pen::line(BLACK, 1.0), "95% interval")]);
    for effect in interactions {
        svg.note(&format!("Interaction of {}: {}.", subject.names.key(&effect.parameter), weight(effect)));
    }
    svg.note(&note(subject, first));

    let rows: Vec<_> = effects.iter().flat_map(|effect| effect.rows()).collect();
    Some(Figure { svg, data: Data::of(&rows, subject.manifest()) })
}

fn draw_parameter(svg: &mut Svg, axis: &Axis, effect: &ParameterEffect, metric: &Metric) {
    let all = effect.values.len();
    let values: Vec<_> = effect.values.iter().step_by(all.div_ceil(MOST_VALUES)).collect();
    let thinned =
        (values.len() < all).then(|| format!(" ({} of {} drawn)", values.len(), counted(all, "value")));
    svg.caption(&format!("{}: {}{}", effect.parameter, weight(effect), thinned.unwrap_or_default()));

    let [top, foot] = svg.band((LINE + 2.0) * values.len() as f64);
    svg.x_grid(axis, [top, foot]);
    let mut means = Vec::new();
    for (place, (value, level)) in values.into_iter().enumerate() {
        let y = top + (LINE + 2.0) * (place as f64 + 0.5);
        svg.text(Point::new(axis.ends[0] - 4.0, y), Anchor::End, BLACK, &label(value));
        if let Some(bar) = Bar::of(level, metric) {
            svg.whisker([axis.at(bar.low), axis.at(bar.high)], y);
            means.push(Point::new(axis.at(bar.value), y));
        }
    }
    svg.draw(&means, Pen { marker: None, ..MEAN });
    svg.draw(&means, Pen { width: None, ..MEAN });
    svg.band(4.0);
}

fn label(value: &str) -> String {
    fit(value, 16)
}

fn weight(effect: &ParameterEffect) -> String {
    match effect.evidence {
        Evidence::Real => format!("{} of the spread", wording::share(effect)),
        Evidence::Noise => "within noise".into(),
        Evidence::Unbalanced => "not swept evenly enough to tell".into(),
    }
}

fn note(subject: Subject, effect: &ParameterEffect) -> String {
    let mut variants = subject.ranked();
    variants.retain(|&variant| subject.manifest().variants[variant].label == effect.contender);
    let failures = match variants.iter().map(|&variant| subject.failed(variant)).sum() {
        0 => String::new(),
        failed if effect.metric == subject.objective() => {
            format!(" {} failed, and are penalised.", count(failed))
        }
        failed => format!(" {} failed, and are left out.", count(failed)),
    };
    format!(
        "The spread is the variance among {}. {}{failures}",
        counted(variants.len(), "variant"),
        subject.cases_note(variants.iter().copied())
    )
}
