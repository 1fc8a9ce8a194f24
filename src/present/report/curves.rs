//! A few variants as lines: against evaluations, time, a case's length and a map's size.

use super::figure::{Data, Figure, column, number};
use super::plot::{Scale, Series, plot};
use super::subject::Subject;
use super::svg::{Pen, Unit};
use crate::algorithms::geometry::Point;
use crate::analysis::{CurveRow, profiles};
use crate::model::metric::{Metric, MetricId};
use crate::present::wording::{count, counted, metric_name};

/// Fewer sizes of map make no curve.
pub const LEAST_SIZES: usize = 3;

const SOLVED: &str = "trials solved (%)";

/// The variants that get a line.
pub struct Curves<'a> {
    subject: Subject<'a>,
    lines: Vec<(usize, Pen)>,
    /// Which those are, and on how many cases.
    note: String,
}

impl<'a> Curves<'a> {
    pub fn of(subject: Subject<'a>) -> Self {
        Self::among(subject, &subject.contenders())
    }

    /// Of the variants that were traced.
    pub fn traced(subject: Subject<'a>) -> Self {
        let mut traced = subject.contenders();
        traced.retain(|&variant| !trace(subject, variant).is_empty());
        Self::among(subject, &traced)
    }

    /// The baseline, the best of each contender and, while there are pens, the middle and the last of `ranked`.
    fn among(subject: Subject<'a>, ranked: &[usize]) -> Self {
        let mut chosen = subject.one_of_each(ranked);
        let mut which = "the best of each contender";
        let others = if ranked.len() <= Pen::CONTENDERS.len() {
            ranked.to_vec()
        } else if chosen.len() + 2 <= Pen::CONTENDERS.len() {
            which = "the best of each contender, and the middle and the last by rank";
            vec![ranked[ranked.len() / 2], ranked[ranked.len() - 1]]
        } else {
            Vec::new()
        };
        chosen.extend(others);
        if subject.one_of_each(ranked).len() > Pen::CONTENDERS.len() {
            which = "the best of each of the leading contenders";
        }

        let in_order = ranked.iter().copied().filter(|variant| chosen.contains(variant));
        let contenders: Vec<_> = in_order.zip(Pen::CONTENDERS).collect();
        let mut note = subject.cases_note(contenders.iter().map(|&(variant, _)| variant));
        if contenders.len() < ranked.len() {
            note +=
                &format!(" Drawn are {} of {}: {which}.", contenders.len(), counted(ranked.len(), "variant"));
        }
        Self {
            subject,
            lines: [(subject.baseline(), Pen::BASELINE)].into_iter().chain(contenders).collect(),
            note,
        }
    }

    /// The best result so far, against evaluations.
    pub fn convergence(&self) -> Option<Figure> {
        let subject = self.subject;
        let name = metric_name(subject.metric(subject.manifest().traced_metric()?));
        let quartile = |variant, which: usize| {
            let point = move |row: &CurveRow| Some(Point::new(row.evaluations as f64, row.quartiles?[which]));
            trace(subject, variant).iter().filter_map(point)
        };
        let mut series = self.series(|variant| quartile(variant, 1).collect());
        // Bands that overlap cannot be told apart, so only the best has one.
        if let Some((series, &(variant, _))) = series.iter_mut().zip(&self.lines).nth(1) {
            series.band = quartile(variant, 0).chain(quartile(variant, 2).rev()).collect();
        }

        // A baseline that does not iterate is a level line.
        let counts = || series.iter().flat_map(|series| &series.points).map(|point| point.x);
        let span = [counts().reduce(f64::min)?, counts().reduce(f64::max)?];
        if series[0].points.is_empty() {
            series[0].points = span.map(|x| Point::new(x, 1.0)).into();
        }

        let ratio = format!("{name} so far, over {}'s", subject.analysis.baseline_name());
        let scales = [evaluations(), Scale::new(ratio, Unit::Plain)];
        let mut svg = plot(&subject.title(&format!("how {name} converges")), scales, &series)?;
        svg.note(&format!(
            "Medians of the trials solved by then, with the middle half of the best variant's shaded. {}",
            self.note
        ));
        Some(Figure { svg, data: self.traces() })
    }

