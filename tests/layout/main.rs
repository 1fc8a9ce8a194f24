//! `ls src` is the architecture, and imports point one way.

mod imports;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use imports::{ItemPath, Modules};

/// From the top down. A folder may import only those after it.
const LAYERS: [&str; 14] = [
    "cli",
    "present",
    "tuning",
    "runner",
    "experiment",
    "analysis",
    "results",
    "kinds",
    "programs",
    "maps",
    "stats",
    "model",
    "input",
    "algorithms",
];

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let all =
        entries(folder).into_iter().flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// `results/run.rs` is `results::run`, `results/mod.rs` is `results`, and `lib.rs` is the root.
fn module_path(file: &str) -> ItemPath {
    let names = file.trim_end_matches(".rs").split('/');
    names.filter(|name| !["mod", "lib"].contains(name)).map(String::from).collect()
}

/// Every module of the library, apart from files of tests.
fn library() -> Modules {
    let files = sources(&src()).into_iter().filter_map(|file| {
        let name = file.strip_prefix(src()).unwrap().to_str().unwrap();
        let is_left_out = name == "main.rs" || name.contains("tests");
        (!is_left_out).then(|| (module_path(name), fs::read_to_string(&file).unwrap()))
    });
    Modules::parse(files)
}

fn example(files: &[(&str, &str)]) -> Modules {
    Modules::parse(files.iter().map(|&(file, code)| (module_path(file), code.into())))
}

/// Each import of a folder that is above the importer's own, as `importer -> imported`.
fn upward_imports(modules: &Modules) -> Vec<String> {
    let layer =
        |path: &ItemPath| LAYERS.iter().position(|layer| path.first().is_some_and(|top| top == layer));
    let mut found = Vec::new();
    for (importer, imports) in modules.imports() {
        for imported in imports.iter().filter(|imported| layer(imported) < layer(importer)) {
            found.push(format!("{} -> {}", importer.join("::"), imported.join("::")));
        }
    }
    found
}

#[test]
fn src_holds_the_layers_and_nothing_else() {
    let mut found: Vec<_> = entries(&src()).iter().map(|path| path.file_name().unwrap().to_owned()).collect();
    let mut expected = [&LAYERS[..], &["lib.rs", "main.rs"]].concat();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn no_import_points_up() {
    assert_eq!(upward_imports(&library()), [""; 0]);
}

#[test]
fn no_files_import_each_other() {
    let cycles: Vec<_> = library().cycles().iter().map(|group| group.join(", ")).collect();
    assert!(
        cycles.is_empty(),
        "each line is a group of files that import each other:\n{}",
        cycles.join("\n")
    );
}

#[test]
fn the_architecture_page_lists_every_import() {
    let page = fs::read_to_string(src().with_file_name("docs").join("architecture.md")).unwrap();
    let library = library();
    let imports = library.imports();
    for layer in LAYERS {
        let of_layer = imports.iter().filter(|(path, _)| path.first().is_some_and(|top| top == layer));
        let used: BTreeSet<_> = of_layer.flat_map(|(_, imports)| imports).map(|path| &*path[0]).collect();
        let others: Vec<_> =
            LAYERS.into_iter().filter(|other| *other != layer && used.contains(other)).collect();
        let row = page.lines().find(|line| line.starts_with(&format!("| `{layer}` |"))).unwrap();
        assert_eq!(row.rsplit('|').nth(1).unwrap().trim(), others.join(", "), "of {layer}");
    }
}

#[test]
fn an_import_that_points_up_is_found_however_it_is_written() {
    for code in ["use crate::{model::Metric, cli::Args};", "fn f() { assert!(super::super::cli::is_set()) }"]
    {
        let modules =
            example(&[("lib.rs", ""), ("cli/mod.rs", ""), ("model/mod.rs", ""), ("stats/a.rs", code)]);
        assert_eq!(upward_imports(&modules), ["stats::a -> cli"]);
    }
}

#[test]
fn a_cycle_is_found_through_a_re_export_and_a_re_export_alone_is_not_a_cycle() {
    let cycles = |run: &str| {
        let modules = example(&[
            ("results/mod.rs", "mod details; mod run; pub use run::Run; pub use details::Details;"),
            ("results/details.rs", "use super::Run; pub struct Details;"),
            ("results/run.rs", run),
        ]);
        Vec::from_iter(modules.cycles())
    };
    assert_eq!(cycles("pub struct Run(super::Details);"), [["results::details", "results::run"]]);
    assert!(cycles("pub struct Run;").is_empty());
}
