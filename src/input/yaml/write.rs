//! Writing a tree so that readers of YAML 1.1, such as PyYAML, and of YAML 1.2 see the same values.

use serde_json::Value;
use sha2::{Digest, Sha256};

/// serde_yaml spells scalars for 1.2 and cannot be told otherwise. So one that needs another spelling is
/// given to it behind a mark, which is then taken out. The mark is a hash of the text, and so is not in it.
pub fn write(tree: &Value) -> String {
    let digest: String = Sha256::digest(emit(tree))[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let marks = Marks { plain: format!("plain{digest}"), quoted: format!("#quoted{digest}") };
    emit(&marks.put_on(tree)).replace(&marks.plain, "").replace(&marks.quoted, "")
}

fn emit(tree: &Value) -> String {
    serde_yaml::to_string(tree).expect("any tree can be written as YAML")
}

struct Marks {
    /// A number behind this is a word, which is written as it is.
    plain: String,
    /// Text behind this would be a comment, and so gets quotes.
    quoted: String,
}

impl Marks {
    fn put_on(&self, tree: &Value) -> Value {
        let text =
            |text: &String| if needs_quotes(text) { format!("{}{text}", self.quoted) } else { text.clone() };
        match tree {
            Value::Object(entries) => {
                entries.iter().map(|(key, value)| (text(key), self.put_on(value))).collect()
            }
            Value::Array(items) => items.iter().map(|item| self.put_on(item)).collect(),
            Value::String(written) => text(written).into(),
            Value::Number(number) if number.is_f64() => {
                format!("{}{}", self.plain, with_point_and_sign(emit(tree).trim_end())).into()
            }
            _ => tree.clone(),
        }
    }
}

/// To YAML 1.1, `1e-7` and `1.5e21` are text: a number has a point, and a sign on its exponent.
fn with_point_and_sign(number: &str) -> String {
    let Some((digits, exponent)) = number.split_once('e') else { return number.into() };
    let point = if digits.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with(['-', '+']) { "" } else { "+" };
    format!("{digits}{point}e{sign}{exponent}")
}

/// Whether some reader would take `text` for anything but text. Readers differ, so this errs towards yes.
fn needs_quotes(text: &str) -> bool {
    const WORDS: [&str; 12] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "=", "<<"];
    let lower = text.to_ascii_lowercase();
    WORDS.contains(&lower.as_str()) || is_like_a_number(&lower) || is_like_a_date(&lower)
}

/// As `1_000`, `0o17`, `12:30` and `-.inf` are.
fn is_like_a_number(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if let Some(digits) = ["0x", "0o", "0b"].iter().find_map(|base| unsigned.strip_prefix(base)) {
        return is_digits_or(digits, "abcdef_");
    }

    let (digits, exponent) = unsigned.split_once('e').unwrap_or((unsigned, "0"));
    [".inf", ".nan"].contains(&unsigned) || (is_digits_or(digits, "_.,:") && is_digits_or(exponent, "-+"))
}

/// As `2024-01-31` is, with or without a time after it.
fn is_like_a_date(text: &str) -> bool {
    let (day, time) = text.split_once(['t', ' ', '\t']).unwrap_or((text, "0"));
    let parts: Vec<_> = day.split('-').collect();
    let is_day = parts.len() == 3 && parts[0].len() == 4 && parts.iter().all(|part| is_digits_or(part, ""));
    is_day && is_digits_or(time, ":.+-z \t")
}

fn is_digits_or(text: &str, others: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || others.contains(c))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_that_looks_like_something_else_is_quoted_as_a_key_and_as_a_value() {
        let texts = "on|No|y|OFF|~|=|<<|1e-7|1_000|0o17|017|0x_f|0b1_0|12:30|-1:2:3.5|1_0.5|.5|+.INF|2024-01-31|\
                     2024-1-3T10:00:00Z|2024-01-31 10:00:00.5 -5";
        for text in texts.split('|') {
            assert_eq!(write(&json!({text: [text]})), format!("'{text}':\n- '{text}'\n"));
        }
    }

    #[test]
    fn an_exponent_comes_with_a_point_and_a_sign() {
        assert_eq!(
            write(&json!([1e-7, -2.5e-9, 1e21, 1.5e300])),
            "- 1.0e-7\n- -2.5e-9\n- 1.0e+21\n- 1.5e+300\n"
        );
    }

    #[test]
    fn everything_else_is_written_as_serde_yaml_writes_it() {
        let names = [
            "16room_006",
            "2024-final",
            "2024-01-31-trial",
            "1-2",
            "ea",
            "e",
            "none",
            "../a.map",
            "",
            "a\nb",
        ];
        let tree = json!({"names": names, "numbers": [0, -3, 0.25, -1.0, 0.001, u64::MAX], "more": [null, true, {}]});
        assert_eq!(write(&tree), emit(&tree));
    }
}
