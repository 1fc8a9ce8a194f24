//! The effects of swept parameters in words.

use super::numbers::listed;
use crate::analysis::{Answer, ParameterEffect};
use crate::stats::Evidence;

/// For example `population explains 80% of the spread (best 20); elitism_ratio is within noise`. The percentages
/// are shares of the variance among the variants.
pub(super) fn effects_in_words(answer: &Answer, effects: &[&ParameterEffect]) -> String {
    let with = |evidence| effects.iter().filter(move |effect| effect.evidence == evidence);
    let real = with(Evidence::Real).enumerate().map(|(index, effect)| {
        let (verb, of_what) = if index == 0 { (" explains", " of the spread") } else { ("", "") };
        let best = best_value(answer, effect).map(|best| format!(" ({best})")).unwrap_or_default();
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
        group(Evidence::Unbalanced, &format!("is {unbalanced}"), &format!("are {unbalanced}")),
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

/// For example `best 20`. `None` for an interaction.
///
/// When parameters interact, the value that is best on average may not be the one that the best variant has. The words
/// then give both, so that they never contradict the ranking.
pub fn best_value(answer: &Answer, effect: &ParameterEffect) -> Option<String> {
    let on_average = effect.best_value()?;
    let in_best_variant = answer.best_of(&effect.contender).and_then(|best| best.value_of(&effect.parameter));
    Some(match in_best_variant {
        Some(value) if effect.metric == answer.spec.objective.metric && value != on_average => {
            format!("the top variant has {value}, though {on_average} does better on average")
        }
        _ if effect.best_is_at_edge() => format!("best {on_average}, at the edge of its range"),
        _ => format!("best {on_average}"),
    })
}
