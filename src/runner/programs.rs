//! Users' own programs: the leave to run them, and the hashes by which a change to one is noticed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use sha2::{Digest, Sha256};

use crate::input::{self, printable};
use crate::kinds::Kind;
use crate::model::hash::hexadecimal;
use crate::model::trial::Variant;
use crate::programs::Program;

/// Refuses to run a user's program without their say-so.
pub fn check_commands(kind: &dyn Kind, variants: &[Variant], allowed: bool) -> Result<()> {
    for variant in variants.iter().filter(|_| !allowed) {
        if let Some(program) = kind.build(variant)?.program {
            let words = printable(&serde_json::json!(program.words).to_string());
            bail!("`{}` runs the program {words}; if you trust it, add --allow-commands", variant.name);
        }
    }
    Ok(())
}

/// Fills in what each variant says of its program.
pub fn record(kind: &dyn Kind, variants: &mut [Variant]) -> Result<()> {
    let mut hashes = Hashes::default();
    for variant in variants {
        let program = kind.build(variant)?.program;
        variant.self_timed = program.as_ref().is_some_and(|program| program.is_self_timed);
        variant.files = program.map(|program| hashes.of_named_files(&program)).unwrap_or_default();
    }
    Ok(())
}

/// The files that are no longer as they were recorded. They are refused unless `allowed`.
pub fn changed_files(kind: &dyn Kind, variants: &[Variant], allowed: bool) -> Result<Vec<String>> {
    let mut hashes = Hashes::default();
    let mut changed = BTreeSet::new();
    for variant in variants.iter().filter(|variant| !variant.files.is_empty()) {
        let Some(program) = kind.build(variant)?.program else { continue };
        for (name, recorded) in &variant.files {
            let path = input::resolve(&program.directory, name);
            if hashes.of(&path).as_ref() != Some(recorded) {
                changed.insert(printable(&path.to_string_lossy()));
            }
        }
    }

    match changed.first() {
        Some(file) if !allowed => bail!(
            "{file} has changed since the run began, so carrying on would mix the results of two programs; put it \
             back, start a new run, or use `exp resume` with --allow-changed-files"
        ),
        _ => Ok(changed.into_iter().collect()),
    }
}

/// So that a file which a whole sweep names is read once.
#[derive(Default)]
struct Hashes(HashMap<PathBuf, Option<String>>);

impl Hashes {
    /// Of each word that is the path of a file, as in `planner.py` or `--model=net.bin`. A program that is looked
    /// up in PATH, such as `python3`, belongs to the host and not to the experiment.
    fn of_named_files(&mut self, program: &Program) -> BTreeMap<String, String> {
        let words = program.words.iter().enumerate().filter(|(place, word)| *place > 0 || word.contains('/'));
        let names =
            words.flat_map(|(_, word)| [Some(word.as_str()), word.split_once('=').map(|(_, value)| value)]);
        let hashed =
            |name: &str| Some((name.to_owned(), self.of(&input::resolve(&program.directory, name))?));
        names.flatten().filter_map(hashed).collect()
    }

    /// `None` for what is no readable file.
    fn of(&mut self, path: &Path) -> Option<String> {
        let hash = || {
            let mut reader = BufReader::new(File::open(Some(path).filter(|path| path.is_file())?).ok()?);
            let mut hash = Sha256::new();
            while let chunk @ [_, ..] = reader.fill_buf().ok()? {
                let length = chunk.len();
                hash.update(chunk);
                reader.consume(length);
            }
            Some(hexadecimal(&hash.finalize()))
        };
        self.0.entry(path.into()).or_insert_with(hash).clone()
    }
}
