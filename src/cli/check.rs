//! `exp check`: validates an experiment and prints what it would run.

use anyhow::Result;

use super::args::ExperimentArgs;
use super::exit::Exit;
use super::map_summary;
use super::output::{note, print, warn};
use crate::experiment::Outline;
use crate::model::setting;
use crate::model::tuning::{Condition, Domain, Parameter, Tuning};
use crate::present::Document;
use crate::present::wording::{count, counted, elide};
use crate::runner;

pub fn check(args: &ExperimentArgs) -> Result<Exit> {
    let experiment = args.load_outline()?;
    warn(&experiment.warnings);
    note(&experiment.notes);
    if let Err(refusal) = runner::check_commands(experiment.kind, &experiment.variants, false) {
        warn(&[refusal.to_string()]);
    }

    let mut document = Document::default();
    let terms = experiment.terms;
    document.heading(counted(experiment.maps.len(), terms.map()));
    let has_summaries = experiment.maps.iter().any(|map| map.summary.is_some());
    let summary_columns = if has_summaries { map_summary::COLUMNS.len() } else { 0 };
    let maps = experiment.maps.iter().map(|map| {
        let mark =
            map.stands_in_for.as_ref().map(|real| format!(" (stand-in for {real})")).unwrap_or_default();
        let figures = map_summary::cells(map.summary.as_ref()).into_iter().take(summary_columns);
        [map.name.clone() + &mark, count(map.case_count)].into_iter().chain(figures).collect::<Vec<_>>()
    });
    document.table(
        &[&[terms.map(), terms.cases()][..], &map_summary::COLUMNS[..summary_columns]].concat(),
        1,
        maps,
    );
    document.heading(counted(experiment.variants.len(), "variant"));
    // A kind without built-in planners has only one, which needs no column.
    let has_planners = experiment.kind.has_built_in_planners();
    let variants = experiment.variants.iter().map(|variant| {
        let planner = has_planners.then(|| variant.planner.clone());
        let cells = [variant.name.clone(), variant.role.as_str().into()].into_iter().chain(planner);
        cells.chain([variant.repeats.to_string()]).collect()
    });
    let header: &[_] = if has_planners {
        &["variant", "role", "planner", "repeats"]
    } else {
        &["variant", "role", "repeats"]
    };
    document.table(header, header.len() - 1, variants);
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
    let row = |Parameter { contender, key, domain, when }: &Parameter| {
        let untuned = &experiment.variants[*contender];
        let mut values = domain_in_words(domain);
        for Condition { key, values: accepted } in when {
            values += &format!("; when {key} is {}", domain_in_words(accepted));
        }
        vec![untuned.label.clone(), key.clone(), untuned.value_of(key).unwrap_or_default(), values]
    };
    document.heading(format!("{} to tune", counted(tuning.parameters.len(), "parameter")));
    document.table(&["contender", "parameter", "untuned", "range"], 4, tuning.parameters.iter().map(row));

    for (contender, rule) in &tuning.requirements {
        document.note(format!("{} requires {rule}.", experiment.variants[*contender].label));
    }

    let counts: Vec<_> = experiment.maps.iter().map(|map| map.case_count).collect();
    let [held_out_cases, test_cases] = tuning
        .map_groups(counts.len())
        .map(|maps| maps.flat_map(|map| tuning.split(map, &counts).held_out(counts[map])).count());
    let test = if test_cases > 0 {
        experiment.terms.reword(&format!(", and on {} of the test maps", counted(test_cases, "case")))
    } else {
        String::new()
    };
    document.heading(format!(
        "{} ({}): `exp tune` searches with up to {}, and confirms the result on {} that the search does not use{test}",
        experiment.name,
        experiment.kind.info().name,
        counted(tuning.budget, "trial"),
        counted(held_out_cases, experiment.terms.case())
    ));
}

fn domain_in_words(domain: &Domain) -> String {
    let values: Vec<_> = domain.ends_or_choices().iter().map(setting::show).collect();
    match domain {
        Domain::Range(span) => {
            let whole = if span.is_whole { ", whole" } else { "" };
            let log = if span.is_log { ", log" } else { "" };
            format!("{}{whole}{log}", values.join(" to "))
        }
        Domain::Choice(_) => elide(&values.join(", "), 48),
    }
}
