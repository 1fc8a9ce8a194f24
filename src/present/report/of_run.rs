//! The report on one run: the answer, the figures that support it, and then the detail in collapsed sections.

use std::ops::Range;

use anyhow::Result;

use super::bars::{self, MAX_BARS};
use super::cases::CaseFigures;
use super::curves::{CurveFigures, MIN_MAP_SIZES};
use super::heat::{self, HeatMapTiles};
use super::page::Page;
use super::{effects, map_table, pareto, tuning};
use crate::analysis::{Analysis, Effort, Scope};
use crate::model::metric::{MetricId, Stat};
use crate::present::views::effects::EffectsChart;
use crate::present::views::ranking_table::{self, RankingTable};
use crate::present::views::{
    ScopedAnalysis, answer, cases, notes, operators, preparation, ranking, statistics,
};
use crate::present::wording::{Notation, count, counted, time_origins};
use crate::present::{Block, Document, SceneLoader};
use crate::results::Folder;
use crate::stats::Verdict;
use crate::tuning::TuningRun;

/// The effects and the cases of at most this many contenders are drawn.
const MAX_CONTENDERS: usize = 4;

/// The limit on the rows of a detailed table.
const MAX_ROWS: usize = 300;

const MAX_SKEW_NOTES: usize = 5;

const LATEX_FILE: &str = "table.tex";

/// Builds the report on a run. If `tuning` is given, the run is the one that confirms that tuning.
///
/// Each of the `chosen` maps gets a section of detail. If none are chosen, as many maps as fit get one.
pub fn of_run(
    analysis: &Analysis,
    tuning: Option<&TuningRun>,
    chosen: Option<&[usize]>,
    is_bare: bool,
) -> Result<Page> {
    let run = analysis.run;
    let overall = ScopedAnalysis::of(analysis, Scope::widest(&run.manifest));
    let scene_loader = &mut SceneLoader::open(run)?;
    let mut page =
        Page::new(&run.manifest.name, time_origins(&run.manifest, &analysis.findings.summary), is_bare);

    if let Some(tuning) = tuning {
        tuning::add_conclusion(&mut page, tuning)?;
    }
    add_opening(&mut page, overall);
    if let Some(tuning) = tuning {
        tuning::add_section(&mut page, tuning)?;
    }
    add_overview(&mut page, overall, scene_loader)?;

    let maps: Vec<_> = (0..run.manifest.maps.len()).collect();
    if maps.len() > 1 {
        map_table::add_section(&mut page, analysis, &maps)?;
    }

    page.section("Detail");
    if maps.len() > 1 {
        page.collapsed(&overall.scope_title(), |page| add_detail(page, overall, &overview_metrics(overall)))?;
    }
    page.add_maps(&maps, chosen, |page, map| {
        let on_map = ScopedAnalysis::of(analysis, Scope::Map(map));
        page.collapsed(&on_map.scope_title(), |page| {
            if on_map.scope == overall.scope {
                add_detail(page, on_map, &overview_metrics(overall))?;
            } else {
                page.lead(&answer::in_full(on_map));
                add_bars(page, on_map)?;
                page.document(&preparation::table(&[on_map], MAX_BARS));
                add_detail(page, on_map, &[])?;
            }
            add_cases(page, on_map, map, scene_loader)
        })
    })?;

    page.section("Set-up");
    page.paragraph(&notes::method(run));
    if run.folder.has(Folder::EXPERIMENT) {
        page.listing(Folder::EXPERIMENT, &run.folder.read_text(Folder::EXPERIMENT)?);
    }
    Ok(page)
}

fn add_opening(page: &mut Page, analysis: ScopedAnalysis) {
    page.lead(&answer::in_full(analysis));
    page.document(&notes::introduction(analysis));
    if !analysis.run.has_times() {
        page.paragraph("The folder has no times, so no figure shows them.");
    }
    page.document(&notes::errors(analysis.run));
}

