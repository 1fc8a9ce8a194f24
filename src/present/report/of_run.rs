//! The report on one run: the answer, the figures that support it, and then the detail, folded away.

use std::ops::Range;

use anyhow::Result;

use super::cases::Cases;
use super::curves::{Curves, LEAST_SIZES};
use super::heat::{self, Slices};
use super::page::Page;
use super::subject::Subject;
use super::{bars, effects, front, tuning};
use crate::analysis::{Analysis, Scope};
use crate::model::metric::MetricId;
use crate::present::wording::{ShortNames, count, counted, self_reported};
use crate::present::{Block, Document, SceneLoader, Show, Slice};
use crate::results::{Folder, Run};
use crate::stats::Verdict;
use crate::tuning::TuningRun;

/// So many contenders have their effects drawn, and their cases.
const MOST_CONTENDERS: usize = 4;

/// The rows of a table in a fold. The main table has as many as there are bars.
const MOST_ROWS: usize = 300;

const LATEX: &str = "table.tex";

/// With a `tuning`, the run is the one that confirms it. The `chosen` maps get a fold each, or else as many as fit.
pub fn of_run(analysis: &Analysis, tuning: Option<&TuningRun>, chosen: Option<&[usize]>) -> Result<Page> {
    let run = analysis.run;
    let names = &ShortNames::of(&run.manifest);
    let whole = Subject { analysis, names, scope: Scope::widest(&run.manifest) };
    let scene_loader = &mut SceneLoader::open(run)?;
    let mut page = Page::new(&run.manifest.name, self_reported(&run.manifest));

    tuning.iter().try_for_each(|tuning| tuning::add_conclusion(&mut page, tuning))?;
    add_opening(&mut page, whole);
    tuning.iter().try_for_each(|tuning| tuning::add_section(&mut page, tuning))?;
    add_overview(&mut page, whole, scene_loader)?;

    page.section("Detail");
    let maps: Vec<_> = (0..run.manifest.maps.len()).collect();
    if maps.len() > 1 {
        page.fold(&analysis.title(whole.scope), |page| add_detail(page, whole, 1))?;
    }
    page.add_maps(&maps, chosen, |page, map| {
        let subject = Subject { scope: Scope::Map(map), ..whole };
        page.fold(&analysis.title(subject.scope), |page| {
            if subject.scope == whole.scope {
                add_detail(page, subject, 1)?;
            } else {
                add_answer(page, subject);
                add_bars(page, subject)?;
                add_preparation(page, subject);
                add_detail(page, subject, 0)?;
            }
            add_cases(page, subject, map, scene_loader)
        })
    })?;

    page.section("Set-up");
    page.paragraph(&method(run));
    if run.folder.has(Folder::EXPERIMENT) {
        page.listing(Folder::EXPERIMENT, &run.folder.read_text(Folder::EXPERIMENT)?);
    }
    Ok(page)
}

fn add_opening(page: &mut Page, subject: Subject) {
    let mut notes = subject.analysis.introduction();
    if !subject.analysis.run.has_times() {
        notes.note("The folder has no times, so no figure shows them.");
    }
    subject.analysis.list_errors(&mut notes);
    add_answer(page, subject);
    page.document(&notes);
}

fn add_answer(page: &mut Page, subject: Subject) {
    let mut answer = Document::default();
    subject.analysis.add_answer(subject.scope, &mut answer);
    page.lead(&answer);
}

fn add_overview(page: &mut Page, subject: Subject, scene_loader: &mut SceneLoader) -> Result<()> {
    let title = subject.analysis.title(subject.scope);
    page.section("Ranking");
    add_bars(page, subject)?;
    add_main_table(page, subject);
    add_preparation(page, subject);

    page.section("What matters");
    let slices = Slices::of(subject);
    for metric in leading_metrics(subject) {
        add_effects(page, subject, metric, 0..1)?;
    }
    add_front(page, subject, subject.quality())?;
    for metric in leading_metrics(subject) {
        add_heat_maps(page, subject, metric, &slices, 0..1)?;
    }
    if slices.pieces.len() > 1 {
        page.paragraph(
            "The heat maps are the slice of the sweep that holds its best variant. More are under Detail.",
        );
    }

    page.section("Curves");
    let traced = Curves::traced(subject);
    page.figure(&[&title, "convergence"], traced.convergence())?;
    page.figure(&[&title, "solved by evaluations"], traced.solved_after())?;
    let curves = Curves::of(subject);
    page.figure(&[&title, "solved by time"], curves.solved_within())?;
    page.figure(&[&title, "time by length"], curves.by_length(MetricId::Time))?;
    if subject.manifest().maps.len() >= LEAST_SIZES {
        let sizes = scene_loader.map_sizes(subject.analysis.run)?;
        page.figure(&[&title, "time by size"], curves.by_map_size(MetricId::Time, &sizes))?;
    }
    Ok(())
}

