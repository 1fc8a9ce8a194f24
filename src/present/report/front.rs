//! Every variant's time against its quality, with the unbeaten ones marked.

use super::figure::{Data, Figure, gain_axis, number};
use super::plot::{Scale, Series, plot};
use super::subject::Subject;
use super::svg::{BASELINE, GREY, Marker, Pen, Unit};
use crate::analysis::ParetoPoint;
use crate::model::metric::{Metric, MetricId};
use crate::present::place_on_front;
use crate::present::wording::{count, counted, metric_name};

const MOST_NUMBERED: usize = 8;

/// `None` for fewer than three variants, whose bars say it all.
pub fn figure(subject: Subject, quality: MetricId) -> Option<Figure> {
    let Subject { analysis, scope, .. } = subject;
    let all = ParetoPoint::all(analysis.run, &analysis.findings.summary, scope, quality);
    all.get(2)?;
    let those = |keep: &dyn Fn(&ParetoPoint) -> bool| -> Vec<_> {
        all.iter().filter(|point| keep(point)).map(place_on_front).collect()
    };
    let numbered: Vec<_> = (1..=MOST_NUMBERED).zip(all.iter().filter(|point| point.is_unbeaten)).collect();
    let unbeaten = those(&|point| point.is_unbeaten);
    let unnumbered = unbeaten.len() - numbered.len();
    let labels = numbered.iter().map(|(number, _)| number.to_string()).collect();

    let is_beaten = |point: &ParetoPoint| !point.is_unbeaten && point.variant != subject.baseline();
    let series = [
        Series::new(
            "beaten",
            Pen::dots(GREY, Marker::Ring),
            those(&|point| is_beaten(point) && point.tally.failed == 0),
        ),
        Series::new(
            "beaten, with failures",
            Pen::dots(GREY, Marker::Cross),
            those(&|point| is_beaten(point) && point.tally.failed > 0),
        ),
        Series { labels, ..Series::new("unbeaten", Pen::CONTENDER, unbeaten) },
        Series::new(
            subject.name(subject.baseline()),
            Pen::dots(BASELINE, Marker::Triangle),
            those(&|point| point.variant == subject.baseline()),
        ),
    ];

    let metric = subject.metric(quality);
    let name = metric_name(metric);
    let is_relative = analysis.rows(scope, quality).any(|row| row.comparison.is_relative());
    let scales = [
        Scale::new(
            gain_axis(&Metric::TIME, analysis.baseline_name(), all.iter().map(|point| point.speed)),
            Unit::Speed,
        ),
        Scale::new(format!("{name}: {} →", metric.word(true)), Unit::of_gains(metric, is_relative)),
    ];
    let mut svg = plot(&subject.title_against(&format!("time and {name}")), scales, &series)?;
    for (number, point) in numbered {
        svg.caption(&format!("{number}: {}", subject.name_and_failures(point.variant)));
    }

    let mut note = format!("Up and to the right is better. {}", subject.cases_note(subject.contenders()));
    if unnumbered > 0 {
        note += &format!(" The CSV names the other {} that are unbeaten.", count(unnumbered));
    }
    if let missing @ 1.. = subject.manifest().variants.len() - all.len() {
        note += &format!(" Not drawn, with no case that both solved: {}.", counted(missing, "variant"));
    }
    svg.note(&note);

    let row = |point: &ParetoPoint| {
        let figures = [number(point.speed), number(point.quality), point.tally.failed.to_string()];
        [analysis.name(point.variant).into()]
            .into_iter()
            .chain(figures)
            .chain([point.is_unbeaten.to_string()])
            .collect()
    };
    let gain = format!("{}_{}", metric.name, if is_relative { "diff_pct" } else { "gain" });
    let header = ["variant", "time_diff_pct", &gain, "failed", "unbeaten"];
    Some(Figure { svg, data: Data::new(header, all.iter().map(row)) })
}
