//! `manifest.json`: everything that is needed to read a result folder and to resume its run.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::input::{self, Settings};
use crate::kinds::{self, Detail, Kind};
use crate::model::metric::{MAX_METRICS, Metric, MetricId};
use crate::model::objective::Objective;
use crate::model::terms::Terms;
use crate::model::trial::{CaseColumn, MAX_TRIALS, Variant};
use crate::model::tuning::Tuning;

/// The format of the folders that this version writes. It reads every earlier format too.
pub const FORMAT: u64 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    pub name: String,
    /// What the run is for, as one line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub kind: String,
    pub seed: u64,
    pub case_seed: u64,
    /// How many times a short trial is timed.
    pub timings: usize,
    /// Whether the trials of planners that iterate have traces.
    #[serde(default)]
    pub trace: bool,
    pub settings: Settings,
    pub experiment_sha256: String,
    pub maps: Vec<MapInfo>,
    pub case_columns: Vec<CaseColumn>,
    /// Every metric except time.
    pub metrics: Vec<Metric>,
    /// The name of the last column of `paths.csv`, such as `waypoints`.
    pub detail: String,
    /// Whether any map has terrain costs.
    #[serde(default)]
    pub has_costs: bool,
    /// The name of the metric that measures a case's length. The baseline's value is used.
    #[serde(default)]
    pub length: Option<String>,
    /// The name of the metric that traces follow.
    #[serde(default)]
    pub traced: Option<String>,
    #[serde(default, skip_serializing_if = "Terms::has_maps")]
    pub terms: Terms,
    /// The time after which any trial is stopped, and counts as a time-out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_ns: Option<u64>,
    /// The objective, written as in an experiment file.
    #[serde(default)]
    pub objective: Value,
    /// The baseline comes first.
    pub variants: Vec<Variant>,
    /// Present only in the folder of a tuning. `variants` then holds the untuned settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Tuning>,
    /// Whether this describes several runs set side by side. Such a manifest is never saved.
    #[serde(skip)]
    pub is_merged: bool,
}

/// What the manifest records about one map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapInfo {
    pub name: String,
    pub file: String,
    pub sha256: String,
    pub stand_in: bool,
    pub stands_in_for: Option<String>,
    pub cases: usize,
    /// The hash of the cases' values. It does not depend on how a spreadsheet formats the numbers.
    pub cases_sha256: String,
    /// Signs that the map's original file was not read as the user meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl MapInfo {
    /// The name to display. A stand-in is always marked as one.
    pub fn title(&self) -> String {
        if self.stand_in { format!("{} (stand-in)", self.name) } else { self.name.clone() }
    }
}

impl Manifest {
    pub const FILE: &str = super::files::MANIFEST;

    /// Validates the counts, paths and names, because a folder may come from an untrusted source.
    pub(super) fn check(&self) -> Result<()> {
        ensure!(!self.maps.is_empty() && !self.variants.is_empty(), "it lists no maps or no variants");
        ensure!(
            !self.case_columns.is_empty() && self.metrics.len() <= MAX_METRICS,
            "it lists no case columns, or more than {MAX_METRICS} metrics"
        );
        ensure!(self.variants.iter().all(|variant| variant.repeats > 0), "a variant has no repeats");
        ensure!(self.maps.iter().all(|map| map.cases > 0), "a map has no cases");
        let cases: f64 = self.maps.iter().map(|map| map.cases as f64).sum();
        let per_case: f64 = self.variants.iter().map(|variant| f64::from(variant.repeats)).sum();
        ensure!(cases * per_case <= MAX_TRIALS as f64, "it has more than the limit of 50 million trials");
        for map in &self.maps {
            let name = map.file.strip_prefix("maps/").context("a map's file is outside maps/")?;
            ensure!(!name.contains('/') && name != "..", "a map's file is outside maps/");
            ensure!(
                map.sha256.len() == 64 && map.sha256.bytes().all(|b| b.is_ascii_hexdigit()),
                "a map's `sha256` is not 64 hexadecimal digits"
            );
        }

        let maps =
            self.maps.iter().flat_map(|map| [&map.name, &map.file].into_iter().chain(&map.stands_in_for));
        let variants =
            self.variants.iter().flat_map(|variant| [&variant.name, &variant.label, &variant.planner]);
        let names = [&self.name, &self.kind, &self.detail].into_iter().chain(maps).chain(variants);
        for name in names.map(String::as_str).chain(self.metrics.iter().map(|metric| &*metric.name)) {
            // A variant's name may contain a swept path, so `..` is allowed here.
            input::check_name(&name.replace("..", "_")).map_err(anyhow::Error::msg)?;
        }

        let mut swept =
            self.variants.iter().flat_map(|variant| &variant.swept).flat_map(|(key, value)| [key, value]);
        ensure!(swept.all(|text| input::printable(text) == *text), "a swept value holds a control character");
        ensure!(
            self.tuning.as_ref().is_none_or(|tuning| tuning.is_valid(&self.variants, &self.case_counts())),
            "its `tuning` is not valid for its variants and maps"
        );
        Ok(())
    }

