//! Writes a table as LaTeX. Names are escaped, so that none can act as a command.

use super::Table;

pub fn tabular(table: &Table) -> String {
    let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let header = line(table.header.iter().map(|cell| escaped(cell)).collect());
    let columns = "l".repeat(table.text_columns) + &"r".repeat(table.header.len() - table.text_columns);
    let body: String = table
        .marked_up(escaped, |cell| format!(r"{{\bfseries\boldmath {cell}}}"))
        .into_iter()
        .map(line)
        .collect();
    let is_latin = [&header, &body].iter().all(|text| text.chars().all(|c| c <= 'ÿ'));
    let advice = if is_latin {
        ""
    } else {
        "% Some names need LuaLaTeX or XeLaTeX, and a font that has their letters.\n"
    };
    format!(
        "{advice}\\begin{{tabular}}{{{columns}}}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
    )
}

fn escaped(text: &str) -> String {
    let mut latex = String::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => latex.extend(['\\', c]),
            '\\' => latex += r"\textbackslash{}",
            '^' => latex += r"\textasciicircum{}",
            '~' => latex += r"$\sim$",
            '±' => latex += r"$\pm$",
            '<' => latex += r"\textless{}",
            '>' => latex += r"\textgreater{}",
            '|' => latex += r"\textbar{}",
            '…' => latex += r"\ldots{}",
            '-' if chars.peek().is_some_and(char::is_ascii_digit)
                && (latex.is_empty() || latex.ends_with(' ') || latex.ends_with("{[}")) =>
            {
                latex += "$-$"
            }
            // At the start of a row, the `\\` before it would read `[` or `*` as its own argument. Quotes and
            // dashes would combine with their neighbours.
            '[' | '*' | '`' | '"' => latex.extend(['{', c, '}']),
            '-' if chars.peek() == Some(&'-') => latex += "{-}",
            _ => latex.push(c),
        }
    }
    latex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_figures_get_a_minus_sign() {
        assert_eq!(escaped(r"a_b & 50% \input{x}"), r"a\_b \& 50\% \textbackslash{}input\{x\}");
        assert_eq!(escaped("[keep-80] ~ -1.5%"), r"{[}keep-80] $\sim$ $-$1.5\%");
    }
}