/// The two that the answer speaks of.
fn leading_metrics(subject: Subject) -> Vec<MetricId> {
    let mut metrics = subject.main_metrics();
    metrics.retain(|&metric| metric == MetricId::Time || metric == subject.quality());
    metrics
}

fn add_bars(page: &mut Page, subject: Subject) -> Result<()> {
    let title = subject.analysis.title(subject.scope);
    subject.main_metrics().into_iter().try_for_each(|metric| {
        page.figure(&[&title, "bars", &subject.metric(metric).name], bars::ranked(subject, metric))
    })
}

fn add_main_table(page: &mut Page, subject: Subject) {
    let mut table = Show { analysis: subject.analysis, slice: Slice::default() }.main_table(subject.scope);
    let latex = table.to_latex();

    // The notes on single variants are in the folds.
    let legend = table.blocks.pop();
    table.blocks.retain(|block| !matches!(block, Block::Note(_)));
    table.blocks.extend(legend);
    for block in &mut table.blocks {
        if let Block::Table(table) = block {
            table.rows.truncate(bars::MOST_BARS);
        }
    }
    if let more @ 1.. = subject.ranked().len().saturating_sub(bars::MOST_BARS) {
        table.note(format!("{} are only in {LATEX}.", counted(more, "more variant")));
    }
    page.document(&table);
    page.attach(LATEX, "This table as LaTeX", latex);
}

fn add_preparation(page: &mut Page, subject: Subject) {
    let mut table = Document::default();
    subject.analysis.tabulate_preparation(&[subject.scope], bars::MOST_BARS, &mut table);
    page.document(&table);
}

/// All that the overview lacks. It has `shown` figures of each sort on its leading metrics.
fn add_detail(page: &mut Page, subject: Subject, shown: usize) -> Result<()> {
    let leading = leading_metrics(subject);
    let first = |metric| if leading.contains(&metric) { shown } else { 0 };
    let metrics = subject.main_metrics();
    for &metric in &metrics {
        add_effects(page, subject, metric, first(metric)..MOST_CONTENDERS)?;
    }
    let swept =
        subject.analysis.answer(subject.scope).map(|answer| answer.effects_on(subject.objective()).len());
    if let more @ 1.. = swept.unwrap_or_default().saturating_sub(MOST_CONTENDERS) {
        page.paragraph(&format!(
            "The effects of {} are only in effects.csv.",
            counted(more, "more contender")
        ));
    }
    for &metric in metrics.iter().filter(|&&metric| metric != MetricId::Time && first(metric) == 0) {
        add_front(page, subject, metric)?;
    }

    let slices = Slices::of(subject);
    for &metric in &metrics {
        add_heat_maps(page, subject, metric, &slices, first(metric)..usize::MAX)?;
    }
    slices.left_out.iter().for_each(|note| page.paragraph(note));
    add_tables(page, subject);
    Ok(())
}

/// Of the contenders at these `places`, from the best.
fn add_effects(page: &mut Page, subject: Subject, metric: MetricId, places: Range<usize>) -> Result<()> {
    let title = subject.analysis.title(subject.scope);
    let all =
        subject.analysis.answer(subject.scope).map(|answer| answer.effects_on(metric)).unwrap_or_default();
    all.iter().take(places.end).skip(places.start).try_for_each(|effects| {
        page.figure(&[&title, "effects", &subject.metric(metric).name], effects::figure(subject, effects))
    })
}

