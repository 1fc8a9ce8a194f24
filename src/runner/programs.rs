//! Users' own programs: permission to run them, and the hashes that reveal a change to their files.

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

/// Fails if any variant runs a user's program, unless that is `allowed`.
pub fn check_commands(kind: &dyn Kind, variants: &[Variant], allowed: bool) -> Result<()> {
    if allowed {
        return Ok(());
    }
    for variant in variants {
        if let Some(program) = kind.build(variant)?.program {
            let words = printable(&serde_json::json!(program.words).to_string());
            bail!("`{}` runs the program {words}; if you trust it, add --allow-commands", variant.name);
        }
    }
    Ok(())
}

/// Records in each variant whether its program is self-timed, and the hashes of the program's files.
pub fn record(kind: &dyn Kind, variants: &mut [Variant]) -> Result<()> {
    let mut hashes = HashCache::default();
    for variant in variants {
        let program = kind.build(variant)?.program;
        variant.self_timed = program.as_ref().is_some_and(|program| program.is_self_timed);
        variant.files = program.map(|program| hashes.of_named_files(&program)).unwrap_or_default();
    }
    Ok(())
}

/// The program files that no longer match their recorded hashes. Any such file is an error, unless changes
/// are `allowed`.
pub fn changed_files(kind: &dyn Kind, variants: &[Variant], allowed: bool) -> Result<Vec<String>> {
    let mut hashes = HashCache::default();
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
            "{file} has changed since the run began, so resuming would mix the results of two programs; restore \
             the file, start a new run, or use `exp resume` with --allow-changed-files"
        ),
        _ => Ok(changed.into_iter().collect()),
    }
}

/// A cache of file hashes, so that a file which every variant of a sweep names is read only once.
#[derive(Default)]
struct HashCache(HashMap<PathBuf, Option<String>>);

impl HashCache {
    /// The hash of each file that the command names, as in `planner.py` or `--model=net.bin`. A program that
    /// is looked up in PATH, such as `python3`, is skipped: it belongs to the host and not to the experiment.
    fn of_named_files(&mut self, program: &Program) -> BTreeMap<String, String> {
        let words = program.words.iter().enumerate().filter(|(index, word)| *index > 0 || word.contains('/'));
        let names =
            words.flat_map(|(_, word)| [Some(word.as_str()), word.split_once('=').map(|(_, value)| value)]);
        let hashed =
            |name: &str| Some((name.to_owned(), self.of(&input::resolve(&program.directory, name))?));
        names.flatten().filter_map(hashed).collect()
    }

    /// The SHA-256 of a file. `None` if `path` is not a readable file.
    fn of(&mut self, path: &Path) -> Option<String> {
        let hash = || {
            if !path.is_file() {
                return None;
            }
            let mut reader = BufReader::new(File::open(path).ok()?);
            let mut hash = Sha256::new();
            loop {
                let chunk = reader.fill_buf().ok()?;
                if chunk.is_empty() {
                    break;
                }
                let length = chunk.len();
                hash.update(chunk);
                reader.consume(length);
            }
            Some(hexadecimal(&hash.finalize()))
        };
        self.0.entry(path.into()).or_insert_with(hash).clone()
    }
}
