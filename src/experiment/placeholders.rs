//! Checks that the experiment has a value for each placeholder in a command.

use crate::input::{self, SettingError};
use crate::kinds::Kind;
use crate::model::trial::Variant;

/// Refuses a placeholder in the `variants` of one entry, unless `is_mentioned` says that the entry sets, sweeps or tunes
/// its dotted key. Any one variant may lack the value, as when a parameter is inactive.
pub fn check_parameters(
    kind: &dyn Kind,
    variants: &[Variant],
    is_mentioned: impl Fn(&str) -> bool,
) -> Result<(), SettingError> {
    if kind.has_built_in_planners() {
        return Ok(());
    }
    for variant in variants {
        let names =
            kind.build(variant)?.placeholders.map(|placeholders| placeholders.parameters).unwrap_or_default();
        if let Some(name) = names.iter().find(|name| !is_mentioned(&format!("params.{name}"))) {
            let advice = match input::nearest(name, &["instance", "seed", "tmp"]) {
                Some(built_in) => format!("did you mean `{built_in}`?"),
                None => format!(
                    "set, sweep or tune `params.{name}`, or write `{{{{{name}}}}}` to keep the braces"
                ),
            };
            return Err(SettingError::at("command", format!("unknown placeholder `{name}`; {advice}")));
        }
    }
    Ok(())
}

/// Refuses `{instance}` in an experiment that has no instances. Returns a warning if the experiment has some, and a
/// variant is never given one.
pub fn check_instance(
    kind: &dyn Kind,
    variants: &[Variant],
    has_instances: bool,
) -> Result<Option<String>, SettingError> {
    if kind.has_built_in_planners() {
        return Ok(None);
    }
    for variant in variants {
        let label = &variant.label;
        match (
            kind.build(variant)?.placeholders.is_some_and(|placeholders| placeholders.has_instance),
            has_instances,
        ) {
            (true, false) => {
                return Err(SettingError::new(format!(
                    "`{label}` uses {{instance}}, but the experiment has no `instances`; add some, as in `instances: [{}]`",
                    kind.info().example_map
                )));
            }
            (false, true) => {
                return Ok(Some(format!(
                    "`{label}` is not given the instance; put \"{{instance}}\" in its command"
                )));
            }
            _ => {}
        }
    }
    Ok(None)
}