fn add_front(page: &mut Page, subject: Subject, quality: MetricId) -> Result<()> {
    let title = subject.analysis.title(subject.scope);
    page.figure(&[&title, "front", &subject.metric(quality).name], front::figure(subject, quality))
}

fn add_heat_maps(
    page: &mut Page,
    subject: Subject,
    metric: MetricId,
    slices: &Slices,
    places: Range<usize>,
) -> Result<()> {
    let title = subject.analysis.title(subject.scope);
    slices.pieces.iter().take(places.end).skip(places.start).try_for_each(|piece| {
        page.figure(&[&title, "sweep", &subject.metric(metric).name], heat::figure(subject, metric, piece))
    })
}

fn add_tables(page: &mut Page, subject: Subject) {
    let Subject { analysis, scope, .. } = subject;
    let ranked = subject.ranked();
    let shown = &ranked[..ranked.len().min(MOST_ROWS)];

    let mut tables = Document::default();
    if shown.len() < ranked.len() {
        let all = counted(ranked.len(), "variant");
        tables.note(format!(
            "The first {MOST_ROWS} of {all} by rank; `exp show DIR --metric all` has every one."
        ));
    }
    if ranked.len() > 1 {
        subject
            .manifest()
            .all_metrics()
            .into_iter()
            .for_each(|id| analysis.tabulate(scope, id, shown, &mut tables));
    }
    analysis
        .tabulate_variation(|row| Scope::Map(row.map) == scope && shown.contains(&row.variant), &mut tables);
    page.folded("Every metric, with its statistics", &tables);
}

fn add_cases(page: &mut Page, subject: Subject, map: usize, scene_loader: &mut SceneLoader) -> Result<()> {
    let title = subject.analysis.title(subject.scope);
    let contenders = subject.contenders();
    let mut featured = subject.one_of_each(&contenders);
    featured.truncate(MOST_CONTENDERS);

    for &variant in &featured {
        let about = &subject.manifest().variants[variant];
        let cases = Cases { subject, map, variant };
        let quality = telling_quality(subject, variant);
        page.subsection(&format!("{}, case by case", about.name));
        for metric in [MetricId::Time, quality] {
            page.figure(
                &[&title, &about.label, "cases", &subject.metric(metric).name],
                cases.paired(metric),
            )?;
        }
        let words = [&title, &about.label, "time against", &subject.metric(quality).name];
        page.figure(&words, cases.time_against(quality))?;
        for pick @ (word, _) in cases.picks(quality) {
            page.figure(&[&title, &about.label, word], Some(cases.picture(scene_loader, pick, quality)?))?;
        }
    }

    if featured.len() < contenders.len() {
        page.paragraph(&format!(
            "Cases are drawn for {} of {}, each the best of its contender here; `exp watch` draws any.",
            count(featured.len()),
            counted(contenders.len(), "variant")
        ));
    }
    Ok(())
}

/// A metric on which the variant ties with the baseline cannot tell a good case from a bad one.
fn telling_quality(subject: Subject, variant: usize) -> MetricId {
    let differs = |&metric: &MetricId| {
        let row = subject.analysis.row(subject.scope, variant, metric);
        metric != MetricId::Time && row.is_some_and(|row| row.comparison.verdict() != Verdict::Equal)
    };
    subject.main_metrics().into_iter().find(differs).unwrap_or(subject.quality())
}

/// How the figures were made, for whoever cites them.
fn method(run: &Run) -> String {
    let origin = run.writers().first().map(|writer| {
        let day = writer.start.format("%Y-%m-%d");
        let jobs = counted(writer.jobs, "job");
        format!("Run on {day} with exp {} on {} ({}, {jobs}). ", writer.exp_version, writer.host, writer.cpu)
    });
    format!(
        "{}Seed {}, case seed {}. Means are over the cases that both solved, with repeats averaged first. \
         A difference is significant when its joint 95% interval, which holds for all variants on a map at once, \
         excludes zero. The p-values are Holm-corrected Wilcoxon tests of the typical case, and decide nothing.",
        origin.unwrap_or_default(),
        run.manifest.seed,
        run.manifest.case_seed
    )
}
