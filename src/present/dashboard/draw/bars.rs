//! A column of figures, each with a bar that grows left or right from zero.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::text::elide;
use crate::model::metric::Metric;
use crate::model::scene::Ink;
use crate::present::dashboard::Theme;
use crate::present::dashboard::theme::{BOLD, DIM};
use crate::present::views::bars::Bar;
use crate::present::wording;
use crate::stats::{Comparison, Verdict};

/// A bar that would be narrower than this is not drawn.
const MIN_BAR_WIDTH: usize = 3;

/// The width of a figure with a sign, such as `~ -12.3%`.
pub const SIGNED_WIDTH: usize = 8;

/// Figures in words get at least this width, so that a column seldom moves while its figures change.
const MIN_WORDS_WIDTH: usize = 12;

pub struct BarColumn<'a> {
    metric: &'a Metric,
    theme: Theme,
    scale: DivergingScale,
    figure_width: usize,
    bar_width: usize,
}

impl<'a> BarColumn<'a> {
    /// A column that is `width` cells wide, on a scale that fits `all` the comparisons.
    pub fn new<'c>(
        metric: &'a Metric,
        all: impl Iterator<Item = &'c Comparison>,
        width: usize,
        theme: Theme,
    ) -> Self {
        let all: Vec<_> = all.collect();
        let in_words = Self::width_in_words(metric, all.iter().copied());
        // If the words do not fit, a figure has only a sign, and the side of its bar shows the direction.
        let figure_width = if in_words <= width { in_words - 1 - MIN_BAR_WIDTH } else { SIGNED_WIDTH };
        let bar_width = match width.saturating_sub(figure_width + 1) {
            ..MIN_BAR_WIDTH => 0,
            room => room,
        };
        let figure_width = if bar_width == 0 { width.saturating_sub(1) } else { figure_width };
        let bars = all.into_iter().filter_map(|comparison| Bar::of(comparison, metric));
        let scale = DivergingScale::new(bars, if metric.is_time() { 0.1 } else { 0.5 }, bar_width);
        Self { metric, theme, scale, figure_width, bar_width }
    }

    /// The width that a column needs for figures such as `4.3% longer`, and the narrowest bars.
    pub fn width_in_words<'c>(metric: &Metric, all: impl Iterator<Item = &'c Comparison>) -> usize {
        let widths = all.map(|comparison| wording::difference(comparison, metric).len());
        widths.fold(MIN_WORDS_WIDTH, usize::max) + 1 + MIN_BAR_WIDTH
    }

    pub fn heading(&self) -> Line<'static> {
        let room = self.figure_width + self.bar_width;
        let name = wording::metric_name(self.metric);
        let scale = if self.metric.is_time() && self.bar_width > 0 { " (log)" } else { "" };
        Line::styled(format!(" {:^room$}", elide(&(name + scale), room)), BOLD)
    }

    /// A line with a figure and no bar, such as the baseline's own mean.
    pub fn text(&self, text: &str) -> Line<'static> {
        Line::styled(format!("{:>1$}", elide(text, self.figure_width), self.figure_width), DIM)
    }

    pub fn line(&self, comparison: &Comparison, style: Style) -> Line<'static> {
        let width = self.figure_width;
        let mut figure = wording::difference(comparison, self.metric);
        if figure.len() > width {
            let signed = wording::signed_difference(comparison, self.metric);
            figure = elide(signed.trim_end_matches(" slower").trim_end_matches(" faster"), width);
        }

        let verdict = comparison.verdict();
        let paint =
            |cells: String| cells.chars().map(|cell| self.theme.bar(cell, verdict)).collect::<Vec<_>>();
        let [left, right] = self.scale.bar(Bar::of(comparison, self.metric).unwrap_or_default());
        let mut line = Line::from(Span::styled(format!("{figure:>width$} "), style));
        if self.bar_width > 0 {
            line.extend([paint(left), vec![Span::styled("│", DIM)], paint(right)].concat());
        }
        line
    }
}

/// Explains which side of zero favours which variant, and what the shading means.
pub fn legend(baseline: &str, contender: &str, theme: Theme) -> Line<'static> {
    Line::from(vec![
        Span::styled(format!("◂█ {} better", elide(baseline, 16)), theme.style(Ink::Baseline)),
        Span::raw(" │ "),
        Span::styled(format!("{contender} better █▸"), theme.style(Ink::Contender)),
        Span::raw("  "),
        theme.bar('▒', Verdict::Worse),
        theme.bar('▒', Verdict::Better),
        Span::styled(" 95% interval  ~ not significant", DIM),
    ])
}

/// How many cells lie on each side of zero, and what one cell is worth.
struct DivergingScale {
    sides: [usize; 2],
    cell_value: f64,
}

impl DivergingScale {
    /// The scale spans at least `min_span`, so that a tiny difference does not get a long bar.
    fn new(bars: impl Iterator<Item = Bar>, min_span: f64, width: usize) -> Self {
        let (below, above) = bars.fold((0.0_f64, 0.0_f64), |(below, above), bar| {
            // Early in a run an interval may be huge. At most half of a bar's length again counts towards the
            // scale.
            let slack = bar.value.abs() * 0.5;
            (below.max(-bar.low.max(bar.value - slack)), above.max(bar.high.min(bar.value + slack)))
        });

        let cells = width.max(3) - 1;
        let spare = (min_span - below - above).max(0.0) / 2.0;
        let (below, above) = (below + spare, above + spare);
        let left = ((cells as f64 * below / (below + above)).round() as usize).clamp(1, cells - 1);
        Self {
            sides: [left, cells - left],
            cell_value: (below / left as f64).max(above / (cells - left) as f64),
        }
    }

    /// The cells left and right of zero. A bar is solid up to its interval, and shaded within the interval.
    fn bar(&self, bar: Bar) -> [String; 2] {
        let side = |cells: usize, [near, value, far]: [f64; 3], sliver: char| {
            let cell = move |index: usize| match (index as f64 + 0.5) * self.cell_value {
                middle if middle < near => '█',
                middle if middle < far => '▒',
                _ if index == 0 && value > 1e-6 => sliver,
                _ => ' ',
            };
            (0..cells).map(cell)
        };

        let Bar { low, value, high } = bar;
        [
            side(self.sides[0], [-high, -value, -low], '▕').rev().collect(),
            side(self.sides[1], [low, value, high], '▏').collect(),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_grow_from_zero_towards_the_winner() {
        let loss = Bar { low: -6.0, value: -5.0, high: -4.0 };
        let win = Bar { low: 1.0, value: 1.5, high: 2.0 };
        let scale = DivergingScale::new([loss, win].into_iter(), 0.5, 9);
        assert_eq!([scale.bar(loss).join("|"), scale.bar(win).join("|")], ["▒▒████|  ", "      |█▒"]);
    }
}
