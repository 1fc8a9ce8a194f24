//! `exp check`: validates an experiment and prints what it would run.

use anyhow::Result;

use super::args::ExperimentArgs;
use super::exit::Exit;
use super::output::{print, warn};
use crate::experiment::Outline;
use crate::model::setting;
use crate::model::tuning::{Domain, Parameter, Tuning};
use crate::present::Document;
use crate::present::wording::{count, counted, fit};
use crate::runner;

pub fn check(args: &ExperimentArgs) -> Result<Exit> {
    let experiment = args.load_outline()?;
    warn(&experiment.warnings);
    if let Err(refusal) = runner::check_commands(experiment.kind, &experiment.variants, false) {
        warn(&[refusal.to_string()]);
    }

    let mut document = Document::default();
    document.heading(counted(experiment.maps.len(), "map"));
    let maps = experiment.maps.iter().map(|map| {
        let mark =
            map.stands_in_for.as_ref().map(|real| format!(" (stand-in for {real})")).unwrap_or_default();
        vec![map.name.clone() + &mark, count(map.case_count)]
    });
    document.table(&["map", "cases"], 1, maps);
    document.heading(counted(experiment.variants.len(), "variant"));
    let variants = experiment.variants.iter().map(|variant| {
        vec![
            variant.name.clone(),
            variant.role.as_str().into(),
            variant.planner.clone(),
            variant.repeats.to_string(),
        ]
    });
    document.table(&["variant", "role", "planner", "repeats"], 3, variants);
    if let Some(tuning) = &experiment.tuning {
        describe_tuning(&experiment, tuning, &mut document);
        return print(&document.to_text()).map(|()| Exit::Done);
    }
    document.heading(format!(
        "{} ({}): {}",
        experiment.name,
        experiment.kind.info().name,
        counted(experiment.trials(), "trial")
    ));
    if !args.reuse.is_empty() {
        let reused = args.count_reused()?;
        let rest = experiment.trials().saturating_sub(reused);
        document.heading(format!("{} would be reused, and {} run", counted(reused, "trial"), count(rest)));
    }
    print(&document.to_text()).map(|()| Exit::Done)
}

/// Adds the parameters to tune, and the tuning's budget, to `document`.
fn describe_tuning(experiment: &Outline, tuning: &Tuning, document: &mut Document) {
    let row = |Parameter { contender, key, domain }: &Parameter| {
        let untuned = &experiment.variants[*contender];
        let values: Vec<_> = domain.landmarks().iter().map(setting::show).collect();
        let values = match domain {
            Domain::Range(span) => {
                let whole = if span.is_whole { ", whole" } else { "" };
                let log = if span.is_log { ", log" } else { "" };
                format!("{}{whole}{log}", values.join(" to "))
            }
            Domain::Choice(_) => fit(&values.join(", "), 48),
        };
        vec![untuned.label.clone(), key.clone(), untuned.value_of(key).unwrap_or_default(), values]
    };
    document.heading(format!("{} to tune", counted(tuning.parameters.len(), "parameter")));
    document.table(&["contender", "parameter", "untuned", "range"], 4, tuning.parameters.iter().map(row));

    let held_out_cases: usize = experiment.maps.iter().map(|map| map.case_count / 2).sum();
    document.heading(format!(
        "{} ({}): `exp tune` searches with up to {}, and confirms the result on {} that the search does not use",
        experiment.name,
        experiment.kind.info().name,
        counted(tuning.budget, "trial"),
        counted(held_out_cases, "case")
    ));
}