    /// Each map's number of cases.
    pub fn case_counts(&self) -> Vec<usize> {
        self.maps.iter().map(|map| map.cases).collect()
    }

    pub fn kind(&self) -> Result<&'static dyn Kind> {
        kinds::named(&self.kind).map_err(anyhow::Error::msg)
    }

    pub fn metric(&self, id: MetricId) -> &Metric {
        id.among(&self.metrics)
    }

    pub fn objective(&self) -> Result<Objective> {
        let objective =
            Objective::read(&self.objective, &self.metrics, &self.metric(self.first_quality()).name)?;
        Ok(Objective { timeout_ns: self.timeout_ns, ..objective })
    }

    /// Whether a trial's detail is a program's output. See [`Detail::Output`].
    pub fn keeps_output(&self) -> bool {
        self.detail == Detail::Output.column()
    }

    /// Whether traces count evaluations. A trace that is read from a program's output has only times.
    pub fn counts_evaluations(&self) -> bool {
        !self.keeps_output()
    }

    /// The table of the trials' details.
    pub fn detail_file(&self) -> &'static str {
        if self.keeps_output() { super::files::OUTPUT } else { super::files::PATHS }
    }

    /// The metrics other than time that depend on the machine, each with its index among the metrics.
    pub fn resources(&self) -> impl Iterator<Item = (usize, &Metric)> {
        self.metrics.iter().enumerate().filter(|(_, metric)| metric.is_resource())
    }

    /// Time, and then the columns of `trials.csv`.
    pub fn all_metrics(&self) -> Vec<MetricId> {
        MetricId::all(&self.metrics)
    }

    /// The metrics that are computed from a trial's answer, which are all except the resources.
    pub fn judged_metrics(&self) -> impl Iterator<Item = MetricId> + use<> {
        self.all_metrics().into_iter().filter(|metric| !metric.is_resource())
    }

    /// The metrics [over repeats](Metric::over_repeats), each with its index among the metrics.
    pub fn metrics_over_repeats(&self) -> impl Iterator<Item = (usize, &Metric)> {
        self.metrics.iter().enumerate().filter(|(_, metric)| metric.over_repeats)
    }

    pub fn has_metrics_over_repeats(&self) -> bool {
        self.metrics_over_repeats().next().is_some()
    }

    /// The headline metrics other than time.
    pub fn quality_metrics(&self) -> Vec<MetricId> {
        self.judged_metrics().filter(|&id| self.metric(id).headline).collect()
    }

    /// The first quality metric, or time if the kind has none.
    pub fn first_quality(&self) -> MetricId {
        self.quality_metrics().first().copied().unwrap_or(MetricId::Time)
    }

    /// The metric that measures a case's length. The baseline's value is used.
    pub fn length_metric(&self) -> Option<MetricId> {
        self.metric_named(self.length.as_ref()?).ok()
    }

    /// The metric that the curves follow. `None` if the run is not traced.
    pub fn traced_metric(&self) -> Option<MetricId> {
        self.metric_named(self.traced.as_ref().filter(|_| self.trace)?).ok()
    }

    /// Time and the quality metrics.
    pub fn headline_metrics(&self) -> Vec<MetricId> {
        [MetricId::Time].into_iter().chain(self.quality_metrics()).collect()
    }

    /// The headline metrics, and then any of `others` that are not among them.
    pub fn headline_metrics_and(&self, others: impl IntoIterator<Item = MetricId>) -> Vec<MetricId> {
        let mut metrics = self.headline_metrics();
        for other in others {
            if !metrics.contains(&other) {
                metrics.push(other);
            }
        }
        metrics
    }

    pub fn metric_named(&self, name: &str) -> Result<MetricId> {
        MetricId::named(name, &self.metrics).map_err(anyhow::Error::msg)
    }

    pub fn swept_keys(&self) -> Vec<&str> {
        Variant::swept_keys(&self.variants)
    }
}
