//! Draws line charts with a curve for each of a few variants.

use super::figure::{Figure, FigureData, column_name, number};
use super::plot::{AxisLabel, Series, plot};
use super::svg::{AxisKind, Pen};
use crate::analysis::{CurveRow, Effort};
use crate::model::metric::MetricId;
use crate::present::views::curves::{self, CurveAxis, CurveChart, FeaturedVariants, Quantity};
use crate::present::views::{ScopedAnalysis, notes, ranking};
use crate::present::wording::{count, counted};
use crate::results::TableRow;

/// A curve against map size needs at least this many different sizes.
pub const MIN_MAP_SIZES: usize = 3;

/// The line charts of one set of variants. Each is `None` if it would have nothing to show.
pub struct CurveFigures<'a> {
    analysis: ScopedAnalysis<'a>,
    featured: FeaturedVariants,
}

impl<'a> CurveFigures<'a> {
    /// Chooses among all contenders.
    pub fn of_all(analysis: ScopedAnalysis<'a>) -> Self {
        Self::among(analysis, &ranking::contenders(analysis))
    }

    /// Chooses among the contenders that were traced.
    pub fn of_traced(analysis: ScopedAnalysis<'a>) -> Self {
        let mut traced = ranking::contenders(analysis);
        traced.retain(|&variant| curves::is_traced(analysis, variant));
        Self::among(analysis, &traced)
    }

    fn among(analysis: ScopedAnalysis<'a>, ranked: &[usize]) -> Self {
        Self { analysis, featured: FeaturedVariants::among(analysis, ranked, Pen::CONTENDERS.len()) }
    }

    pub fn convergence(&self, effort: Effort) -> Option<Figure> {
        let chart = curves::convergence(self.analysis, &self.featured.variants, effort)?;
        let data = match effort {
            Effort::Evaluations => self.row_data(&self.analysis.findings.curves),
            Effort::Time => self.row_data(&self.analysis.findings.time_curves),
        };
        self.figure(&chart, data, None)
    }

    pub fn solved_by_evaluations(&self) -> Option<Figure> {
        let chart = curves::solved_by_evaluations(self.analysis, &self.featured.variants)?;
        self.figure(&chart, self.row_data(&self.analysis.findings.curves), None)
    }

    pub fn solved_by_time(&self) -> Option<Figure> {
        let chart = curves::solved_by_time(self.analysis, &self.featured.variants);
        self.figure(&chart, self.point_data(&chart, ["time_ns", "solved_pct"]), None)
    }

    pub fn by_length(&self, metric: MetricId) -> Option<Figure> {
        let analysis = self.analysis;
        let length = analysis.manifest().length_metric()?;
        let chart = curves::by_length(analysis, &self.featured.variants, metric, length);
        let x_column = format!("baseline_{}", analysis.metric(length).name);
        self.figure(&chart, self.point_data(&chart, [&x_column, &column_name(analysis.metric(metric))]), None)
    }

    /// `sizes` gives the index and the size of each map to include.
    pub fn by_map_size(&self, metric: MetricId, sizes: &[(usize, f64)]) -> Option<Figure> {
        let analysis = self.analysis;
        let chart = curves::by_map_size(analysis, &self.featured.variants, metric, sizes);
        if chart.curves.iter().all(|curve| curve.points.len() < MIN_MAP_SIZES) {
            return None;
        }
        let maps = format!(
            "The curves cover {} of {}.",
            count(sizes.len()),
            counted(analysis.manifest().maps.len(), "map")
        );
        self.figure(
            &chart,
            self.point_data(&chart, ["map_size", &column_name(analysis.metric(metric))]),
            Some(maps),
        )
    }

    fn figure(&self, chart: &CurveChart, data: FigureData, remark: Option<String>) -> Option<Figure> {
        let mut series = Vec::new();
        for (curve, pen) in chart.curves.iter().zip([Pen::BASELINE].into_iter().chain(Pen::CONTENDERS)) {
            series.push(Series::new(
                self.analysis.name_with_failures(curve.variant),
                pen,
                curve.points.clone(),
            ));
        }

        let axes = [&chart.x, &chart.y];
        let mut svg = plot(&self.analysis.title(&chart.title), axes.map(axis_label), &series)?;
        let cases = notes::case_count(self.analysis, &self.featured.variants);
        let sentences = [Some(chart.caption.clone()), remark, Some(cases), self.featured.note.clone()];
        svg.note(&sentences.into_iter().flatten().collect::<Vec<_>>().join(" "));
        let shows_times =
            axes.iter().any(|axis| matches!(&axis.quantity, Quantity::Value(metric) if metric.is_time()));
        Some(Figure { svg, data, shows_times })
    }

    /// The chart's points, under the given names for x and y.
    fn point_data(&self, chart: &CurveChart, [x, y]: [&str; 2]) -> FigureData {
        let rows = chart.curves.iter().flat_map(|curve| {
            let name = self.analysis.name(curve.variant);
            curve.points.iter().map(move |point| vec![name.into(), number(point.x), number(point.y)])
        });
        FigureData::new(["variant", x, y], rows)
    }

    /// The variants' rows of a table of curves.
    fn row_data<R: AsRef<CurveRow> + TableRow>(&self, table: &[R]) -> FigureData {
        let rows = self
            .featured
            .variants
            .iter()
            .flat_map(|&variant| curves::rows_of(table, self.analysis.scope, variant));
        FigureData::of(rows, self.analysis.manifest())
    }
}

fn axis_label(CurveAxis { name, quantity }: &CurveAxis) -> AxisLabel {
    match quantity {
        Quantity::Evaluations => AxisLabel::new(format!("{name} (log scale)"), AxisKind::Count),
        Quantity::Score(_) | Quantity::SolvedPercent => {
            AxisLabel::new(format!("{name} (%)"), AxisKind::Plain)
        }
        Quantity::MapSize => AxisLabel::new(format!("{name} (map units, log scale)"), AxisKind::Count),
        Quantity::Value(metric) => AxisLabel::with_unit(name, metric),
    }
}
