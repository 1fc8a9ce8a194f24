//! Finds where the programs of an experiment file are.

use std::path::Path;

use anyhow::Result;

use crate::model::locations::Locations;
use crate::programs::FileWatch;
use crate::results::{Folder, Manifest};

/// The locations of the programs that `file` names, and warnings for the user.
///
/// A file that a result folder saved refers to the programs of that run. If such a program has changed since, and
/// the folder has a copy of it, the copy is used. So the file repeats the run, as it does with its maps.
pub fn locate_programs(file: &Path) -> Result<(Locations, Vec<String>)> {
    let base = std::path::absolute(file)?.parent().unwrap_or(Path::new("/")).to_owned();
    let folder = Folder::at(file.parent().map_or(base.clone(), |parent| parent.join(".")));
    let saved = folder.has(Manifest::FILE).then(|| Manifest::read(&folder).ok()).flatten();
    let Some(manifest) = saved.filter(|manifest| manifest.variants.iter().any(|v| v.directory().is_some()))
    else {
        return Ok((Locations { base, ..Locations::default() }, Vec::new()));
    };

    let mut locations = manifest.variants[0].locations.clone();
    let mut warnings = Vec::new();
    for (directory, copy) in manifest.complete_copies(&folder)? {
        let location = locations.resolve(directory);
        let mut files = FileWatch::default();
        for variant in manifest.variants.iter().filter(|variant| variant.directory() == Some(directory)) {
            files.add(&location, &variant.files);
        }
        let Some(name) = files.changed().next() else { continue };
        if location == copy {
            warnings.push(format!("{name} in {} has changed since that run", copy.display()));
        } else {
            warnings.push(format!(
                "{name} has changed since that run, so the copy in {} is used; to run the changed file, use your own \
                 experiment file",
                copy.display()
            ));
            locations.copies.insert(directory.into(), copy);
        }
    }
    Ok((locations, warnings))
}
