//! The answer in words: which variant is best, how sure that is, and which parameters matter.

use super::differences::{caution, in_words, maps_started, scope_title};
use super::numbers::{count, counted, listed, metric_name, quantity};
use super::times::SELF_REPORTED;
use crate::analysis::{Answer, Exception, LimitCheck, ParameterEffect, RankingRow};
use crate::model::metric::{Better, MetricId};
use crate::model::objective::{Bound, Limit, Objective};
use crate::results::Manifest;
use crate::stats::Evidence;

/// The answer names the effects of at most this many contenders, and at most this many maps with another winner.
const MAX_NAMED: usize = 2;

/// If separating a tie would take this many cases, the answer says that the variants are as good as equal.
const MAX_USEFUL_CASES: u64 = 1_000_000;

impl Answer<'_> {
    /// The whole answer. The first sentence names the best variant.
    pub fn sentences(&self) -> Vec<String> {
        let mut lines = vec![format!("{}: {}.", self.lead_in(), self.name(self.first))];
        lines.extend(self.breach(self.first).map(|breach| format!("It {breach}.")));
        lines.extend(
            self.figures(self.first).map(|figures| format!("Against {}: {figures}.", self.baseline_name())),
        );
        lines.extend(self.ties_in_words());
        if let Some(runner_up) = self.best_contender().filter(|row| row.variant != self.first.variant) {
            let breach = self.breach(runner_up).map(|breach| format!("; it {breach}")).unwrap_or_default();
            let figures = self.figures(runner_up).unwrap_or_default();
            lines.push(format!("The best contender is {}: {figures}{breach}.", self.name(runner_up)));
        }
        lines.extend(self.exceptions_in_words());

        let objective = self.spec.objective.metric;
        let other = if objective == MetricId::Time { self.manifest.first_quality() } else { MetricId::Time };
        let aside = if self.spec.objective.limits.is_empty() { "" } else { ", limits aside" };
        for metric in [objective, other] {
            let name = metric_name(self.manifest.metric(metric));
            for effects in self.effects_on(metric).iter().take(MAX_NAMED) {
                lines.push(format!(
                    "What matters for {}'s {name}{aside}: {}.",
                    effects[0].contender,
                    effects_in_words(effects)
                ));
            }
        }
        lines
    }

    /// For example `Best line length on all maps, within time 5x`.
    pub fn lead_in(&self) -> String {
        let metric = metric_name(self.manifest.metric(self.spec.objective.metric));
        let mut scope = match maps_started(self.scope, self.manifest, &self.findings.summary) {
            Some(started) => format!("so far ({started})"),
            None => format!("on {}", scope_title(self.scope, self.manifest, &self.findings.summary)),
        };
        if self.spec.variants.len() < self.manifest.variants.len() {
            scope += &format!(" among the {} chosen", count(self.spec.variants.len()));
        }
        match self.limits() {
            Some(limits) if self.first.can_win() => format!("Best {metric} {scope}, within {limits}"),
            None if self.first.can_win() => format!("Best {metric} {scope}"),
            Some(limits) => format!("Nothing is within {limits} {scope}. The nearest"),
            None => format!("Every variant fails most trials {scope}. The nearest"),
        }
    }

    pub fn limits(&self) -> Option<String> {
        limits_in_words(&self.spec.objective, self.manifest)
    }

    fn name(&self, row: &RankingRow) -> String {
        let role = if row.variant == self.spec.baseline { ", the baseline" } else { "" };
        format!("{}{role}", self.manifest.variants[row.variant].name)
    }

    fn baseline_name(&self) -> &str {
        &self.manifest.variants[self.spec.baseline].name
    }

    /// A variant's figures, such as `line length 0.8% shorter, time 4.7x slower, none failed`. `None` for the
    /// baseline.
    pub fn figures(&self, row: &RankingRow) -> Option<String> {
        self.figures_on(row, &self.manifest.headline_metrics())
    }

    /// The same as [`figures`](Self::figures), for only the objective's metric and time.
    pub fn brief_figures(&self, row: &RankingRow) -> Option<String> {
        self.figures_on(row, &[MetricId::Time]).map(|figures| figures.replace(", none failed", ""))
    }

    fn figures_on(&self, row: &RankingRow, others: &[MetricId]) -> Option<String> {
        let objective = self.spec.objective.metric;
        let others = others.iter().copied().filter(|&metric| metric != objective);
        let summary_of = |metric| self.findings.summary.get(self.scope, row.variant, metric);
        let is_self_timed =
            [row.variant, self.spec.baseline].iter().any(|&one| self.manifest.variants[one].self_timed);
        let figure = |metric| {
            let comparison = &summary_of(metric).filter(|row| row.comparison.cases > 0)?.comparison;
            let mark = if metric == MetricId::Time && is_self_timed {
                format!(" ({SELF_REPORTED})")
            } else {
                String::new()
            };
            let metric = self.manifest.metric(metric);
            let words = in_words(comparison, metric);
            let words =
                words.strip_prefix("~ ").map_or(words.clone(), |words| format!("{words} (not significant)"));
            Some(format!("{} {words}{mark}", metric_name(metric)))
        };

        let main = summary_of(objective)?;
        let failed = match main.tally.failed {
            0 => "none failed".into(),
            failed => format!("{} of {} failed", count(failed), count(main.tally.trials)),
        };
        let parts: Vec<_> =
            [objective].into_iter().chain(others).filter_map(figure).chain([failed]).collect();
        Some(parts.join(", ") + &caution(&main.comparison))
    }

    pub fn breach(&self, row: &RankingRow) -> Option<String> {
        row.breach.map(|breach| breach_in_words(breach, self.manifest))
    }

    /// For example `5 others tie with it, astar among them`.
    pub fn tie_count(&self) -> Option<String> {
        let has_baseline = self.ties.iter().any(|row| row.variant == self.spec.baseline);
        Some(match self.ties[..] {
            _ if !self.first.can_win() || self.ranking().len() == 1 => return None,
            [] if self.ranking()[1..].iter().any(RankingRow::can_win) => "No other ties with it".into(),
            [] => "No other is within the limits".into(),
            [only] => format!("{} ties with it", self.manifest.variants[only.variant].name),
            _ if has_baseline => {
                format!("{} others tie with it, {} among them", count(self.ties.len()), self.baseline_name())
            }
            _ => format!("{} others tie with it", count(self.ties.len())),
        })
    }

    pub fn ties_in_words(&self) -> Option<String> {
        let close = self.ties.len() - self.twins();
        let tied = match (close, self.twins()) {
            (1, 0) => "the tied variants",
            (1, _) => "the best from the other one",
            _ => "the best from most of the tied variants",
        };
        let twins = match self.twins() {
            0 => String::new(),
            _ if close == 0 => ", with the same result on every case".into(),
            twins => format!(", {} with the same result on every case", count(twins)),
        };
        let each = if self.scope.maps(self.manifest).len() > 1 { " per map" } else { "" };
        let advice = match self.cases_needed() {
            None => String::new(),
            Some(_) if self.scope.cases(self.manifest).nth(1).is_none() => {
                " One case settles nothing.".into()
            }
            Some(MAX_USEFUL_CASES..) => {
                " They are as good as equal; a million cases would not settle it.".into()
            }
            Some(cases) => {
                format!(" To separate {tied}, run about {}{each}.", counted(roughly(cases), "case"))
            }
        };
        Some(format!("{}{twins}.{advice}", self.tie_count()?))
    }

    fn exceptions_in_words(&self) -> Option<String> {
        let exceptions = self.exceptions();
        let mut sentences = Vec::new();
        for &Exception { map, variant } in exceptions.iter().take(MAX_NAMED) {
            let (map, best) = (self.manifest.maps[map].title(), &self.manifest.variants[variant].name);
            sentences.push(format!("On {map} the best is {best}."));
        }
        if exceptions.len() > MAX_NAMED {
            let maps = counted(exceptions.len() - MAX_NAMED, "more map");
            sentences.push(format!("On {maps} the best is also another variant."));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

/// For example `population explains 80% of the spread (best 20); elitism_ratio is within noise`. The percentages
/// are shares of the variance among the variants.
fn effects_in_words(effects: &[&ParameterEffect]) -> String {
    let with = |evidence| effects.iter().filter(move |effect| effect.evidence == evidence);
    let real = with(Evidence::Real).enumerate().map(|(index, effect)| {
        let (verb, of_what) = if index == 0 { (" explains", " of the spread") } else { ("", "") };
        let edge = if effect.best_is_at_edge() { ", at the edge of its range" } else { "" };
        let best = effect.best_value().map(|value| format!(" (best {value}{edge})")).unwrap_or_default();
        format!("{}{verb} {}{of_what}{best}", effect.parameter, share(effect))
    });

    let group = |evidence, one: &str, several: &str| {
        let names: Vec<_> = with(evidence).map(|effect| effect.parameter.clone()).collect();
        (!names.is_empty())
            .then(|| format!("{} {}", listed(&names), if names.len() == 1 { one } else { several }))
    };
    let unbalanced = "not swept evenly enough to tell";
    let parts = [
        Some(real.collect::<Vec<_>>().join(", ")).filter(|real| !real.is_empty()),
        group(Evidence::Noise, "is within noise", "are within noise"),
        group(
            Evidence::Unbalanced,
            &format!("is {unbalanced}"),
            &format!("are {unbalanced} (the union is unbalanced)"),
        ),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// For example `98%`.
pub fn share(effect: &ParameterEffect) -> String {
    match effect.share.unwrap_or_default() * 100.0 {
        ..0.5 => "<1%".into(),
        percent => format!("{percent:.0}%"),
    }
}

/// For example `time 5x and failed 1%`.
pub fn limits_in_words(objective: &Objective, manifest: &Manifest) -> Option<String> {
    let in_words = |limit: &Limit| format!("{} {}", limit.key(&manifest.metrics), limit.bound());
    let limits: Vec<_> = objective.limits.iter().map(in_words).collect();
    (!limits.is_empty()).then(|| listed(&limits))
}

/// For example `has time 7.2x, over the limit of 5x`.
pub fn breach_in_words(LimitCheck { limit, found, .. }: LimitCheck, manifest: &Manifest) -> String {
    let key = limit.key(&manifest.metrics);
    let (figure, better) = match (limit, found) {
        (_, None) => return format!("has no {key} to check against the limit"),
        (Limit::Failed(_), Some(share)) => {
            (format!("fails {:.1}% of its trials", share * 100.0), Better::Lower)
        }
        (Limit::On { metric, bound, .. }, Some(found)) => {
            let metric = manifest.metric(metric);
            let figure = if let Bound::Times(_) = bound {
                format!("{found:.2}x")
            } else {
                quantity(Some(found), metric)
            };
            (format!("has {key} {figure}"), metric.better)
        }
    };
    format!(
        "{figure}, {} the limit of {}",
        if better == Better::Lower { "over" } else { "under" },
        limit.bound()
    )
}

/// Rounds up to 2 significant digits.
fn roughly(number: u64) -> usize {
    let unit = 10_u64.pow(number.max(10).ilog10() - 1);
    number.next_multiple_of(unit) as usize
}
