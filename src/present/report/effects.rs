//! Draws what each swept parameter of a contender does to one metric.

use super::figure::{Figure, FigureData, gain_axis_name};
use super::svg::{
    Anchor, Axis, AxisKind, BLACK, CONTENDER, LEFT, LINE_HEIGHT, Marker, Pen, RIGHT, Svg, text_width,
};
use crate::algorithms::geometry::Point;
use crate::analysis::ParameterEffect;
use crate::present::views::ScopedAnalysis;
use crate::present::views::bars::Bar;
use crate::present::views::effects::{EffectsChart, MEAN_LEGEND, importance};
use crate::present::wording::{ShortNames, counted, elide};

/// If a parameter has more values than this, an evenly spaced sample of them is drawn.
const MAX_VALUES: usize = 16;

const MEAN: Pen = Pen::line(CONTENDER, 1.5).marked(Marker::Square);

/// `None` if no value has a figure.
pub fn figure(analysis: ScopedAnalysis, chart: &EffectsChart) -> Option<Figure> {
    let metric = chart.metric();
    let bars: Vec<_> = chart.parameters().flat_map(|parameter| chart.bars(parameter)).collect();
    if bars.is_empty() {
        return None;
    }

    let values = chart.parameters().flat_map(|parameter| &parameter.values);
    let left = values.map(|(value, _)| text_width(&label(value))).fold(20.0, f64::max) + LEFT + 8.0;
    let kind = AxisKind::of_gains(metric, chart.is_relative());
    let axis = Axis::over(bars.iter().flat_map(|bar| [bar.low, bar.value, bar.high]), kind, [left, RIGHT]);

    let mut svg = Svg::new(&analysis.title_against_baseline(&format!("{},", chart.title())));
    for parameter in chart.parameters() {
        draw_parameter(&mut svg, &axis, parameter, &chart.levels(parameter));
    }
    let ends = bars.iter().flat_map(|bar| [bar.low, bar.high]);
    svg.x_axis(&axis, &gain_axis_name(metric, analysis.baseline_name(), ends));
    svg.legend([(MEAN, MEAN_LEGEND), (Pen::line(BLACK, 1.0), "95% interval")]);
    let names = ShortNames::of(analysis.manifest());
    for interaction in chart.interactions() {
        svg.note(&format!(
            "Interaction of {}: {}.",
            names.key(&interaction.parameter),
            importance(interaction)
        ));
    }
    svg.note(&chart.caption());

    let rows: Vec<_> = chart.effects.iter().flat_map(|effect| effect.rows()).collect();
    Some(Figure { svg, data: FigureData::of(&rows, analysis.manifest()), shows_times: metric.is_time() })
}

fn draw_parameter(svg: &mut Svg, axis: &Axis, parameter: &ParameterEffect, levels: &[(&str, Option<Bar>)]) {
    let drawn: Vec<_> = levels.iter().step_by(levels.len().div_ceil(MAX_VALUES)).collect();
    let mut caption = format!("{}: {}", parameter.parameter, importance(parameter));
    if drawn.len() < levels.len() {
        caption += &format!(" ({} of {} drawn)", drawn.len(), counted(levels.len(), "value"));
    }
    svg.caption(&caption);

    let [top, bottom] = svg.grow((LINE_HEIGHT + 2.0) * drawn.len() as f64);
    svg.x_grid(axis, [top, bottom]);
    let mut means = Vec::new();
    for (index, (value, bar)) in drawn.into_iter().enumerate() {
        let y = top + (LINE_HEIGHT + 2.0) * (index as f64 + 0.5);
        svg.text(Point::new(axis.ends[0] - 4.0, y), Anchor::End, BLACK, &label(value));
        if let Some(bar) = bar {
            svg.whisker([axis.at(bar.low), axis.at(bar.high)], y);
            means.push(Point::new(axis.at(bar.value), y));
        }
    }
    svg.draw(&means, Pen { marker: None, ..MEAN });
    svg.draw(&means, Pen { width: None, ..MEAN });
    svg.grow(4.0);
}

fn label(value: &str) -> String {
    elide(value, 16)
}
