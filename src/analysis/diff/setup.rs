//! What changed between the set-ups of two runs.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::pairing::Pairing;
use crate::input::{Settings, printable};
use crate::results::{Launch, Manifest, Run, Writer};

/// The text for a setting that one run does not have.
const UNSET: &str = "-";

#[derive(Serialize)]
pub struct SetupChange {
    pub what: String,
    pub before: String,
    pub after: String,
}

#[derive(Default)]
struct Changes(Vec<SetupChange>);

impl Changes {
    /// Adds a change if the two values differ.
    fn add(&mut self, what: &str, values: [impl ToString; 2]) {
        let [before, after] = values.map(|value| printable(&value.to_string()));
        if before != after {
            self.0.push(SetupChange { what: printable(what), before, after });
        }
    }

    /// Adds a change for every setting that differs, under its dotted key.
    fn add_settings(&mut self, prefix: &str, settings: [&Settings; 2]) {
        for key in settings.iter().flat_map(|settings| settings.keys()).collect::<BTreeSet<_>>() {
            match settings.map(|settings| settings.get(key)) {
                [Some(Value::Object(a)), Some(Value::Object(b))] => {
                    self.add_settings(&format!("{prefix}{key}."), [a, b])
                }
                values => self.add(
                    &format!("{prefix}{key}"),
                    values.map(|value| value.map_or(UNSET.into(), Value::to_string)),
                ),
            }
        }
    }
}

/// The different values that a run's writers have for one `field`, separated by commas.
pub fn distinct_values(run: &Run, field: fn(&Writer) -> String) -> String {
    run.writers().iter().map(field).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(", ")
}

pub fn changes(pairing: &Pairing) -> Result<Vec<SetupChange>> {
    let runs = pairing.runs;
    let mut changes = Changes::default();
    let manifests = runs.map(|run| &run.manifest);
    changes.add("name", manifests.map(|manifest| &manifest.name));
    changes.add("description", manifests.map(|manifest| manifest.description.as_deref().unwrap_or(UNSET)));
    changes.add("seed", manifests.map(|manifest| manifest.seed));
    changes.add("case_seed", manifests.map(|manifest| manifest.case_seed));
    changes.add("timings", manifests.map(|manifest| manifest.timings));
    changes.add_settings("", manifests.map(|manifest| &manifest.settings));
    let [a, b] = manifests.map(objective_settings);
    changes.add_settings("objective.", [&a?, &b?]);
    changes.add("baseline", manifests.map(|manifest| &manifest.variants[0].name));
    for pair in &pairing.variants {
        let variants = [0, 1].map(|side| &manifests[side].variants[pair[side]]);
        let name = &variants[0].name;
        changes.add("renamed", variants.map(|variant| &variant.name));
        changes.add(&format!("{name}: use"), variants.map(|variant| &variant.planner));
        changes.add(&format!("{name}: repeats"), variants.map(|variant| variant.repeats));
        changes.add_settings(&format!("{name}: "), variants.map(|variant| &variant.params));
        for file in variants.iter().flat_map(|variant| variant.files.keys()).collect::<BTreeSet<_>>() {
            let hashes = variants.map(|variant| {
                variant.files.get(file).map_or(UNSET.into(), |hash| format!("sha256 {hash:.12}"))
            });
            changes.add(&format!("{name}: content of {file}"), hashes);
        }
    }

    for pair in &pairing.maps {
        let maps = [0, 1].map(|side| &manifests[side].maps[pair.maps[side]]);
        changes.add(&manifests[0].terms.reword("name of a map"), maps.map(|map| map.title()));
        changes
            .add(&format!("{}: {}", maps[0].title(), manifests[0].terms.cases()), maps.map(|map| map.cases));
        let hashes = maps.map(|map| format!("sha256 {:.12}", map.sha256));
        changes.add(&format!("{}: content", maps[0].title()), hashes);
    }

    if let [Some(a), Some(b)] = runs.map(|run| Launch::read(&run.folder).git) {
        changes.add("git commit", [a, b]);
    }
    changes.add("exp version", runs.map(|run| distinct_values(run, |writer| writer.exp_version.clone())));
    changes.add("host", runs.map(|run| distinct_values(run, |writer| writer.host.clone())));
    changes.add("cpu", runs.map(|run| distinct_values(run, |writer| writer.cpu.clone())));
    changes.add("jobs", runs.map(|run| distinct_values(run, |writer| writer.jobs.to_string())));
    Ok(changes.0)
}

/// The objective with every default written out, so that a folder of an older format compares equal.
fn objective_settings(manifest: &Manifest) -> Result<Settings> {
    Ok(serde_json::from_value(manifest.objective()?.written_out(&manifest.metrics))?)
}
