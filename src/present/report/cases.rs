//! Draws one variant beside the baseline on one map, case by case.

use std::ops::Range;

use anyhow::Result;

use super::figure::{Figure, FigureData, column_name, number};
use super::picture;
use super::plot::{AxisLabel, Series, plot};
use super::svg::{BASELINE, CONTENDER, Marker, Pen};
use crate::algorithms::geometry::Point;
use crate::model::metric::{Metric, MetricId};
use crate::present::views::ScopedAnalysis;
use crate::present::views::cases::{self, CaseRow};
use crate::present::wording::{self, count, counted, metric_name};
use crate::present::{Repeats, SceneLoader};
use crate::results::TrialId;

const MAX_DOTS: usize = 500;

const DOTS: Pen = Pen::dots(CONTENDER, Marker::Disc).faded(0.8);

pub struct CaseFigures<'a> {
    /// The analysis of `map`.
    pub analysis: ScopedAnalysis<'a>,
    pub map: usize,
    pub variant: usize,
}

impl CaseFigures<'_> {
    /// A scatter plot of the variant's value against the baseline's.
    pub fn against_baseline(&self, id: MetricId) -> Option<Figure> {
        let Self { analysis, variant, .. } = *self;
        let metric = analysis.metric(id);
        let pairs = self.plotted_cases().filter_map(|case| self.row(case, id).pair());
        let dots: Vec<_> = pairs.map(|pair| Point::new(pair.baseline, pair.contender)).collect();
        let ends = [f64::min, f64::max].map(|end| dots.iter().map(|dot| dot.x).reduce(end));
        let diagonal = ends.into_iter().flatten().map(|end| Point::new(end, end)).collect();
        let series = [
            Series::new(analysis.name_with_failures(variant), DOTS, dots),
            Series::new(
                format!("the same as {}", analysis.short_name(analysis.baseline())),
                Pen::line(BASELINE, 1.0),
                diagonal,
            ),
        ];

        let axis = |label: &str| {
            let label = wording::elide(label, 20);
            AxisLabel::with_unit(&format!("{label}'s {}", metric_name(metric)), metric)
        };
        let title = analysis.title_against_baseline(&format!(
            "{} by {},",
            metric_name(metric),
            analysis.manifest().terms.case()
        ));
        let mut svg = plot(&title, analysis.labels_of_pair(variant).map(axis), &series)?;
        svg.note(&analysis.manifest().terms.reword(&format!(
            "Each dot is a case that both variants solved{}. {}. The interval is a joint one.",
            self.limit_in_words(),
            cases::mean_in_words(&analysis.row(variant, id)?.comparison, metric)
        )));
        Some(Figure { svg, data: self.data(self.plotted_cases(), &[id]), shows_times: metric.is_time() })
    }

    /// A scatter plot of time against `quality`, for the baseline and for the variant.
    pub fn time_against(&self, quality: MetricId) -> Option<Figure> {
        let Self { analysis, map, variant } = *self;
        let series = |variant, pen| {
            let mean = |case, metric| analysis.run.case_mean(map, case, variant, metric);
            let dot = |case| Some(Point::new(mean(case, quality)?, mean(case, MetricId::Time)?));
            Series::new(
                analysis.name_with_failures(variant),
                pen,
                self.plotted_cases().filter_map(dot).collect(),
            )
        };
        let series = [series(analysis.baseline(), Pen::dots(BASELINE, Marker::Ring)), series(variant, DOTS)];

        let metric = analysis.metric(quality);
        let axes = [metric, &Metric::TIME].map(|metric| AxisLabel::with_unit(&metric_name(metric), metric));
        let mut svg = plot(&analysis.title(&format!("time against {}", metric_name(metric))), axes, &series)?;
        svg.note(
            &analysis
                .manifest()
                .terms
                .reword(&format!("Each dot is a solved case{}.", self.limit_in_words())),
        );
        let data = self.data(self.plotted_cases(), &[quality, MetricId::Time]);
        Some(Figure { svg, data, shows_times: true })
    }

    /// The map with both variants' results on one of the [`cases::examples`] for `quality`.
    pub fn picture(
        &self,
        scene_loader: &mut SceneLoader,
        (word, row): (&str, CaseRow),
        quality: MetricId,
    ) -> Result<Figure> {
        let Self { analysis, variant, .. } = *self;
        let (map, case) = row.case;
        let trial = TrialId { map, case, variant, repeat: 0 };
        let scene = scene_loader.scene(analysis.run, analysis.baseline(), trial, Repeats::All)?;

        let metric = analysis.metric(quality);
        let [baseline_mean, mean] = row.means.map(|mean| wording::quantity_or_failed(mean, metric));
        let [baseline, name] = [analysis.baseline(), variant].map(|variant| analysis.short_name(variant));
        let mut note = format!("{name}, {}: {mean}; {baseline}: {baseline_mean}.", metric_name(metric));
        if row.tally.trials > 1 {
            let repeats = counted(row.tally.trials, "repeat");
            note += &format!(" The variant ran {repeats}, of which {} failed.", count(row.tally.failed));
        }
        let svg = picture::scene(
            &scene,
            &analysis.title(&format!("{word} {} ({case})", analysis.manifest().terms.case())),
            &note,
        );
        Ok(Figure { svg, data: self.data(case..case + 1, &[quality]), shows_times: metric.is_time() })
    }

    fn row(&self, case: usize, metric: MetricId) -> CaseRow {
        CaseRow::of(self.analysis, (self.map, case), self.variant, metric)
    }

    fn case_count(&self) -> usize {
        self.analysis.manifest().maps[self.map].cases
    }

    fn plotted_cases(&self) -> Range<usize> {
        0..self.case_count().min(MAX_DOTS)
    }

    /// The end of a sentence that says which cases are plotted. Empty if all are.
    fn limit_in_words(&self) -> String {
        match self.case_count() {
            ..=MAX_DOTS => String::new(),
            all => format!(", among the first {MAX_DOTS} of {}", count(all)),
        }
    }

    /// The baseline's and the variant's mean on each case. A failure leaves its cell empty.
    fn data(&self, cases: Range<usize>, metrics: &[MetricId]) -> FigureData {
        let columns = metrics.iter().map(|&metric| column_name(self.analysis.metric(metric)));
        let columns: Vec<_> = columns.flat_map(|name| [format!("baseline_{name}"), name]).collect();
        let row = |case: usize| {
            let means = metrics.iter().flat_map(|&metric| self.row(case, metric).means).map(number);
            [case.to_string()].into_iter().chain(means).collect()
        };
        FigureData::new(["case"].into_iter().chain(columns.iter().map(String::as_str)), cases.map(row))
    }
}
