//! A run's figures as CSV or JSON, for programs.

use anyhow::Result;
use serde_json::{Value, json};

use super::Show;
use crate::analysis::{
    Analysis, Band, EffectRow, Findings, MapCell, MapTable, ParameterEffect, Scope, SummaryRow,
};
use crate::model::metric::Stat;
use crate::model::precision;
use crate::present::views::{ScopedAnalysis, preparation};
use crate::results::live::State;
use crate::results::{Manifest, TableRow};

impl Show<'_> {
    /// The rows of `summary.csv` that the slice selects. With bands, two more columns give each band's ends.
    pub fn to_csv(&self) -> Result<String> {
        let manifest = &self.analysis.run.manifest;
        let mut csv = csv::Writer::from_writer(Vec::new());
        if self.slice.by_map {
            csv.write_record(MapCell::header())?;
            for cell in self.map_tables().iter().flat_map(|table| table.cells.iter().flatten()) {
                csv.write_record(cell.cells(manifest))?;
            }
            return text_of(csv);
        }

        let band_columns: &[_] = if self.slice.by.is_some() { &["band_low", "band_high"] } else { &[] };
        csv.write_record(SummaryRow::with_extra(SummaryRow::header(), band_columns.iter().copied()))?;
        for scope in self.exported_scopes() {
            let bands = self.bands(scope);
            for analysis in self.parts(&bands) {
                let ends = analysis.spec.band.into_iter().flat_map(|band| [band.least, band.most]);
                for row in self.summary_rows(analysis, scope) {
                    csv.write_record(SummaryRow::with_extra(
                        row.cells(manifest),
                        ends.clone().map(precision::to_text),
                    ))?;
                }
            }
        }
        text_of(csv)
    }

    pub fn to_json(&self) -> Value {
        let Analysis { run, spec, findings } = self.analysis;
        let (manifest, trials) = (&run.manifest, &run.trials);
        let scopes = self.exported_scopes();
        let maps =
            manifest.maps.iter().map(|map| json!({"name": map.name, "stands_in_for": map.stands_in_for}));
        let variation = findings
            .variation
            .iter()
            .filter(|row| scopes.contains(&Scope::Map(row.map)) && spec.variants.contains(&row.variant));
        let costs =
            scopes.iter().flat_map(|&scope| preparation::costs(ScopedAnalysis::of(self.analysis, scope)));
        let mut json = json!({
            "name": manifest.name, "kind": manifest.kind, "baseline": self.analysis.baseline_name(),
            "finished": run.state() == State::Finished,
            "trials": trials.total(), "done": trials.done(), "failed": trials.failed(), "errors": trials.errors().len(),
            "maps": maps.collect::<Value>(),
            "objective": spec.objective.written_out(&manifest.metrics),
            "self_timed": manifest.variants.iter().filter(|one| one.self_timed).map(|one| &*one.name).collect::<Value>(),
            "time_limited": manifest.variants.iter().filter(|one| one.time_limit().is_some()).map(|one| &*one.name).collect::<Value>(),
            "default_variants": findings.default_variants.iter().map(|&one| self.analysis.name(one)).collect::<Value>(),
            "changed_files": run.changed_files(),
            "preparation": costs.map(|row| row.to_json(manifest)).collect::<Value>(),
            "variation": variation.map(|row| row.to_json(manifest)).collect::<Value>(),
        });
        self.add_findings(self.analysis, &scopes, &mut json);

        if self.slice.by_map {
            json["by_map"] =
                self.map_tables().iter().map(|table| map_table_as_json(table, manifest)).collect();
        }
        if self.slice.by.is_some() {
            let band = |(scope, (band, analysis)): (Scope, (Band, Analysis))| {
                let by = &manifest.metric(band.metric).name;
                let mut json =
                    json!({"map": scope.name(manifest), "by": by, "low": band.least, "high": band.most});
                self.add_findings(&analysis, &[scope], &mut json);
                json
            };
            json["bands"] = scopes
                .iter()
                .flat_map(|&scope| self.bands(scope).into_iter().map(move |band| (scope, band)))
                .map(band)
                .collect();
        }
        json
    }

    fn add_findings(&self, analysis: &Analysis, scopes: &[Scope], json: &mut Value) {
        let manifest = &analysis.run.manifest;
        let figures = |row: &SummaryRow| {
            let unsupported =
                Stat::ALL.into_iter().filter(|stat| (1..stat.least_cases()).contains(&row.comparison.cases));
            let mut json = row.to_json(manifest);
            json["baseline_failed"] = row.baseline_tally.failed.into();
            json["too_few_cases_for"] = unsupported.map(Stat::name).collect();
            json
        };
        json["summary"] =
            scopes.iter().flat_map(|&scope| self.summary_rows(analysis, scope)).map(figures).collect();

        let ranking = scopes.iter().flat_map(|&scope| analysis.findings.ranking_in(scope));
        json["ranking"] = ranking.map(|row| row.to_json(manifest)).collect();

        let is_wanted = |effect: &&ParameterEffect| {
            scopes.contains(&effect.scope)
                && self.slice.metrics.as_ref().is_none_or(|metrics| metrics.contains(&effect.metric))
        };
        let effects = analysis.findings.effects.iter().filter(is_wanted).flat_map(ParameterEffect::rows);
        json["effects"] = effects.map(|row: EffectRow| row.to_json(manifest)).collect();

        let Findings { curves, time_curves, operators, .. } = &analysis.findings;
        let is_selected =
            |scope, variant| scopes.contains(&scope) && analysis.spec.variants.contains(&variant);
        let curves = curves.iter().filter(|row| is_selected(row.scope, row.variant));
        json["curves"] = curves.map(|row| row.to_json(manifest)).collect();
        let time_curves = time_curves.iter().filter(|row| is_selected(row.0.scope, row.0.variant));
        json["time_curves"] = time_curves.map(|row| row.to_json(manifest)).collect();
        let operators = operators.iter().filter(|row| is_selected(row.scope, row.variant));
        json["operators"] = operators.map(|row| row.to_json(manifest)).collect();

        let answer = scopes.last().and_then(|&scope| analysis.answer(scope));
        json["answer"] = answer.map(|answer| answer.sentences()).into();
    }

    /// The selected scopes, without the pooled one while that still lacks some maps.
    fn exported_scopes(&self) -> Vec<Scope> {
        let mut scopes = self.scopes();
        scopes.retain(|&scope| {
            self.analysis.findings.summary.is_exportable(scope, &self.analysis.run.manifest)
        });
        scopes
    }

    /// The selected rows. They are in the order of `summary.csv`, unless the slice sorts them or keeps only the top
    /// ones.
    fn summary_rows<'a>(&self, analysis: &'a Analysis, scope: Scope) -> Vec<&'a SummaryRow> {
        let mut variants = self.variants(ScopedAnalysis::of(analysis, scope));
        variants.retain(|&variant| variant != analysis.spec.baseline);
        variants.truncate(self.slice.top.unwrap_or(usize::MAX));
        if self.slice.sort.is_none() && self.slice.top.is_none() {
            variants.sort_unstable();
        }
        let mut metrics = self.slice.metrics.clone().unwrap_or_else(|| analysis.run.manifest.all_metrics());
        metrics.sort_unstable();
        metrics.dedup();
        let keys = variants.iter().flat_map(|&variant| metrics.iter().map(move |&metric| (variant, metric)));
        keys.filter_map(|(variant, metric)| analysis.row(scope, variant, metric)).collect()
    }
}

fn text_of(csv: csv::Writer<Vec<u8>>) -> Result<String> {
    Ok(String::from_utf8(csv.into_inner().map_err(csv::IntoInnerError::into_error)?)?)
}

fn map_table_as_json(table: &MapTable, manifest: &Manifest) -> Value {
    let friedman = table.friedman.as_ref().map(|test| {
        json!({"statistic": test.statistic, "p_value": test.p_value, "critical_difference": test.critical_difference})
    });
    json!({
        "metric": manifest.metric(table.metric).name,
        "cells": table.cells.iter().flatten().map(|cell| cell.to_json(manifest)).collect::<Value>(),
        "friedman": friedman,
    })
}
