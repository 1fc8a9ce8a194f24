//! `exp diff`: compares two runs, and optionally fails on a regression.

use anyhow::Result;

use super::args::{DiffArgs, Format};
use super::exit::Exit;
use super::open::open_pair;
use super::output::{log, print, warn};
use crate::analysis::diff::{Diff, Gate};

pub fn diff(args: &DiffArgs) -> Result<Exit> {
    let runs = open_pair([&args.a, &args.b])?;
    let diff = Diff::between(runs.each_ref())?;
    warn(&diff.warnings());
    let gate = args.fail_on_regression.map(|percent| Gate { percent, with_time: args.with_time });
    // If the gate cannot be applied, the error is returned only after the diff is printed, because the diff shows why.
    let findings = gate.map(|gate| diff.check(gate)).transpose();
    let regressions = match &findings {
        Ok(Some(findings)) => Some(diff.regression_lines(findings)),
        _ => None,
    };
    let mut document = diff.to_document();
    if let Some(regressions) = &regressions {
        document.note(if regressions.is_empty() { "No regression." } else { "Regression:" });
        for line in regressions {
            document.note(line);
        }
    }
    print(&match args.format {
        Format::Table => document.to_text(),
        Format::Markdown => document.to_markdown(),
        Format::Latex => document.to_latex(),
        Format::Csv => {
            warn(&diff.unpaired_lines());
            warn(diff.self_reported().as_slice());
            for line in regressions.unwrap_or_default() {
                log(format!("regression: {line}"));
            }
            diff.to_csv()?
        }
        Format::Json => {
            let mut json = diff.to_json();
            json["regressions"] = serde_json::json!(regressions);
            format!("{json:#}\n")
        }
    })?;

    let findings = findings?;
    if let Some(findings) = &findings {
        warn(&diff.doubt_lines(findings));
    }
    let passes = findings.map_or(diff.is_same(), |findings| findings.regressions.is_empty());
    Ok(if passes { Exit::Done } else { Exit::Different })
}
