//! `exp show` and `exp diff`: findings as a document for people, or as data for programs.

mod data;
mod diff;
mod list;

pub use list::List;

use super::document::WIDTH;
use super::views::ranking_table::{self, RankingTable};
use super::views::{ScopedAnalysis, answer, map_table, notes, operators, preparation, ranking, statistics};
use super::wording::{Notation, count, counted, elide};
use super::{Block, Document};
use crate::analysis::{Analysis, Band, Conclusion, MapTable, Scope};
use crate::model::metric::{MetricId, Stat};

/// On a screen, the tables take about this many lines in all, unless the user asks for more.
const MAX_LINES: usize = 48;
const MAX_VARIANTS: usize = 24;
const MAX_PREPARATION_ROWS: usize = 8;

/// A blank line, a heading and the names of the columns.
const LINES_ABOVE_A_TABLE: usize = 3;

/// The part of the findings to show. The default is all of them, with the best variant first.
#[derive(Default)]
pub struct Slice {
    pub maps: Option<Vec<usize>>,
    /// If metrics are named, each gets its own table with every statistic.
    pub metrics: Option<Vec<MetricId>>,
    pub stat: Stat,
    pub sort: Option<MetricId>,
    pub top: Option<usize>,
    /// Splits the cases into bands by the baseline's value of this metric.
    pub by: Option<MetricId>,
    /// Shows one table of variants by maps for each metric, in place of a table for each map.
    pub by_map: bool,
    pub notation: Notation,
}

impl Slice {
    /// The metrics to show if the user names none: those of a ranking, and the one to sort by.
    pub fn default_metrics(&self, analysis: &Analysis) -> Vec<MetricId> {
        let mut metrics =
            ranking::default_metrics(ScopedAnalysis::of(analysis, Scope::widest(&analysis.run.manifest)));
        metrics.extend(self.sort.filter(|sort| !metrics.contains(sort)));
        metrics
    }
}

/// How much space the output may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    /// About one screen. Whatever does not fit is left out, and a note says so. The answer comes last, so that it does
    /// not scroll out of sight.
    Screen,
    /// As much as on a screen, but for a pipe or a file.
    Page,
    Any,
}

/// The output of `exp show` for one run.
pub struct Show<'a> {
    pub analysis: &'a Analysis<'a>,
    pub slice: Slice,
}

impl<'a> Show<'a> {
    /// The answer in words, and the tables.
    ///
    /// `conclusion` is what the run was made to confirm, such as the result of a tuning. It is put furthest to the front
    /// or, on a screen, to the end.
    pub fn to_document(&self, room: Room, conclusion: Document) -> Document {
        let answers = self.answered_scopes().into_iter().map(|scope| answer::in_full(self.in_scope(scope)));
        let answers = Document { blocks: answers.flat_map(|answer| answer.blocks).collect() };
        let mut parts = [conclusion, answers, self.tables(room)];
        if room == Room::Screen {
            parts.reverse();
        }
        Document { blocks: parts.into_iter().flat_map(|part| part.blocks).collect() }
    }

    fn tables(&self, room: Room) -> Document {
        let run = self.analysis.run;
        let mut document = notes::introduction(self.in_scope(Scope::widest(&run.manifest)));
        if self.slice.by_map {
            for table in self.map_tables() {
                document.append(map_table::document(self.in_scope(Scope::widest(&run.manifest)), &table));
            }
            return document;
        }
        if self.shows_ranking() {
            document
                .note(ranking_table::legend(self.in_scope(Scope::widest(&run.manifest)), self.slice.stat));
        }

        let is_brief = room != Room::Any && self.shows_ranking();
        let scopes = if is_brief { self.scopes_that_fit() } else { self.scopes() };
        let max_variants =
            if is_brief { self.variants_on_screen() } else { self.slice.top.unwrap_or(usize::MAX) };
        for &scope in &scopes {
            let bands = self.bands(scope);
            for part in self.parts(&bands) {
                self.add_tables(
                    ScopedAnalysis { notation: self.slice.notation, ..ScopedAnalysis::of(part, scope) },
                    max_variants,
                    room,
                    &mut document,
                );
            }
        }
        if scopes.len() < self.scopes().len() {
            self.add_winners(MAX_LINES.saturating_sub(self.lines_per_scope()).clamp(8, 12), &mut document);
        }

        if self.slice.metrics.as_ref().is_none_or(|metrics| metrics.contains(&MetricId::Time)) {
            let (scopes, max_rows) =
                if is_brief { (self.answered_scopes(), MAX_PREPARATION_ROWS) } else { (scopes, usize::MAX) };
            let scopes: Vec<_> = scopes.into_iter().map(|scope| self.in_scope(scope)).collect();
            document.append(preparation::table(&scopes, max_rows));
        }
        self.add_variation(is_brief, &mut document);
        self.add_operators(is_brief, &mut document);
        document.append(notes::errors(run));
        document
    }

