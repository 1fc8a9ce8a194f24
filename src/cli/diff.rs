//! `exp diff`: compares two runs, and optionally fails on a regression.

use std::io::{IsTerminal, stdout};

use anyhow::Result;

use super::args::{DiffArgs, Format};
use super::exit::Exit;
use super::open::open_pair;
use super::output::{log, print, warn};
use crate::analysis::diff::{Diff, Gate, Side};
use crate::present::SceneLoader;
use crate::present::dashboard::{Colours, Theme, picture_as_text};

/// The edits to at most this many maps are drawn.
const MAX_PICTURES: usize = 3;

/// The most columns and rows of a picture.
const PICTURE_SIZE: (u16, u16) = (80, 20);

pub fn diff(args: &DiffArgs) -> Result<Exit> {
    let runs = open_pair([&args.a, &args.b])?;
    let diff = Diff::between(runs.each_ref())?;
    warn(&diff.warnings());
    let gate = args.fail_on_regression.map(|percent| Gate { percent, with_time: args.with_time });
    // If the gate cannot be applied, the error is returned only after the diff is printed, because the diff shows why.
    let result = gate.map(|gate| diff.check(gate)).transpose();
    let checked = result.as_ref().ok().and_then(Option::as_ref);
    let regressions = checked.map(|result| diff.regression_lines(result));
    let mut document = diff.to_document(args.format.notation());
    document.notes(checked.map(|result| diff.gate_verdict(result)));
    document.notes(regressions.iter().flatten());

    print(&match args.format {
        Format::Table => pictures_of_edits(&diff) + &document.to_text(),
        Format::Markdown => document.to_markdown(),
        Format::Latex => document.to_latex(),
        Format::Csv => {
            warn(&diff.map_edit_lines());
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

    let Some(result) = result? else { return Ok(if diff.is_same() { Exit::Done } else { Exit::Different }) };
    warn(&diff.gate_warnings(&result));
    Ok(if !diff.unfinished().is_empty() {
        Exit::Unfinished
    } else if result.regressions.is_empty() {
        Exit::Done
    } else {
        Exit::Different
    })
}

/// A picture of the changed cells of each edited map. A map that cannot be drawn is skipped.
fn pictures_of_edits(diff: &Diff) -> String {
    let drawable =
        diff.map_edits.iter().filter(|edit| edit.cells.as_ref().is_some_and(|cells| cells.bounds.is_some()));
    let theme = Theme::new((!stdout().is_terminal()).then_some(Colours::None), false);
    let mut text = String::new();
    for edit in drawable.take(MAX_PICTURES) {
        let scene =
            SceneLoader::open(Side::B.of(diff.runs)).and_then(|mut loader| loader.map_edit(diff, edit));
        if let Ok(scene) = scene {
            let scene = edit.close_up(scene);
            let picture = picture_as_text(&scene, PICTURE_SIZE, theme);
            text += &format!("{}\n{picture}\n", diff.map_edit_title(edit, &scene));
        }
    }
    text
}