fn add_overview(page: &mut Page, analysis: ScopedAnalysis, scene_loader: &mut SceneLoader) -> Result<()> {
    page.section("Ranking");
    add_bars(page, analysis)?;
    add_ranking_table(page, analysis);
    page.document(&preparation::table(&[analysis], MAX_BARS));

    page.section("What matters");
    let heat_maps = HeatMapTiles::of(analysis);
    for metric in overview_metrics(analysis) {
        add_effects(page, analysis, metric, 0..1)?;
    }
    add_pareto_front(page, analysis, analysis.quality())?;
    for metric in overview_metrics(analysis) {
        add_heat_maps(page, analysis, metric, &heat_maps, 0..1)?;
    }
    if heat_maps.tiles.len() > 1 {
        page.paragraph(
            "These heat maps show the part of the sweep that has the best variant. More are under Detail.",
        );
    }

    page.section("Curves");
    let scope = analysis.scope_title();
    if let Some(note) = notes::missing_curves(analysis) {
        page.paragraph(&note);
    }
    let traced = CurveFigures::of_traced(analysis);
    page.figure(&[&scope, "convergence"], traced.convergence(Effort::Evaluations))?;
    page.figure(&[&scope, "solved by evaluations"], traced.solved_by_evaluations())?;
    let curves = CurveFigures::of_all(analysis);
    page.figure(&[&scope, "convergence by time"], curves.convergence(Effort::Time))?;
    page.figure(&[&scope, "solved by time"], curves.solved_by_time())?;
    page.figure(&[&scope, "time by length"], curves.by_length(MetricId::Time))?;
    if analysis.manifest().maps.len() >= MIN_MAP_SIZES {
        let sizes = scene_loader.map_sizes(analysis.run)?;
        page.figure(&[&scope, "time by size"], curves.by_map_size(MetricId::Time, &sizes))?;
    }
    page.document(&operators::table(analysis, &ranking::by_rank(analysis), MAX_BARS));
    Ok(())
}

/// The metrics that get figures: those of the ranking, with the objective's metric first.
fn main_metrics(analysis: ScopedAnalysis) -> Vec<MetricId> {
    let mut metrics = ranking::default_metrics(analysis);
    metrics.sort_by_key(|&metric| metric != analysis.objective());
    metrics
}

/// The two metrics that the answer speaks of: time and one quality metric.
fn overview_metrics(analysis: ScopedAnalysis) -> Vec<MetricId> {
    let mut metrics = main_metrics(analysis);
    metrics.retain(|&metric| metric == MetricId::Time || metric == analysis.quality());
    metrics
}

fn add_bars(page: &mut Page, analysis: ScopedAnalysis) -> Result<()> {
    for metric in main_metrics(analysis) {
        page.figure(
            &[&analysis.scope_title(), "bars", &analysis.metric(metric).name],
            bars::ranked(analysis, metric),
        )?;
    }
    Ok(())
}

/// Adds the first rows of the ranking to the page, and the whole ranking as a LaTeX file.
fn add_ranking_table(page: &mut Page, analysis: ScopedAnalysis) {
    let (variants, metrics) = (&ranking::by_rank(analysis), &ranking::default_metrics(analysis));
    let document = |analysis, variants| {
        let ranking = RankingTable { analysis, variants, metrics, stat: Stat::Mean };
        let mut document =
            Document { blocks: vec![Block::Heading(ranking.heading()), Block::Table(ranking.in_full())] };
        document.note(ranking_table::legend(analysis, Stat::Mean));
        document.notes(ranking.skew_notes().take(MAX_SKEW_NOTES));
        document
    };

    page.document(&document(analysis, &variants[..variants.len().min(MAX_BARS)]));
    if let more @ 1.. = variants.len().saturating_sub(MAX_BARS) {
        page.paragraph(&format!("{} are only in {LATEX_FILE}.", counted(more, "more variant")));
    }

    let mut whole = notes::introduction(analysis);
    whole.append(document(ScopedAnalysis { notation: Notation::Numbers, ..analysis }, variants));
    page.attach(LATEX_FILE, "This table as LaTeX", whole.to_latex());
}

/// Adds what the overview lacks. For the metrics `in_overview`, the overview has the first figure of each type.
fn add_detail(page: &mut Page, analysis: ScopedAnalysis, in_overview: &[MetricId]) -> Result<()> {
    let already_shown = |metric| usize::from(in_overview.contains(&metric));
    let metrics = main_metrics(analysis);
    for &metric in &metrics {
        add_effects(page, analysis, metric, already_shown(metric)..MAX_CONTENDERS)?;
    }
    if let more @ 1.. = EffectsChart::all(analysis, analysis.objective()).len().saturating_sub(MAX_CONTENDERS)
    {
        page.paragraph(&format!(
            "The effects of {} are only in effects.csv.",
            counted(more, "more contender")
        ));
    }
    for &metric in &metrics {
        if metric != MetricId::Time && !in_overview.contains(&metric) {
            add_pareto_front(page, analysis, metric)?;
        }
    }

    let heat_maps = HeatMapTiles::of(analysis);
    for &metric in &metrics {
        add_heat_maps(page, analysis, metric, &heat_maps, already_shown(metric)..usize::MAX)?;
    }
    if let Some(note) = &heat_maps.left_out {
        page.paragraph(note);
    }
    add_tables(page, analysis);
    Ok(())
}

