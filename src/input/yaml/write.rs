//! Writing YAML that means the same to readers of YAML 1.1, such as PyYAML, and to readers of YAML 1.2.
//!
//! serde_yaml writes for 1.2 only, and has no option to force quotes. So this file lays out the mappings and
//! lists, as serde_yaml would, and calls serde_yaml for each scalar that the two versions agree on.

use serde_json::Value;

const LINE_BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// The longest simple key, in bytes. A longer key is written in YAML's explicit form, `? key`.
const MAX_SIMPLE_KEY: usize = 128;

/// `tree` as YAML in block style.
pub fn write(tree: &Value) -> String {
    match tree {
        Value::Object(entries) if is_block(tree) => {
            entries.iter().map(|(key, value)| mapping_entry(key, value)).collect()
        }
        Value::Array(items) if is_block(tree) => {
            items.iter().map(|item| after_indicator('-', item)).collect()
        }
        Value::String(text) if needs_quotes(text) => format!("'{text}'\n"),
        Value::Number(number) if number.is_f64() => with_point_and_sign(&serialize(tree)),
        _ => serialize(tree),
    }
}

/// Whether `value` is a mapping or list that is not empty.
fn is_block(value: &Value) -> bool {
    match value {
        Value::Object(entries) => !entries.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => false,
    }
}

fn mapping_entry(key: &str, value: &Value) -> String {
    if key.len() > MAX_SIMPLE_KEY || key.contains(LINE_BREAKS) {
        return after_indicator('?', &key.into()) + &after_indicator(':', value);
    }

    let (key, text) = (write(&key.into()), write(value));
    let key = key.trim_end_matches('\n');
    match value {
        Value::Object(_) if is_block(value) => format!("{key}:\n{}", indent(&text)),
        Value::Array(_) if is_block(value) => format!("{key}:\n{text}"),
        _ => format!("{key}: {text}"),
    }
}

/// Writes `value` after an indicator, such as the `-` of a list item.
fn after_indicator(indicator: char, value: &Value) -> String {
    let text = if is_block(value) { indent(&write(value)) } else { write(value) };
    format!("{indicator} {}", text.trim_start_matches(' '))
}

/// Indents each line that is not empty by 2 spaces.
fn indent(text: &str) -> String {
    let indented = |line: &str| if line.starts_with(LINE_BREAKS) { line.into() } else { format!("  {line}") };
    text.split_inclusive(LINE_BREAKS).map(indented).collect()
}

fn serialize(value: &Value) -> String {
    serde_yaml::to_string(value).expect("any JSON value can be written as YAML")
}

/// Turns `1e21` into `1.0e+21`. YAML 1.1 reads a float as a string unless it has a point and a signed
/// exponent.
fn with_point_and_sign(number: &str) -> String {
    let Some((digits, exponent)) = number.split_once('e') else { return number.into() };
    let point = if digits.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with(['-', '+']) { "" } else { "+" };
    format!("{digits}{point}e{sign}{exponent}")
}

/// Whether some YAML reader might not read `text` as a string. Readers differ, so a doubtful case is quoted.
fn needs_quotes(text: &str) -> bool {
    const WORDS: [&str; 12] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "=", "<<"];
    let lower = text.to_ascii_lowercase();
    WORDS.contains(&lower.as_str()) || looks_like_number(&lower) || looks_like_date(&lower)
}

/// True for text such as `1_000`, `0o17`, `12:30` and `-.inf`.
fn looks_like_number(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if let Some(digits) = ["0x", "0o", "0b"].iter().find_map(|base| unsigned.strip_prefix(base)) {
        return is_digits_or(digits, "abcdef_");
    }

    let (digits, exponent) = unsigned.split_once('e').unwrap_or((unsigned, "0"));
    [".inf", ".nan"].contains(&unsigned) || (is_digits_or(digits, "_.,:") && is_digits_or(exponent, "-+"))
}

/// True for text such as `2024-01-31`, with or without a time after it.
fn looks_like_date(text: &str) -> bool {
    let (day, time) = text.split_once(['t', ' ', '\t']).unwrap_or((text, "0"));
    let parts: Vec<_> = day.split('-').collect();
    let is_day = parts.len() == 3 && parts[0].len() == 4 && parts.iter().all(|part| is_digits_or(part, ""));
    is_day && is_digits_or(time, ":.+-z \t")
}

/// Whether `text` is not empty, and has only digits and the characters in `others`.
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
        assert_eq!(write(&tree), serialize(&tree));
    }

    #[test]
    fn awkward_strings_are_laid_out_as_serde_yaml_does_at_any_depth() {
        let pieces =
            ["", "a", " ", "\n", "\r", "\t", "'", "#", ": ", "...", "\u{85}", "\u{2028}", &"k".repeat(64)];
        for text in
            pieces.iter().flat_map(|a| pieces.iter().flat_map(move |b| pieces.map(|c| format!("{a}{b}{c}"))))
        {
            let entry = json!({&text: text});
            let tree = json!({"list": [text, [text, []], entry], "map": {&text: [entry]}, "more": {&text: entry}, "end": 1});
            if !needs_quotes(&text) {
                assert_eq!(write(&tree), serialize(&tree), "{text:?}");
            }
        }
    }
}
