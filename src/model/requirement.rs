//! A rule under `require:`, such as `population < max_evaluations`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::input::{number_in, printable};

/// Each operator, with the orderings of its two sides that satisfy it.
const OPERATORS: [(&str, &[Ordering]); 6] = [
    ("<", &[Less]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
];

/// A comparison of a parameter with another parameter or with a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Requirement {
    sides: [Operand; 2],
    /// An index into [`OPERATORS`].
    operator: usize,
}

#[derive(Clone, Debug, PartialEq)]
enum Operand {
    Number(f64),
    /// A parameter's dotted key.
    Key(String),
}

impl Requirement {
    /// The keys of the parameters that the rule compares.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.sides.iter().filter_map(|side| match side {
            Operand::Key(key) => Some(key.as_str()),
            Operand::Number(_) => None,
        })
    }

    /// Checks the rule, and says why it is broken. It does not apply if `number_of` gives no number for one of its
    /// parameters.
    pub fn check(&self, number_of: impl Fn(&str) -> Option<f64>) -> Result<(), String> {
        let [left, right] = self.sides.each_ref().map(|side| match side {
            Operand::Number(number) => Some(*number),
            Operand::Key(key) => number_of(key),
        });
        let ordering = left.zip(right).and_then(|(left, right)| left.partial_cmp(&right));
        if ordering.is_none_or(|ordering| OPERATORS[self.operator].1.contains(&ordering)) {
            return Ok(());
        }
        let values: Vec<_> =
            self.keys().filter_map(|key| Some(format!("`{key}` is {}", number_of(key)?))).collect();
        Err(format!("`{self}` is false when {}", values.join(" and ")))
    }
}

impl TryFrom<String> for Requirement {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let is_operator = |c: char| "<>=!".contains(c);
        let wrong = |advice: &str| format!("`{:.80}` is not a rule; {advice}", printable(&written));
        let text = printable(&written).replace('≤', "<=").replace('≥', ">=").replace('≠', "!=");
        let Some((first, last)) = text.find(is_operator).zip(text.rfind(is_operator)) else {
            return Err(wrong(if number_in(&text).is_some() {
                "if these digits follow a comma in a number, write the number as 0.25 or 1000"
            } else {
                "write a comparison, such as `population < max_evaluations`"
            }));
        };

        let symbol = match &text[first..=last] {
            "=" => "==",
            symbol => symbol,
        };
        let operator = OPERATORS.iter().position(|(known, _)| *known == symbol);
        let operator =
            operator.ok_or_else(|| wrong("each rule has exactly one of <, <=, >, >=, == and !="))?;

        let operand = |side: &str| match number_in(side).and_then(|number| number.as_f64()) {
            Some(number) => Ok(Operand::Number(number)),
            None if side.is_empty() || side.contains([' ', '+', '*', '/']) => {
                Err(wrong("each side is one parameter or one number, with no arithmetic"))
            }
            None => Ok(Operand::Key(side.into())),
        };
        let rule =
            Self { sides: [operand(text[..first].trim())?, operand(text[last + 1..].trim())?], operator };
        if rule.keys().next().is_none() {
            Err(wrong("at least one side must be a parameter"))
        } else {
            Ok(rule)
        }
    }
}

impl From<Requirement> for String {
    fn from(rule: Requirement) -> Self {
        rule.to_string()
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [left, right] = self.sides.each_ref().map(|side| match side {
            Operand::Number(number) => number.to_string(),
            Operand::Key(key) => key.clone(),
        });
        write!(f, "{left} {} {right}", OPERATORS[self.operator].0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(text: &str) -> Result<Requirement, String> {
        text.to_owned().try_into()
    }

    #[test]
    fn each_operator_compares_as_its_symbol_says() {
        for (symbol, expected) in [
            ("<", [true, false, false]),
            ("<=", [true, true, false]),
            ("≥", [false, true, true]),
            (">", [false, false, true]),
            ("=", [false, true, false]),
            ("!=", [true, false, true]),
        ] {
            let rule = rule(&format!("a.b-c{symbol}-2e0")).unwrap();
            assert_eq!([-3.0, -2.0, 0.0].map(|a| rule.check(|_| Some(a)).is_ok()), expected, "{symbol}");
            assert_eq!(rule.check(|_| None), Ok(()), "a parameter with no value breaks no rule");
            assert_eq!(Requirement::try_from(rule.to_string()), Ok(rule));
        }
    }

    #[test]
    fn anything_but_one_comparison_is_refused() {
        for text in
            ["a", "25", "a < b < c", "a =< b", "a + b < 1", "2*a < b", "< 3", "1 < 2", "a < b and b < c"]
        {
            assert!(rule(text).is_err(), "{text}");
        }
    }
}