/// Adds the effects of the swept contenders at `indices`. Index 0 is the best contender.
fn add_effects(
    page: &mut Page,
    analysis: ScopedAnalysis,
    metric: MetricId,
    indices: Range<usize>,
) -> Result<()> {
    for chart in EffectsChart::all(analysis, metric).iter().take(indices.end).skip(indices.start) {
        page.figure(
            &[&analysis.scope_title(), "effects", &chart.metric().name],
            effects::figure(analysis, chart),
        )?;
    }
    Ok(())
}

fn add_pareto_front(page: &mut Page, analysis: ScopedAnalysis, quality: MetricId) -> Result<()> {
    page.figure(
        &[&analysis.scope_title(), "front", &analysis.metric(quality).name],
        pareto::figure(analysis, quality),
    )
}

fn add_heat_maps(
    page: &mut Page,
    analysis: ScopedAnalysis,
    metric: MetricId,
    heat_maps: &HeatMapTiles,
    indices: Range<usize>,
) -> Result<()> {
    for tile in heat_maps.tiles.iter().take(indices.end).skip(indices.start) {
        let figure = heat::figure(analysis, metric, tile);
        page.figure(&[&analysis.scope_title(), "sweep", &analysis.metric(metric).name], figure)?;
    }
    Ok(())
}

fn add_tables(page: &mut Page, analysis: ScopedAnalysis) {
    let ranked = ranking::by_rank(analysis);
    let shown = &ranked[..ranked.len().min(MAX_ROWS)];

    let mut tables = Document::default();
    if shown.len() < ranked.len() {
        let all = counted(ranked.len(), "variant");
        tables.note(format!(
            "The tables show the first {MAX_ROWS} of {all} by rank; `exp show DIR --metric all` shows them all."
        ));
    }
    if ranked.len() > 1 {
        for metric in analysis.manifest().all_metrics() {
            tables.append(statistics::metric_table(analysis, metric, shown));
        }
    }
    let variation = analysis.findings.variation.iter();
    let variation =
        variation.filter(|row| Scope::Map(row.map) == analysis.scope && shown.contains(&row.variant));
    tables.append(statistics::variation_tables(analysis.manifest(), variation));
    page.collapsed_document("Every metric, with its statistics", &tables);
}

fn add_cases(
    page: &mut Page,
    analysis: ScopedAnalysis,
    map: usize,
    scene_loader: &mut SceneLoader,
) -> Result<()> {
    let scope = analysis.scope_title();
    let contenders = ranking::contenders(analysis);
    let mut featured = ranking::first_of_each_contender(analysis.manifest(), &contenders);
    featured.truncate(MAX_CONTENDERS);

    for &variant in &featured {
        let label = &analysis.manifest().variants[variant].label;
        let figures = CaseFigures { analysis, map, variant };
        let quality = differing_quality(analysis, variant);
        page.subsection(&format!(
            "{}, {}",
            analysis.name(variant),
            analysis.manifest().terms.reword("case by case")
        ));
        for metric in [MetricId::Time, quality] {
            page.figure(
                &[&scope, label, analysis.manifest().terms.cases(), &analysis.metric(metric).name],
                figures.against_baseline(metric),
            )?;
        }
        page.figure(
            &[&scope, label, "time against", &analysis.metric(quality).name],
            figures.time_against(quality),
        )?;
        for example @ (word, _) in cases::examples(analysis, variant, quality) {
            page.figure(&[&scope, label, word], Some(figures.picture(scene_loader, example, quality)?))?;
        }
    }

    if featured.len() < contenders.len() {
        page.paragraph(&analysis.manifest().terms.reword(&format!(
            "Cases are drawn for {} of {}: the best variant of each contender on this map. `exp watch` can draw any \
             variant.",
            count(featured.len()),
            counted(contenders.len(), "variant")
        )));
    }
    Ok(())
}

/// The first quality metric on which the variant differs from the baseline. A metric on which they always tie
/// cannot tell a good case from a bad one.
fn differing_quality(analysis: ScopedAnalysis, variant: usize) -> MetricId {
    let differs = |&metric: &MetricId| {
        let row = analysis.row(variant, metric);
        metric != MetricId::Time && row.is_some_and(|row| row.comparison.verdict() != Verdict::Equal)
    };
    main_metrics(analysis).into_iter().find(differs).unwrap_or(analysis.quality())
}
