//! What a tuning adds to the report on the run that confirms it.

use anyhow::Result;

use super::figure::{Figure, FigureData, number};
use super::page::Page;
use super::plot::{AxisLabel, Series, plot};
use super::svg::{AxisKind, Pen};
use crate::model::metric::Metric;
use crate::present::views::tuning::{PROGRESS_TITLE, RACE_SCORES_CAUTION};
use crate::present::wording::Notation;
use crate::tuning::TuningRun;

pub fn add_conclusion(page: &mut Page, run: &TuningRun) -> Result<()> {
    if let Some(confirmed) = run.confirmed()? {
        page.lead(&run.conclusion(&confirmed, &run.manifest.objective()?));
    } else if let Some(note) = run.state_note() {
        page.paragraph(&note);
    }
    for warning in run.warnings() {
        page.paragraph(&warning);
    }
    Ok(())
}

pub fn add_section(page: &mut Page, run: &TuningRun) -> Result<()> {
    let objective = &run.manifest.objective()?;
    page.section("Tuning");
    if let Some(confirmed) = run.confirmed()? {
        page.document(&run.changes_table(&confirmed, objective, Notation::Words));
    }
    page.figure(&["race"], progress(run, run.manifest.metric(objective.metric)))?;
    page.paragraph(
        &run.manifest
            .terms
            .reword(&format!("{RACE_SCORES_CAUTION} All the other figures are from the fresh cases.")),
    );
    Ok(())
}

fn progress(run: &TuningRun, metric: &Metric) -> Option<Figure> {
    let points = run.race.progress();
    let data = FigureData::new(
        ["trials", "leading_score"],
        points.iter().map(|point| vec![number(point.x), number(point.y)]),
    );
    let axes = [AxisLabel::new("trials run", AxisKind::Plain), AxisLabel::new("score", AxisKind::Percent)];
    let svg = plot(PROGRESS_TITLE, axes, &[Series::new("the leader", Pen::CONTENDER, points)])?;
    Some(Figure { svg, data, shows_times: metric.is_time() })
}
