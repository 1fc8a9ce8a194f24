//! One variant beside the baseline on one map, case by case.

use std::ops::Range;

use anyhow::Result;

use super::figure::{Data, Figure, column, number};
use super::picture;
use super::plot::{Scale, Series, plot};
use super::subject::Subject;
use super::svg::{BASELINE, CONTENDER, Marker, Pen};
use crate::algorithms::geometry::Point;
use crate::analysis::Tally;
use crate::model::metric::{Metric, MetricId};
use crate::present::wording::{self, count, counted, metric_name};
use crate::present::{Repeats, SceneLoader};
use crate::results::TrialId;
use crate::stats::Pair;

const MOST_DOTS: usize = 500;

const DOTS: Pen = Pen::dots(CONTENDER, Marker::Disc).faded(0.8);

pub struct Cases<'a> {
    pub subject: Subject<'a>,
    pub map: usize,
    pub variant: usize,
}

impl Cases<'_> {
    /// The variant's value against the baseline's.
    pub fn paired(&self, metric: MetricId) -> Option<Figure> {
        let Self { subject, variant, .. } = *self;
        let about = subject.metric(metric);
        let pairs = subject.analysis.run.pairs(subject.scope, [subject.baseline(), variant], metric);
        let drawn = pairs.take_while(|(_, case, _)| self.drawn().contains(case));
        let dots: Vec<_> = drawn.map(|(_, _, pair)| Point::new(pair.baseline, pair.contender)).collect();
        let ends = [f64::min, f64::max].map(|end| dots.iter().map(|dot| dot.x).reduce(end));
        let diagonal = ends.into_iter().flatten().map(|end| Point::new(end, end)).collect();
        let series = [
            Series::new(subject.name_and_failures(variant), DOTS, dots),
            Series::new(
                format!("the same as {}", subject.name(subject.baseline())),
                Pen::line(BASELINE, 1.0),
                diagonal,
            ),
        ];

        let whose = |variant: usize| {
            Scale::of(&format!("{}'s ", wording::fit(&subject.manifest().variants[variant].label, 20)), about)
        };
        let title = subject.title_against(&format!("{} by case,", metric_name(about)));
        let mut svg = plot(&title, [subject.baseline(), variant].map(whose), &series)?;
        let comparison = &subject.analysis.row(subject.scope, variant, metric)?.comparison;
        svg.note(&format!(
            "A dot for each case that both solved{}. Mean of {}: {}, joint 95% interval {}.",
            self.of_the_first(),
            wording::counted_cases(comparison),
            wording::difference(comparison, about),
            wording::interval(comparison, about)
        ));
        Some(Figure { svg, data: self.data(self.drawn(), &[metric]) })
    }

    pub fn time_against(&self, quality: MetricId) -> Option<Figure> {
        let Self { subject, map, variant } = *self;
        let series = [(subject.baseline(), Pen::dots(BASELINE, Marker::Ring)), (variant, DOTS)].map(
            |(variant, pen)| {
                let mean = |case, metric| subject.analysis.run.case_mean(map, case, variant, metric);
                let dot = |case| Some(Point::new(mean(case, quality)?, mean(case, MetricId::Time)?));
                Series::new(subject.name_and_failures(variant), pen, self.drawn().filter_map(dot).collect())
            },
        );

        let about = subject.metric(quality);
        let title = subject.title(&format!("time against {}", metric_name(about)));
        let mut svg = plot(&title, [Scale::of("", about), Scale::of("", &Metric::TIME)], &series)?;
        svg.note(&format!("A dot for each solved case{}.", self.of_the_first()));
        Some(Figure { svg, data: self.data(self.drawn(), &[quality, MetricId::Time]) })
    }

    /// The best, the median and the worst case, each with that word. Failing is worse than any value.
    pub fn picks(&self, quality: MetricId) -> Vec<(&'static str, usize)> {
        let better = self.subject.metric(quality).better;
        let merit = |case| {
            let tally = Some(self.tally(case)).filter(|tally| tally.trials > 0)?;
            let standing = match self.means(case, quality) {
                [Some(baseline), Some(contender)] => Pair { baseline, contender }.standing(better),
                [None, Some(_)] => f64::MAX,
                [Some(_), None] => f64::MIN,
                [None, None] => return None,
            };
            Some((case, tally.failed_share(), standing))
        };
        let mut ranked: Vec<_> = (0..self.count()).filter_map(merit).collect();
        ranked
            .sort_by(|(_, a_failed, a), (_, b_failed, b)| a_failed.total_cmp(b_failed).then(b.total_cmp(a)));

        let Some(last) = ranked.len().checked_sub(1) else { return Vec::new() };
        [("best", 0), ("median", last / 2), ("worst", last)]
            .map(|(word, place)| (word, ranked[place].0))
            .into()
    }

    pub fn picture(
        &self,
        scene_loader: &mut SceneLoader,
        (word, case): (&str, usize),
        quality: MetricId,
    ) -> Result<Figure> {
        let Self { subject, map, variant } = *self;
        let id = TrialId { map, case, variant, repeat: 0 };
        let scene = scene_loader.scene(subject.analysis.run, subject.baseline(), id, Repeats::All)?;

        let metric = subject.metric(quality);
        let [theirs, ours] = self
            .means(case, quality)
            .map(|mean| mean.map_or("failed".into(), |_| wording::quantity(mean, metric)));
        let overlaid = match self.tally(case) {
            Tally { trials: ..2, .. } => String::new(),
            Tally { trials, failed } => {
                format!(" Over {}, of which {} failed.", counted(trials, "repeat"), count(failed))
            }
        };
        let [baseline, name] = [subject.baseline(), variant].map(|variant| subject.name(variant));
        let note = format!("{name}, {}: {ours}; {baseline}: {theirs}.{overlaid}", metric_name(metric));
        let svg = picture::scene(&scene, &subject.title(&format!("{word} case ({case})")), &note);
        Ok(Figure { svg, data: self.data(case..case + 1, &[quality]) })
    }

    fn count(&self) -> usize {
        self.subject.manifest().maps[self.map].cases
    }

    fn drawn(&self) -> Range<usize> {
        0..self.count().min(MOST_DOTS)
    }

    fn of_the_first(&self) -> String {
        let cut = self.count() > MOST_DOTS;
        if cut { format!(", among the first {MOST_DOTS} of {}", count(self.count())) } else { String::new() }
    }

    /// The baseline's and the variant's.
    fn means(&self, case: usize, metric: MetricId) -> [Option<f64>; 2] {
        [self.subject.baseline(), self.variant]
            .map(|variant| self.subject.analysis.run.case_mean(self.map, case, variant, metric))
    }

    fn tally(&self, case: usize) -> Tally {
        Tally::of(self.subject.analysis.run, [(self.map, case)].into_iter(), self.variant)
    }

    /// A failure leaves its cell empty.
    fn data(&self, cases: Range<usize>, metrics: &[MetricId]) -> Data {
        let columns = metrics.iter().map(|&metric| column(self.subject.metric(metric)));
        let columns: Vec<_> = columns.flat_map(|name| [format!("baseline_{name}"), name]).collect();
        let row = |case: usize| {
            let means = metrics.iter().flat_map(|&metric| self.means(case, metric)).map(number);
            [case.to_string()].into_iter().chain(means).collect()
        };
        Data::new(["case"].into_iter().chain(columns.iter().map(String::as_str)), cases.map(row))
    }
}
