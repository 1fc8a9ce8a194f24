//! `exp init`: writes the example experiments and maps, which are embedded in the binary.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::exit::Exit;
use super::output::{log, print};
use crate::input::shell_word;

const EXAMPLES: [(&str, Dir); 2] = [
    ("experiments", include_dir!("$CARGO_MANIFEST_DIR/experiments")),
    ("maps", include_dir!("$CARGO_MANIFEST_DIR/maps")),
];

const PYTHON_EXAMPLE: [(&str, &[u8]); 5] = [
    ("examples/own-planner.yaml", include_bytes!("../../examples/own-planner.yaml")),
    ("examples/exp_planner.py", include_bytes!("../../examples/exp_planner.py")),
    ("examples/ga.yaml", include_bytes!("../../examples/ga.yaml")),
    ("examples/ga.py", include_bytes!("../../examples/ga.py")),
    ("examples/planner.py", include_bytes!("../../examples/planner.py")),
];

pub fn init(root: &Path) -> Result<Exit> {
    let in_folders = EXAMPLES.iter().flat_map(|(folder, examples)| {
        let in_subfolders = examples.dirs().flat_map(Dir::files);
        examples
            .files()
            .chain(in_subfolders)
            .map(move |file| (root.join(folder).join(file.path()), file.contents()))
    });
    for (path, contents) in
        in_folders.chain(PYTHON_EXAMPLE.map(|(name, contents)| (root.join(name), contents)))
    {
        if path.symlink_metadata().is_ok() {
            log(format!("kept {}, which already exists", path.display()));
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(root))
            .and_then(|()| fs::write(&path, contents))
            .with_context(|| format!("cannot write {}", path.display()))?;
        print(&format!("{}\n", shell_word(&path)))?;
    }
    log(format!("Now try: exp run {}", shell_word(&root.join("experiments/baldursgate.yaml"))));
    Ok(Exit::Done)
}