    fn in_scope(&self, scope: Scope) -> ScopedAnalysis<'a> {
        ScopedAnalysis { notation: self.slice.notation, ..ScopedAnalysis::of(self.analysis, scope) }
    }

    /// The table of variants by maps for each selected metric. By default that is only the objective's.
    fn map_tables(&self) -> Vec<MapTable> {
        let overall = self.in_scope(Scope::widest(&self.analysis.run.manifest));
        let mut variants = self.variants(overall);
        variants.truncate(self.slice.top.unwrap_or(usize::MAX));
        let maps =
            self.slice.maps.clone().unwrap_or_else(|| overall.scope.maps(overall.manifest()).collect());
        let metrics = self.slice.metrics.clone().unwrap_or(vec![overall.objective()]);
        metrics.into_iter().map(|metric| MapTable::of(self.analysis, metric, &variants, &maps)).collect()
    }

    /// Whether the tables are rankings. Otherwise each named metric has a table of its statistics.
    fn shows_ranking(&self) -> bool {
        self.slice.metrics.is_none() || self.slice.stat != Stat::Mean
    }

    /// The scopes that the slice selects.
    fn scopes(&self) -> Vec<Scope> {
        let manifest = &self.analysis.run.manifest;
        match &self.slice.maps {
            Some(maps) if maps.len() < manifest.maps.len() => {
                maps.iter().map(|&map| Scope::Map(map)).collect()
            }
            _ => Scope::every(manifest),
        }
    }

    fn variants_on_screen(&self) -> usize {
        self.slice.top.unwrap_or(if self.slice.by.is_some() { MAX_VARIANTS / 3 } else { MAX_VARIANTS })
    }

    fn lines_per_scope(&self) -> usize {
        let variants = self.analysis.spec.variants.len().min(self.variants_on_screen());
        let tables = if self.slice.by.is_some() { 4 } else { 1 };
        (variants + LINES_ABOVE_A_TABLE) * tables
    }

    /// Every scope if they all fit a screen, and otherwise only the widest. Maps that the user named always stay.
    fn scopes_that_fit(&self) -> Vec<Scope> {
        let scopes = self.scopes();
        let keeps_all = self.slice.maps.is_some() || scopes.len() * self.lines_per_scope() <= MAX_LINES;
        if keeps_all { scopes } else { scopes[scopes.len() - 1..].into() }
    }

    /// The scopes that get an answer in words.
    fn answered_scopes(&self) -> Vec<Scope> {
        let scopes = self.scopes();
        if scopes.contains(&Scope::AllMaps) { vec![Scope::AllMaps] } else { scopes }
    }

    /// The analysis of each band. Empty unless the slice asks for bands.
    fn bands(&self, scope: Scope) -> Vec<(Band, Analysis<'a>)> {
        self.slice.by.map(|metric| self.analysis.by_band(scope, metric)).unwrap_or_default()
    }

    /// The analyses to tabulate: one for each band, or the whole analysis if the slice asks for no bands.
    fn parts<'b>(&'b self, bands: &'b [(Band, Analysis<'a>)]) -> Vec<&'b Analysis<'a>> {
        if self.slice.by.is_some() {
            bands.iter().map(|(_, analysis)| analysis).collect()
        } else {
            vec![self.analysis]
        }
    }

    /// The selected variants, in the order that the slice asks for.
    fn variants(&self, analysis: ScopedAnalysis) -> Vec<usize> {
        match self.slice.sort {
            Some(metric) => ranking::by_metric(analysis, metric, self.slice.stat),
            None => ranking::by_rank(analysis),
        }
    }

    fn add_tables(&self, analysis: ScopedAnalysis, max_variants: usize, room: Room, document: &mut Document) {
        let mut variants = self.variants(analysis);
        let left_out = variants.len().saturating_sub(max_variants);
        variants.truncate(max_variants);
        if self.shows_ranking() {
            self.add_ranking(analysis, &variants, room, document);
        } else {
            for &metric in self.slice.metrics.iter().flatten() {
                document.append(statistics::metric_table(analysis, metric, &variants));
            }
        }
        if left_out > 0 {
            let variants = counted(left_out, "more variant");
            document.note(format!("Left out: {variants}; see `--top N` and `--variant GLOB`."));
        }
    }

    fn add_ranking(&self, analysis: ScopedAnalysis, variants: &[usize], room: Room, document: &mut Document) {
        let mut metrics = self.slice.metrics.clone().unwrap_or_else(|| ranking::default_metrics(analysis));
        if let Some(sort) = self.slice.sort
            && !metrics.contains(&sort)
        {
            metrics.push(sort);
        }

        let ranking = RankingTable { analysis, variants, metrics: &metrics, stat: self.slice.stat };
        // A screen has room for only one note on a skewed mean. `--metric` shows them all.
        let ((table, omissions), max_notes) = match room {
            Room::Screen | Room::Page => (ranking.fitted_to(WIDTH), 1),
            Room::Any => ((ranking.in_full(), None), usize::MAX),
        };
        document.heading(ranking.heading());
        document.blocks.push(Block::Table(table));
        document.notes(omissions);
        let requested = metrics.iter().filter(|&&metric| metric != analysis.objective());
        document.notes(requested.filter_map(|&metric| analysis.caution_about(metric)));
        if self.slice.stat == Stat::Mean && self.answered_scopes().contains(&analysis.scope) {
            document.notes(ranking.skew_notes().take(max_notes));
        }
    }

    /// Adds a line for each map, when the maps' own tables do not fit.
    fn add_winners(&self, max_lines: usize, document: &mut Document) {
        let manifest = &self.analysis.run.manifest;
        let row = |map| {
            let analysis = self.in_scope(Scope::Map(map));
            let answer = analysis.answer()?;
            let best = match answer.conclusion() {
                Conclusion::NoneWithinLimits { .. } => "none within the limits".into(),
                Conclusion::BaselineUnbeaten { .. } => format!("{} is unbeaten", analysis.baseline_name()),
                Conclusion::Winner(row) | Conclusion::SharedLead { leader: row } => {
                    analysis.name(row.variant).into()
                }
            };
            Some(vec![elide(&manifest.maps[map].title(), 24), elide(&best, 66), count(answer.ties.len())])
        };
        let shown = manifest.maps.len().min(max_lines.saturating_sub(LINES_ABOVE_A_TABLE + 2));
        let terms = self.analysis.run.manifest.terms;
        document.heading(terms.reword("The first by score on each map, taken alone"));
        document.table(&[terms.map(), "first", "ties"], 2, (0..shown).filter_map(row));
        let more_maps = match manifest.maps.len() - shown {
            0 => String::new(),
            more => format!("{}, and ", counted(more, &terms.reword("more map"))),
        };
        document.note(format!(
            "Left out: {more_maps}each {}'s own table; see `--map GLOB` and `--by map`.",
            terms.map()
        ));
    }

    fn add_variation(&self, is_brief: bool, document: &mut Document) {
        let Analysis { run, spec, findings } = self.analysis;
        let scopes = self.scopes();
        let rows = findings.variation.iter().filter(|row| {
            scopes.contains(&Scope::Map(row.map)) && spec.variants.binary_search(&row.variant).is_ok()
        });
        let tables = statistics::variation_tables(&run.manifest, rows);
        append_if_it_fits(tables, "how the routes vary between repeats", is_brief, document);
    }

    fn add_operators(&self, is_brief: bool, document: &mut Document) {
        for scope in self.answered_scopes() {
            let analysis = self.in_scope(scope);
            let table =
                operators::table(analysis, &self.variants(analysis), self.slice.top.unwrap_or(usize::MAX));
            append_if_it_fits(table, "how often each operator helped", is_brief, document);
        }
    }
}

/// Appends `tables` to `document`. If a brief document has no room for them, a note names their `subject` instead.
fn append_if_it_fits(tables: Document, subject: &str, is_brief: bool, document: &mut Document) {
    if tables.blocks.is_empty() {
        return;
    }

    let is_too_wide =
        tables.blocks.iter().any(|block| matches!(block, Block::Table(table) if table.width() > WIDTH));
    let lines = |document: &Document| document.to_text().lines().count();
    if is_brief && (is_too_wide || lines(document) + lines(&tables) > MAX_LINES + 4) {
        document.note(format!("Left out: {subject}; see `--metric all`."));
    } else {
        document.append(tables);
    }
}
