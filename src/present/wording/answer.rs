//! The answer in words: what the run shows, how sure that is, and which parameters matter.

use super::differences::{caution, difference, gain_in_words, maps_started, range, scope_title};
use super::effects::effects_in_words;
use super::limits::{breach_in_words, limits_in_words};
use super::numbers::{count, counted, metric_name};
use super::times::time_marks;
use crate::analysis::{Answer, Conclusion, MapWinner, RankingRow};
use crate::model::metric::MetricId;
use crate::stats::Verdict;

/// The answer names the effects of at most this many contenders, and at most this many maps with another winner.
const MAX_NAMED: usize = 2;

/// If separating a tie would take this many cases, the answer says that the variants are as good as equal.
const MAX_USEFUL_CASES: u64 = 1_000_000;

/// What a sentence of the answer is about. A front end chooses the style from it.
#[derive(Clone, Copy)]
pub enum Topic {
    Conclusion { has_contender_won: bool },
    Caution,
    Figures,
    Effects,
}

/// How the answer's opening names variants, and how many figures it gives.
pub struct Phrasing<'a> {
    pub name: &'a dyn Fn(usize) -> String,
    /// Whether to give only the objective's metric and time, and to mention failures only if there are any.
    pub is_brief: bool,
}

impl Answer<'_> {
    /// The whole answer. The first sentence is the conclusion.
    pub fn sentences(&self) -> Vec<String> {
        let phrasing = Phrasing { name: &|variant| self.name(variant), is_brief: false };
        let mut lines: Vec<_> = self.opening(&phrasing).into_iter().map(|(_, sentence)| sentence).collect();
        lines.extend(self.ties_in_words());
        lines.extend(self.caution_about(self.spec.objective.metric));
        lines.extend(self.defaults_in_words(&phrasing));
        lines.extend(self.exceptions_in_words());

        let objective = self.spec.objective.metric;
        let other = if objective == MetricId::Time { self.manifest.first_quality() } else { MetricId::Time };
        let aside = if self.spec.objective.limits.is_empty() { "" } else { ", limits aside" };
        for metric in [objective, other] {
            let name = metric_name(self.manifest.metric(metric));
            for effects in self.effects_on(metric).iter().take(MAX_NAMED) {
                let (contender, effects) = (&effects[0].contender, effects_in_words(self, effects));
                lines.push(format!("What matters for {contender}'s {name}{aside}: {effects}."));
            }
        }
        lines
    }

    /// The conclusion, then the figures of the variant that it is about, and then any limit that it breaks.
    pub fn opening(&self, phrasing: &Phrasing) -> Vec<(Topic, String)> {
        let conclusion = self.conclusion();
        let has_contender_won = matches!(conclusion, Conclusion::Winner(_) | Conclusion::SharedLead { .. });
        let mut sentences = vec![(Topic::Conclusion { has_contender_won }, self.headline(phrasing.name))];

        if let Some(row) = self.subject() {
            let name = (phrasing.name)(row.variant);
            let lead_in = match conclusion {
                Conclusion::Winner(_) => format!("Against {}", self.baseline_name()),
                Conclusion::SharedLead { .. } => {
                    format!("The first by score is {name}. Against {}", self.baseline_name())
                }
                _ => format!("The nearest is {name}"),
            };
            let figures =
                self.figures(row, phrasing).map(|figures| format!(": {figures}")).unwrap_or_default();
            sentences.push((Topic::Figures, format!("{lead_in}{figures}.")));
            if let Some(breach) = row.breach {
                sentences.push((Topic::Caution, format!("It {}.", breach_in_words(breach, self.manifest))));
            }
        }
        sentences
    }

    /// The conclusion in one sentence, such as `No ea setting beats astar in grid length, over all maps.`
    pub fn headline(&self, name: &dyn Fn(usize) -> String) -> String {
        let metric = metric_name(self.manifest.metric(self.spec.objective.metric));
        let scope = self.scope_in_words();
        let within = self.limits().map(|limits| format!(", within {limits}")).unwrap_or_default();
        let baseline = self.baseline_name();
        match self.conclusion() {
            Conclusion::Winner(winner) => format!("Best {metric} {scope}{within}: {}.", name(winner.variant)),
            Conclusion::SharedLead { .. } => {
                format!("{} variants tie for the best {metric} {scope}{within}.", count(self.ties.len() + 1))
            }
            Conclusion::BaselineUnbeaten { nearest: None } => {
                format!("Only {baseline}, the baseline, has a score in {metric} {scope}.")
            }
            Conclusion::BaselineUnbeaten { .. } => {
                format!("{} {baseline} in {metric}, {scope}{within}.", self.nobody_beats())
            }
            Conclusion::NoneWithinLimits { .. } => match self.limits() {
                Some(limits) => format!("Nothing is within {limits} {scope}."),
                None => format!("Every variant fails most trials {scope}."),
            },
        }
    }

    /// For example `No ea setting beats`.
    fn nobody_beats(&self) -> String {
        let contenders = self.ranking().iter().filter(|row| row.variant != self.spec.baseline);
        let contenders: Vec<_> = contenders.map(|row| &self.manifest.variants[row.variant]).collect();
        match contenders[..] {
            [only] => format!("{} does not beat", only.name),
            [first, ..] if contenders.iter().all(|other| other.label == first.label) => {
                format!("No {} setting beats", first.label)
            }
            _ => "No contender beats".into(),
        }
    }

    /// For example `over all maps`, `on keep-80` or `so far (1 of 4 maps started)`.
    fn scope_in_words(&self) -> String {
        let summary = &self.findings.summary;
        let preposition = if self.scope.maps(self.manifest).len() > 1 { "over" } else { "on" };
        let mut words = match maps_started(self.scope, self.manifest, summary) {
            Some(started) => format!("so far ({started})"),
            None => format!("{preposition} {}", scope_title(self.scope, self.manifest, summary)),
        };
        if self.spec.variants.len() < self.manifest.variants.len() {
            words += &format!(" among the {} chosen", count(self.spec.variants.len()));
        }
        words
    }

    pub fn limits(&self) -> Option<String> {
        limits_in_words(&self.spec.objective, self.manifest)
    }

    fn name(&self, variant: usize) -> String {
        let role = if variant == self.spec.baseline {
            ", the baseline"
        } else if self.findings.default_variants.contains(&variant) {
            " (default)"
        } else {
            ""
        };
        format!("{}{role}", self.manifest.variants[variant].name)
    }

    fn baseline_name(&self) -> &str {
        &self.manifest.variants[self.spec.baseline].name
    }

    /// A variant's figures, such as `grid length 3.8% longer, time 4.7x slower, none failed`. `None` for the baseline.
    fn figures(&self, row: &RankingRow, phrasing: &Phrasing) -> Option<String> {
        let objective = self.spec.objective.metric;
        let main = self.findings.summary.get(self.scope, row.variant, objective)?;
        let metric = self.manifest.metric(objective);
        let [failed, baseline_failed] = [main.tally.failed, main.baseline_tally.failed];
        // The paired means leave out the time-outs, which here decide the ranking.
        if failed + baseline_failed > 0 && self.spec.objective.fixed_price(metric).is_some() {
            return Some(format!(
                "{} {} with failures counted; it failed {} of {}, and the baseline failed {}{}",
                metric_name(metric),
                difference(&row.against_baseline, metric),
                count(failed),
                count(main.tally.trials),
                count(baseline_failed),
                self.manifest.terms.reword(&caution(&row.against_baseline))
            ));
        }

        let mut others =
            if phrasing.is_brief { vec![MetricId::Time] } else { self.manifest.headline_metrics() };
        others.retain(|&metric| metric != objective && self.caution_about(metric).is_none());
        let metrics = [objective].into_iter().chain(others);
        let mut parts: Vec<_> = metrics.filter_map(|metric| self.figure(row.variant, metric)).collect();

        if main.tally.failed > 0 {
            let score = row.score.map(|score| {
                gain_in_words(score, row.against_baseline.is_relative(), self.manifest.metric(objective))
            });
            let score = score.map(|score| format!(" ({score} with failures counted)")).unwrap_or_default();
            parts.push(format!("{} of {} failed{score}", count(main.tally.failed), count(main.tally.trials)));
        } else if !phrasing.is_brief {
            parts.push("none failed".into());
        }
        if main.baseline_tally.success_pct() < main.tally.success_pct() && baseline_failed > 0 {
            parts.push(format!(
                "and the baseline failed {}, which these figures leave out",
                count(baseline_failed)
            ));
        }
        Some(parts.join(", ") + &self.manifest.terms.reword(&caution(&main.comparison)))
    }

    /// For example `time 5.5x slower (3.5x to 28x slower by map)`.
    fn figure(&self, variant: usize, id: MetricId) -> Option<String> {
        let row = self.findings.summary.get(self.scope, variant, id)?;
        let (metric, comparison) = (self.manifest.metric(id), &row.comparison);
        let mut remarks: Vec<String> = Vec::new();
        let words = match comparison.verdict() {
            Verdict::Unknown => return None,
            Verdict::Equal => "the same".into(),
            Verdict::Noise => {
                remarks.push("not significant".into());
                gain_in_words(comparison.gain?, comparison.is_relative(), metric)
            }
            Verdict::Better | Verdict::Worse => difference(comparison, metric),
        };
        if let Some(over_maps) = self.range_over_maps(variant, id) {
            remarks.push(format!(
                "{} by {}",
                range(over_maps, comparison, metric),
                self.manifest.terms.map()
            ));
        }
        remarks.extend(time_marks(row, self.manifest, self.spec.baseline).into_iter().map(String::from));
        let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) };
        Some(format!("{} {words}{remarks}", metric_name(metric)))
    }

    /// How the default settings of each swept contender do, unless the opening has already said so.
    pub fn defaults_in_words(&self, phrasing: &Phrasing) -> Vec<String> {
        let subject = self.subject().map(|row| row.variant);
        let defaults =
            self.ranking().iter().filter(|row| self.findings.default_variants.contains(&row.variant));
        let sentence = |row: &RankingRow| {
            let label = &self.manifest.variants[row.variant].label;
            Some(format!("With its default settings, {label} has {}.", self.figures(row, phrasing)?))
        };
        defaults.filter(|row| Some(row.variant) != subject).filter_map(sentence).take(MAX_NAMED).collect()
    }

    /// Which variants are level with the one that the opening names, and what would separate them.
    pub fn ties_in_words(&self) -> Option<String> {
        let subject = self.subject()?;
        let equals = self.equal_to(subject).count();
        let has_solved_any = subject.tally.failed < subject.tally.trials;
        let fastest = (equals > 1 && has_solved_any && self.has_times())
            .then(|| format!("It is the fastest of {} variants with the same results.", count(equals)));
        let ties = match self.conclusion() {
            Conclusion::NoneWithinLimits { .. } => None,
            Conclusion::Winner(_) if self.ranking().iter().filter(|row| row.can_win()).count() == 1 => {
                self.limits().map(|_| "No other variant is within the limits.".into())
            }
            Conclusion::Winner(_) if equals > 1 => {
                Some("It is significantly better than all the rest.".into())
            }
            Conclusion::Winner(_) => Some("It is significantly better than every other variant.".into()),
            Conclusion::SharedLead { .. } => self.advice_on_ties(),
            Conclusion::BaselineUnbeaten { .. } => self.undecided_in_words(),
        };
        [fastest, ties].into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
    }

    fn has_times(&self) -> bool {
        self.findings.summary.of_baseline(self.scope, MetricId::Time).is_some()
    }

    /// How many contenders are neither significantly better nor significantly worse than the baseline.
    fn undecided_in_words(&self) -> Option<String> {
        let is_undecided =
            |row: &&RankingRow| row.can_win() && row.against_baseline.verdict() == Verdict::Noise;
        let undecided = match self.ranking().iter().filter(is_undecided).count() {
            0 => return None,
            1 => "1 variant does".into(),
            several => format!("{} variants do", count(several)),
        };
        let advice = self.advice_on_ties().map(|advice| format!(" {advice}")).unwrap_or_default();
        Some(format!("{undecided} not differ significantly from {}.{advice}", self.baseline_name()))
    }

    fn advice_on_ties(&self) -> Option<String> {
        let tied = if self.ties.len() - self.twins() == 1 {
            "the tied variants"
        } else {
            "most of the tied variants"
        };
        let each = if self.scope.maps(self.manifest).len() > 1 { " per map" } else { "" };
        let advice: String = match self.cases_needed()? {
            _ if self.scope.cases(self.manifest).nth(1).is_none() => "One case settles nothing.".into(),
            MAX_USEFUL_CASES.. => {
                "They are as good as equal; a million cases would not separate them.".into()
            }
            cases => format!("To separate {tied}, run about {}{each}.", counted(roughly(cases), "case")),
        };
        Some(self.manifest.terms.reword(&advice))
    }

    fn exceptions_in_words(&self) -> Option<String> {
        let map_winners = self.exceptions();
        let mut sentences = Vec::new();
        for &MapWinner { map, variant } in map_winners.iter().take(MAX_NAMED) {
            let (map, best) = (self.manifest.maps[map].title(), &self.manifest.variants[variant].name);
            sentences.push(format!("On {map} the best is {best}."));
        }
        if map_winners.len() > MAX_NAMED {
            let maps = counted(map_winners.len() - MAX_NAMED, &self.manifest.terms.reword("more map"));
            sentences.push(format!("On {maps} the best is also another variant."));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

/// Rounds up to 2 significant digits.
fn roughly(number: u64) -> usize {
    let unit = 10_u64.pow(number.max(10).ilog10() - 1);
    number.next_multiple_of(unit) as usize
}
