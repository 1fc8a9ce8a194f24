//! What changed between the set-ups of two runs.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use super::partners::Partners;
use crate::input::{Settings, printable};

use crate::results::{Manifest, Run, Writer};

/// What stands for a setting that one run does not have.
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
    fn note(&mut self, what: &str, values: [impl ToString; 2]) {
        let [before, after] = values.map(|value| printable(&value.to_string()));
        if before != after {
            self.0.push(SetupChange { what: printable(what), before, after });
        }
    }

    /// Every setting that differs, under its dotted key.
    fn note_settings(&mut self, prefix: &str, settings: [&Settings; 2]) {
        for key in settings.iter().flat_map(|settings| settings.keys()).collect::<BTreeSet<_>>() {
            match settings.map(|settings| settings.get(key)) {
                [Some(Value::Object(a)), Some(Value::Object(b))] => {
                    self.note_settings(&format!("{prefix}{key}."), [a, b])
                }
                values => self.note(
                    &format!("{prefix}{key}"),
                    values.map(|value| value.map_or(UNSET.into(), Value::to_string)),
                ),
            }
        }
    }
}

/// What a run's writers say of themselves, each answer once.
pub fn writers_say(run: &Run, answer: fn(&Writer) -> String) -> String {
    run.writers().iter().map(answer).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(", ")
}

pub fn changes(partners: &Partners) -> Vec<SetupChange> {
    let runs = partners.runs;
    let mut changes = Changes::default();
    let manifests = runs.map(|run| &run.manifest);
    changes.note("name", manifests.map(|manifest| &manifest.name));
    changes.note("seed", manifests.map(|manifest| manifest.seed));
    changes.note("case_seed", manifests.map(|manifest| manifest.case_seed));
    changes.note("timings", manifests.map(|manifest| manifest.timings));
    changes.note_settings("", manifests.map(|manifest| &manifest.settings));
    changes.note("baseline", manifests.map(|manifest| &manifest.variants[0].name));
    for pair in &partners.variants {
        let variants = [0, 1].map(|side| &manifests[side].variants[pair[side]]);
        let name = &variants[0].name;
        changes.note("renamed", variants.map(|variant| &variant.name));
        changes.note(&format!("{name}: use"), variants.map(|variant| &variant.planner));
        changes.note(&format!("{name}: repeats"), variants.map(|variant| variant.repeats));
        changes.note_settings(&format!("{name}: "), variants.map(|variant| &variant.params));
        for file in variants.iter().flat_map(|variant| variant.files.keys()).collect::<BTreeSet<_>>() {
            let hashes = variants.map(|variant| {
                variant.files.get(file).map_or(UNSET.into(), |hash| format!("sha256 {hash:.12}"))
            });
            changes.note(&format!("{name}: content of {file}"), hashes);
        }
    }

    for pair in &partners.maps {
        let maps = [0, 1].map(|side| &manifests[side].maps[pair.maps[side]]);
        changes.note("name of a map", maps.map(|map| map.title()));
        changes.note(&format!("{}: cases", maps[0].title()), maps.map(|map| map.cases));
    }

    for map in &manifests[0].maps {
        let namesake =
            |manifest: &Manifest| manifest.maps.iter().find(|other| other.name == map.name).cloned();
        if let Some(other) = namesake(manifests[1]) {
            changes.note(
                &format!("{}: content", map.title()),
                [map, &other].map(|map| format!("sha256 {:.12}", map.sha256)),
            );
        }
    }
    changes.note("exp version", runs.map(|run| writers_say(run, |writer| writer.exp_version.clone())));
    changes.note("host", runs.map(|run| writers_say(run, |writer| writer.host.clone())));
    changes.note("cpu", runs.map(|run| writers_say(run, |writer| writer.cpu.clone())));
    changes.note("jobs", runs.map(|run| writers_say(run, |writer| writer.jobs.to_string())));
    changes.0
}
