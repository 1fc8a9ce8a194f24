//! The answer to a run's question, picked out of its findings.

use super::{AnalysisSpec, Findings, ParameterEffect, RankingRow, Scope};
use crate::model::metric::MetricId;
use crate::results::Manifest;
use crate::stats::Rival;

pub struct Answer<'a> {
    pub manifest: &'a Manifest,
    pub spec: &'a AnalysisSpec,
    pub findings: &'a Findings,
    pub scope: Scope,
    /// The best, or if nothing is within the limits, the nearest.
    pub first: &'a RankingRow,
    /// Those that may be as good.
    pub ties: Vec<&'a RankingRow>,
}

impl<'a> Answer<'a> {
    /// `None` while there is nothing to rank.
    pub fn of(
        manifest: &'a Manifest,
        spec: &'a AnalysisSpec,
        findings: &'a Findings,
        scope: Scope,
    ) -> Option<Self> {
        let (first, others) = findings.ranking_in(scope).split_first()?;
        let ties = others.iter().filter(|row| row.is_tied_with_best()).collect();
        Some(Self { manifest, spec, findings, scope, first, ties })
    }

    pub fn ranking(&self) -> &'a [RankingRow] {
        self.findings.ranking_in(self.scope)
    }

    pub fn best_contender(&self) -> Option<&'a RankingRow> {
        self.ranking().iter().find(|row| row.variant != self.spec.baseline && row.score.is_some())
    }

    /// How many of the ties have the very same result on every case.
    pub fn twins(&self) -> usize {
        self.ties.iter().filter(|row| row.rival == Some(Rival::Twin)).count()
    }

    /// About how many cases on each map would tell the best from most of the other ties.
    pub fn cases_needed(&self) -> Option<u64> {
        let needed = |row: &&RankingRow| match row.rival? {
            Rival::Close { cases_needed } => Some(cases_needed.unwrap_or(u64::MAX)),
            _ => None,
        };
        let mut needs: Vec<_> = self.ties.iter().filter_map(needed).collect();
        needs.sort_unstable();
        needs.get(needs.len() / 2).map(|cases| cases.div_ceil(self.scope.maps(self.manifest).len() as u64))
    }

    /// For each swept contender, its effects on one metric, the largest first. The best contender's come first.
    pub fn effects_on(&self, metric: MetricId) -> Vec<Vec<&'a ParameterEffect>> {
        let effects: Vec<_> = self.findings.effects_on(self.scope, metric).collect();
        let mut by_contender: Vec<_> =
            effects.chunk_by(|a, b| a.contender == b.contender).map(<[_]>::to_vec).collect();
        let best_rank = |label: &str| {
            self.ranking().iter().position(|row| self.manifest.variants[row.variant].label == label)
        };
        by_contender.sort_by_cached_key(|effects| best_rank(&effects[0].contender));
        by_contender
    }

    /// The maps on which the best over all is clearly not the best, each with the variant that is.
    pub fn exceptions(&self) -> Vec<&'a RankingRow> {
        let exception = |map| {
            let ranking = self.findings.ranking_in(Scope::Map(map));
            let holds_here =
                ranking.iter().any(|row| row.variant == self.first.variant && row.is_tied_with_best());
            ranking.first().filter(|best| best.can_win() && !holds_here)
        };
        self.scope.maps(self.manifest).filter(|_| self.first.can_win()).filter_map(exception).collect()
    }
}
