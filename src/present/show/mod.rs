//! `exp show`: a slice of one run's findings, as a document for people or as data for programs.

mod data;
mod details;
mod notes;
mod ranked;

use std::cmp::Ordering;

pub use notes::{disturbance_note, state_note};
use ranked::Ranked;
pub use ranked::rank_mark;

use super::document::WIDTH;
use super::wording::{self, count, counted, fit};
use super::{Block, Document};
use crate::analysis::{Analysis, Band, Scope, SummaryRow, VariationRow};
use crate::model::metric::{MetricId, Stat};

/// On a screen, the tables keep to about this many lines in all, unless more are asked for.
const LINES: usize = 48;
const MOST_VARIANTS: usize = 24;
const MOST_PREPARED: usize = 8;

/// A blank line, a heading and the columns' names.
const LINES_ABOVE_A_TABLE: usize = 3;

/// The part of the findings that is wanted. The default is all of them, the best first.
#[derive(Default)]
pub struct Slice {
    pub maps: Option<Vec<usize>>,
    /// With these, each gets a table of its own with every statistic.
    pub metrics: Option<Vec<MetricId>>,
    pub stat: Stat,
    pub sort: Option<MetricId>,
    pub top: Option<usize>,
    /// Splits the cases into bands of the baseline's value.
    pub by: Option<MetricId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    /// What does not fit is left out, and named.
    Screen,
    Any,
}

pub struct Show<'a> {
    pub analysis: &'a Analysis<'a>,
    pub slice: Slice,
}

impl<'a> Show<'a> {
    /// The tables, and then the answer in words.
    pub fn to_document(&self, room: Room) -> Document {
        let mut document = self.analysis.introduction();
        let is_ranked = self.slice.metrics.is_none() || self.slice.stat != Stat::Mean;
        if is_ranked {
            document.note(self.legend());
        }

        let is_brief = room == Room::Screen && is_ranked;
        let scopes = if is_brief { self.scopes_that_fit() } else { self.scopes() };
        let most = self.slice.top.unwrap_or(if is_brief { self.most_on_a_screen() } else { usize::MAX });
        for &scope in &scopes {
            let bands = self.bands(scope);
            for analysis in self.parts(&bands) {
                let mut variants = self.variants(analysis, scope);
                let left_out = variants.len().saturating_sub(most);
                variants.truncate(most);
                match &self.slice.metrics {
                    Some(metrics) if !is_ranked => metrics
                        .iter()
                        .for_each(|&metric| analysis.tabulate(scope, metric, &variants, &mut document)),
                    _ => self.add_ranked(analysis, scope, &variants, room, &mut document),
                }
                if left_out > 0 {
                    document.note(format!(
                        "Left out: {}; see `--top N` and `--variant GLOB`.",
                        counted(left_out, "more variant")
                    ));
                }
            }
        }

        if scopes.len() < self.scopes().len() {
            self.add_winners(LINES.saturating_sub(self.lines_of_a_scope()).clamp(8, 12), &mut document);
        }
        if self.slice.metrics.as_ref().is_none_or(|metrics| metrics.contains(&MetricId::Time)) {
            let (scopes, most) =
                if is_brief { (self.answered_scopes(), MOST_PREPARED) } else { (scopes, usize::MAX) };
            self.analysis.tabulate_preparation(&scopes, most, &mut document);
        }
        self.add_variation(is_brief, &mut document);
        self.analysis.list_errors(&mut document);
        self.answered_scopes().into_iter().for_each(|scope| self.analysis.add_answer(scope, &mut document));
        document
    }

    /// Only the main table, in full.
    pub fn main_table(&self, scope: Scope) -> Document {
        let mut document = Document::default();
        self.add_ranked(self.analysis, scope, &self.variants(self.analysis, scope), Room::Any, &mut document);
        document.note(self.legend());
        document
    }

    fn legend(&self) -> String {
        match self.slice.stat {
            Stat::Mean if self.analysis.run.trials.failed() > 0 => format!(
                "{} The score counts failures too. The baseline's line gives its own means.",
                ranked::LEGEND
            ),
            Stat::Mean => format!("{} The baseline's line gives its own means.", ranked::LEGEND),
            stat => format!(
                "{} Differences are between the {} values over the cases that both solved, and have no verdict; ? marks one on under {}, too few to support it.",
                ranked::LEGEND,
                stat.name(),
                counted(stat.least_cases(), "case")
            ),
        }
    }

    fn scopes(&self) -> Vec<Scope> {
        let manifest = &self.analysis.run.manifest;
        match &self.slice.maps {
            Some(maps) if maps.len() < manifest.maps.len() => {
                maps.iter().map(|&map| Scope::Map(map)).collect()
            }
            _ => Scope::every(manifest),
        }
    }

    fn most_on_a_screen(&self) -> usize {
        if self.slice.by.is_some() { MOST_VARIANTS / 3 } else { MOST_VARIANTS }
    }

    fn lines_of_a_scope(&self) -> usize {
        let variants =
            self.analysis.spec.variants.len().min(self.slice.top.unwrap_or(self.most_on_a_screen()));
        (variants + LINES_ABOVE_A_TABLE) * if self.slice.by.is_some() { 4 } else { 1 }
    }

    /// All, or else only that of all maps. Maps that were asked for are never left out.
    fn scopes_that_fit(&self) -> Vec<Scope> {
        let scopes = self.scopes();
        let all_fit = self.slice.maps.is_some() || scopes.len() * self.lines_of_a_scope() <= LINES;
        if all_fit { scopes } else { scopes[scopes.len() - 1..].into() }
    }

