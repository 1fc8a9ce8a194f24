//! What a tuning adds to the report on the run that confirms it.

use anyhow::Result;

use super::figure::{Data, Figure, number};
use super::page::Page;
use super::plot::{Scale, Series, plot};
use super::svg::{Pen, Unit};
use crate::tuning::TuningRun;

pub fn add_conclusion(page: &mut Page, run: &TuningRun) -> Result<()> {
    match run.confirmed()? {
        Some(confirmed) => page.lead(&run.conclusion(&confirmed, &run.manifest.objective()?)),
        None => run.state_note().into_iter().for_each(|note| page.paragraph(&note)),
    }
    Ok(())
}

pub fn add_section(page: &mut Page, run: &TuningRun) -> Result<()> {
    let objective = &run.manifest.objective()?;
    page.section("Tuning");
    run.confirmed()?.iter().for_each(|confirmed| page.document(&run.changes_table(confirmed, objective)));
    page.figure(&["race"], progress(run))?;
    page.paragraph(
        "The race's scores are on its own cases and flatter the lucky. All other figures are on fresh cases.",
    );
    Ok(())
}

fn progress(run: &TuningRun) -> Option<Figure> {
    let points = run.race.progress();
    let data = Data::new(
        ["trials", "leading_score"],
        points.iter().map(|point| vec![number(point.x), number(point.y)]),
    );
    let scales = [Scale::new("trials spent", Unit::Plain), Scale::new("score", Unit::Percent)];
    let svg = plot(
        "The leader's score during the race",
        scales,
        &[Series::new("the leader", Pen::CONTENDER, points)],
    )?;
    Some(Figure { svg, data })
}