    /// How many trials the medians of [`convergence`](Self::convergence) rest on. `None` if always on all.
    pub fn solved_after(&self) -> Option<Figure> {
        let point = |row: &CurveRow| Point::new(row.evaluations as f64, row.solved_pct);
        let series = self.series(|variant| trace(self.subject, variant).iter().map(point).collect());
        series.iter().flat_map(|series| &series.points).find(|point| point.y < 100.0)?;

        let title = self.subject.title("trials solved after so many evaluations");
        let mut svg = plot(&title, [evaluations(), Scale::new(SOLVED, Unit::Plain)], &series)?;
        svg.note(&format!("On the cases that the baseline solved. {}", self.note));
        Some(Figure { svg, data: self.traces() })
    }

    pub fn solved_within(&self) -> Option<Figure> {
        let series = self.series(|variant| profiles::solved_within(self.subject.sample(), variant));
        let scales = [Scale::of("", &Metric::TIME), Scale::new(SOLVED, Unit::Plain)];
        let mut svg = plot(&self.subject.title("trials solved within a time"), scales, &series)?;
        svg.note(&self.note);
        Some(Figure { svg, data: self.data(["time_ns", "solved_pct"], &series) })
    }

    pub fn by_length(&self, metric: MetricId) -> Option<Figure> {
        let subject = self.subject;
        let length = subject.manifest().length_metric()?;
        let series = self.series(|variant| profiles::by_length(subject.sample(), variant, metric, length));

        let [length, metric] = [length, metric].map(|id| subject.metric(id));
        let baselines = format!("{}'s ", subject.analysis.baseline_name());
        let title = subject.title(&format!("{} by the length of the case", metric_name(metric)));
        let mut svg = plot(&title, [Scale::of(&baselines, length), Scale::of("mean ", metric)], &series)?;
        svg.note(&format!("Means of solved cases, in bands of equal numbers. {}", self.note));
        Some(Figure {
            svg,
            data: self.data([&format!("baseline_{}", length.name), &column(metric)], &series),
        })
    }

    /// `sizes` has a map's place and its size.
    pub fn by_map_size(&self, metric: MetricId, sizes: &[(usize, f64)]) -> Option<Figure> {
        let subject = self.subject;
        let series = self.series(|variant| profiles::by_map_size(subject.sample(), variant, metric, sizes));
        series.iter().find(|series| series.points.len() >= LEAST_SIZES)?;

        let metric = subject.metric(metric);
        let title = subject.title(&format!("{} by the size of the map", metric_name(metric)));
        let side = Scale::new("side of a square of its area (map units, log scale)", Unit::Count);
        let mut svg = plot(&title, [side, Scale::of("mean ", metric)], &series)?;
        let maps = counted(subject.manifest().maps.len(), "map");
        svg.note(&format!("Means of solved cases, on {} of {maps}. {}", count(sizes.len()), self.note));
        Some(Figure { svg, data: self.data(["map_size", &column(metric)], &series) })
    }

    /// In the order of the lines.
    fn series(&self, points: impl Fn(usize) -> Vec<Point>) -> Vec<Series> {
        let series =
            |&(variant, pen): &_| Series::new(self.subject.name_and_failures(variant), pen, points(variant));
        self.lines.iter().map(series).collect()
    }

    fn data(&self, [across, up]: [&str; 2], series: &[Series]) -> Data {
        let rows = self.lines.iter().zip(series).flat_map(|(&(variant, _), series)| {
            let name = self.subject.analysis.name(variant);
            series.points.iter().map(move |point| vec![name.into(), number(point.x), number(point.y)])
        });
        Data::new(["variant", across, up], rows)
    }

    fn traces(&self) -> Data {
        Data::of(
            self.lines.iter().flat_map(|&(variant, _)| trace(self.subject, variant)),
            self.subject.manifest(),
        )
    }
}

fn evaluations() -> Scale {
    Scale::new("evaluations (log scale)", Unit::Count)
}

fn trace(subject: Subject<'_>, variant: usize) -> &[CurveRow] {
    let rows = &subject.analysis.findings.curves;
    let wanted = (subject.scope, variant);
    let first = rows.partition_point(|row| (row.scope, row.variant) < wanted);
    &rows[first..rows.partition_point(|row| (row.scope, row.variant) <= wanted)]
}
