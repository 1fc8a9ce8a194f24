//! A histogram of the selected variant's gain on each case.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Snapshot;
use super::cases::EIGHTHS;
use super::text::{framed, put};
use crate::model::metric::Stat;
use crate::model::scene::Ink;
use crate::present::dashboard::theme::DIM;
use crate::present::views::cases::CaseGains;
use crate::present::wording;

/// The width of one bin, in columns.
const BIN_WIDTH: usize = 2;

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let objective = snapshot.watched.spec.objective.metric;
    let metric = snapshot.manifest().metric(objective);
    let CaseGains { sorted, are_percentages } = snapshot.watched.case_gains();
    let figure =
        |value: f64| if *are_percentages { wording::change(value, metric) } else { format!("{value:+.2}") };
    let row = snapshot.analysis.row(snapshot.ui.variant, objective);
    let skew = snapshot
        .manifest()
        .terms
        .reword(&row.and_then(|row| wording::skew(&row.comparison, metric)).unwrap_or_default());
    let inner = framed(
        &format!(
            "{} by their difference in {}",
            snapshot.manifest().terms.cases(),
            wording::metric_name(metric)
        ),
        skew.into(),
        area,
        buffer,
    );
    let Some((&worst, &best)) = sorted.first().zip(sorted.last()) else { return };

    let width = usize::from(inner.width).saturating_sub(2);
    let height = usize::from(inner.height).saturating_sub(2);
    let drawn = clamp_outliers(sorted);
    let bins = Bins::new(&drawn, width / BIN_WIDTH);
    let tallest = bins.counts.iter().copied().max().unwrap_or(1);
    for (bin, &count) in bins.counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let style = match bin.cmp(&bins.zero) {
            std::cmp::Ordering::Less => snapshot.theme.style(Ink::Baseline),
            std::cmp::Ordering::Equal => DIM,
            std::cmp::Ordering::Greater => snapshot.theme.style(Ink::Contender),
        };
        // The height is rounded up, so that a single case in the tail still shows.
        let eighths = (count * height * 8).div_ceil(tallest);
        for level in 0..eighths.div_ceil(8) {
            let block = EIGHTHS[(eighths - level * 8).min(8)].to_string().repeat(BIN_WIDTH);
            put(Span::styled(block, style), 1 + bin * BIN_WIDTH, height - 1 - level, inner, buffer);
        }
    }

    let end =
        |drawn: f64, real: f64| if drawn == real { figure(real) } else { format!("past {}", figure(drawn)) };
    let left = end(drawn[0].min(0.0), worst.min(0.0));
    let right = end(drawn[drawn.len() - 1].max(0.0), best.max(0.0));
    put(Span::styled(&*right, DIM), (1 + width).saturating_sub(right.len()), height, inner, buffer);
    put(Span::styled(&*left, DIM), 1, height, inner, buffer);
    let zero = 1 + bins.zero * BIN_WIDTH;
    if zero > left.len() + 1 && zero + right.len() + 1 < width {
        put("0", zero, height, inner, buffer);
    }

    let quantile = |share: f64| figure(sorted[((sorted.len() - 1) as f64 * share).round() as usize]);
    let has_tail = sorted.len() >= Stat::P95.least_cases();
    let tail = if has_tail { format!(", worst 5% past {}", quantile(0.05)) } else { String::new() };
    // A failed case is worse than any that the histogram shows.
    let solved = if row.is_some_and(|row| row.tally.failed > 0) { " solved" } else { "" };
    put(
        Line::from(format!("median {}{tail}, worst{solved} {}", quantile(0.5), figure(worst))),
        1,
        height + 1,
        inner,
        buffer,
    );
}

/// Clamps values to 4 times the largest magnitude among the middle 90%. Otherwise one outlier would squeeze all the
/// other cases into a single bin.
fn clamp_outliers(sorted: &[f64]) -> Vec<f64> {
    let tail = sorted.len() / 20;
    let usual = sorted[tail].abs().max(sorted[sorted.len() - 1 - tail].abs());
    let limit = if usual > 0.0 { 4.0 * usual } else { f64::MAX };
    sorted.iter().map(|value| value.clamp(-limit, limit)).collect()
}

/// The bins of a histogram. They have equal widths, except for one that holds only the ties.
struct Bins {
    counts: Vec<usize>,
    /// The index of the bin of ties.
    zero: usize,
}

impl Bins {
    fn new(sorted: &[f64], count: usize) -> Self {
        let count = count.max(4);
        let below = -sorted[0].min(0.0);
        let above = sorted[sorted.len() - 1].max(0.0);
        let width = ((below + above) / (count - 3) as f64).max(1e-9);
        let zero = (below / width).ceil() as usize;

        let mut counts = vec![0; count];
        for &value in sorted {
            let steps = (value.abs() / width).ceil() as usize;
            counts[if value < 0.0 { zero.saturating_sub(steps) } else { (zero + steps).min(count - 1) }] += 1;
        }
        Self { counts, zero }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_is_drawn_at_the_end() {
        let sorted: Vec<_> = [-300.0].into_iter().chain([2.0; 39]).collect();
        assert_eq!(clamp_outliers(&sorted)[..2], [-8.0, 2.0]);
    }

    #[test]
    fn losses_ties_and_gains_never_share_a_bin() {
        let bins = Bins::new(&[-40.0, -0.1, 0.0, 0.0, 0.1, 10.0], 8);
        assert_eq!((bins.counts, bins.zero), (vec![1, 0, 0, 1, 2, 2, 0, 0], 4));
    }
}