    fn answered_scopes(&self) -> Vec<Scope> {
        let scopes = self.scopes();
        if scopes.contains(&Scope::AllMaps) { vec![Scope::AllMaps] } else { scopes }
    }

    fn bands(&self, scope: Scope) -> Vec<(Band, Analysis<'a>)> {
        self.slice.by.map(|metric| self.analysis.by_band(scope, metric)).unwrap_or_default()
    }

    /// Each band, or without bands the whole.
    fn parts<'b>(&'b self, bands: &'b [(Band, Analysis<'a>)]) -> impl Iterator<Item = &'b Analysis<'a>> {
        bands.iter().map(|(_, analysis)| analysis).chain(self.slice.by.is_none().then_some(self.analysis))
    }

    /// Those that are asked about, in the order that is asked for.
    fn variants(&self, analysis: &Analysis, scope: Scope) -> Vec<usize> {
        let ranking = analysis.findings.ranking_in(scope);
        let mut variants = match ranking {
            [] => analysis.spec.variants.clone(),
            ranking => ranking.iter().map(|row| row.variant).collect(),
        };
        if let Some(metric) = self.slice.sort {
            let better = analysis.run.manifest.metric(metric).better;
            let gain =
                |row: &SummaryRow| row.figures(self.slice.stat).map_or(f64::MIN, |pair| pair.gain(better));
            // The baseline has no row: it gains nothing, and sets the standard for failures.
            let merit = |&variant: &usize| {
                analysis
                    .row(scope, variant, metric)
                    .map_or((0.0, 0.0), |row| (-row.unreliability(), gain(row)))
            };
            variants.sort_by(|a, b| merit(b).partial_cmp(&merit(a)).unwrap_or(Ordering::Equal));
        }
        variants
    }

    fn add_ranked(
        &self,
        analysis: &Analysis,
        scope: Scope,
        variants: &[usize],
        room: Room,
        document: &mut Document,
    ) {
        let objective = analysis.spec.objective.metric;
        let usual = || analysis.run.manifest.headline_metrics_and([objective]);
        let mut metrics = self.slice.metrics.clone().unwrap_or_else(usual);
        metrics.extend(self.slice.sort.filter(|sort| !metrics.contains(sort)));

        let fullest = analysis.rows(scope, objective).max_by_key(|row| row.comparison.cases);
        let cases =
            fullest.map(|row| format!("{}, ", wording::counted_cases(&row.comparison))).unwrap_or_default();
        let ranked = Ranked { analysis, scope, variants, metrics: &metrics, stat: self.slice.stat };
        let failed = if ranked.has_failures() { "" } else { "none failed, " };
        document.heading(format!(
            "{}: {cases}{failed}{}",
            analysis.heading_of(scope),
            analysis.baseline_in(scope)
        ));

        let (table, note) = ranked.table(if room == Room::Screen { WIDTH } else { usize::MAX });
        document.blocks.push(Block::Table(table));
        document.blocks.extend(note.map(Block::Note));

        // On a screen there is room for this only once, and `--metric` says it of all.
        if self.slice.stat == Stat::Mean && self.answered_scopes().contains(&scope) {
            let rows = variants.iter().filter_map(|&variant| analysis.row(scope, variant, objective));
            let dissenting = rows.filter(|row| row.comparison.dissent().is_some());
            dissenting
                .take(if room == Room::Screen { 1 } else { usize::MAX })
                .for_each(|row| analysis.note_dissent(row, document));
        }
    }

    /// A line for each map that has no table of its own.
    fn add_winners(&self, lines: usize, document: &mut Document) {
        let manifest = &self.analysis.run.manifest;
        let line = |map| {
            let answer = self.analysis.answer(Scope::Map(map))?;
            let best = if answer.first.can_win() {
                self.analysis.name(answer.first.variant)
            } else {
                "none within the limits"
            };
            Some(vec![fit(&manifest.maps[map].title(), 24), fit(best, 66), count(answer.ties.len())])
        };
        let shown = manifest.maps.len().min(lines.saturating_sub(LINES_ABOVE_A_TABLE + 2));
        document.heading("The best on each map");
        document.table(&["map", "best", "ties"], 2, (0..shown).filter_map(line));
        let more = Some(manifest.maps.len() - shown).filter(|&more| more > 0);
        let more = more.map(|more| format!("{}, and ", counted(more, "more map"))).unwrap_or_default();
        document.note(format!("Left out: {more}each map's own table; see `--map GLOB`."));
    }

    fn add_variation(&self, is_brief: bool, document: &mut Document) {
        let scopes = self.scopes();
        let variants = &self.analysis.spec.variants;
        let is_wanted = |row: &VariationRow| {
            scopes.contains(&Scope::Map(row.map)) && variants.binary_search(&row.variant).is_ok()
        };
        let mut tables = Document::default();
        self.analysis.tabulate_variation(is_wanted, &mut tables);

        let is_too_wide =
            tables.blocks.iter().any(|block| matches!(block, Block::Table(table) if table.width() > WIDTH));
        let lines = |document: &Document| document.to_text().lines().count();
        if is_brief
            && !tables.blocks.is_empty()
            && (is_too_wide || lines(document) + lines(&tables) > LINES + 4)
        {
            document.note("Left out: how the routes vary between repeats; see `--metric all`.");
        } else {
            document.blocks.extend(tables.blocks);
        }
    }
}
