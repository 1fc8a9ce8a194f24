//! Checking names and suggesting corrections.
//!
//! Names end up in file names, spreadsheets and terminals, so they must be harmless in all three.

/// Whether a terminal would treat the character as a command, or reorder text around it.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Replaces each control character with a space, so that `text` is one line and is safe to print.
pub fn printable(text: &str) -> String {
    text.replace(is_control, " ")
}

/// Checks a name that will appear in tables and on the screen.
pub fn check_name(name: &str) -> Result<(), String> {
    let reason = if name.trim().is_empty() {
        "is empty"
    } else if name.contains(is_control) {
        "contains a control character"
    } else if name.trim_start().starts_with(['=', '+', '-', '@']) {
        "begins with `=`, `+`, `-` or `@`, so a spreadsheet would run it as a formula"
    } else if name.trim() != name {
        "begins or ends with a space"
    } else if name.starts_with(['/', '\\']) || name.split(['/', '\\']).any(|part| part == "..") {
        "would leave the result folder as a path"
    } else {
        return Ok(());
    };
    Err(format!("the name {name:?} {reason}; choose another"))
}

/// Checks a name that will also be the name of a file or folder.
pub fn check_file_name(name: &str) -> Result<(), String> {
    check_name(name)?;
    if name.contains(['/', '\\']) {
        return Err(format!(
            "the name {name:?} contains a slash, but is used as a file name; choose another"
        ));
    }
    if name.len() > 200 {
        return Err(format!("the name \"{name:.20}...\" is longer than the limit of 200 bytes"));
    }
    Ok(())
}

/// The choice that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, choices: &[&'a str]) -> Option<&'a str> {
    let word: String = word.to_lowercase().replace(['-', ' '], "_").chars().take(200).collect();
    let similarity = |choice: &str| {
        let choice = choice.to_lowercase().replace(['-', ' '], "_");
        let substring_bonus = if word.len() >= 3 && choice.contains(&word) { 0.4 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&word, &choice) + substring_bonus
    };

    // `max_by` returns the last of equal scores, so reversing makes the first choice win a tie.
    let scored = choices.iter().rev().map(|&choice| (similarity(choice), choice));
    scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, choice)| choice)
}

/// An error message such as "unknown key `sed`; did you mean `seed`?", where "key" is the `noun`.
pub fn unknown(noun: &str, word: &str, choices: &[&str]) -> String {
    let advice = match nearest(word, choices) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None if choices.is_empty() => "there is nothing to set here".into(),
        None if choices.len() > 20 => format!("the choices include {}, ...", choices[..5].join(", ")),
        None => format!("the choices are {}", choices.join(", ")),
    };
    format!("unknown {noun} `{:.80}`; {advice}", printable(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harmful_names_are_refused_and_merely_odd_ones_are_not() {
        for name in ["", "=1+1", " @x", "-2", "+a", "../up", "/etc", "a\\..\\b", "..", "a\x1b[2J", "a\nb"] {
            assert!(check_name(name).is_err(), "{name:?}");
        }

        for name in ["ea", "迷路 (big)", "<b>&\"x\"", "a|b", "1..2", "a/b"] {
            assert_eq!(check_name(name), Ok(()));
        }
        assert!(check_file_name("a/b").is_err());
    }

    #[test]
    fn a_misspelling_gets_a_suggestion_and_an_unrelated_word_does_not() {
        let choices = ["population", "elitism_ratio", "mutation_rate"];
        assert_eq!(nearest("popluation", &choices), Some("population"));
        assert_eq!(nearest("Elitism", &choices), Some("elitism_ratio"));
        assert_eq!(nearest("colour", &choices), None);
    }
}
