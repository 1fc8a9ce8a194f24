//! Decides which files make up a user's program.
//!
//! A file that the command names always counts. exp cannot see what a script imports, so it also counts the source
//! files beside and below a named script. The `files` key replaces that guess with the user's own list.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glob::{MatchOptions, Pattern};

use super::Program;
use crate::input;

/// The limits on the files that are guessed or listed for one program.
const MAX_FILES: usize = 1000;
const MAX_MIB: u64 = 256;

/// The most files and folders that one search may look at.
const MAX_SEARCHED: usize = 100_000;

/// The extensions of the code that a script can load while it runs.
const SOURCE_EXTENSIONS: [&str; 24] = [
    "py", "pyx", "so", "sh", "bash", "js", "mjs", "cjs", "ts", "rb", "pl", "pm", "lua", "jl", "r", "m",
    "php", "java", "class", "jar", "go", "hs", "gd", "tcl",
];

/// Programs that only set up the command that follows their own arguments, as in `stdbuf -oL solver`.
const WRAPPERS: [&str; 7] = ["env", "nice", "timeout", "time", "taskset", "numactl", "stdbuf"];

/// Programs that run other code. A version number may follow the name, as in `python3.12`.
const RUNNERS: &str = "sh bash dash zsh xargs make python pypy uv conda pixi \
                       node deno bun ruby perl php lua luajit julia Rscript octave matlab java dotnet mono go cargo \
                       godot docker podman apptainer singularity mpirun mpiexec srun ssh";

/// A folder that contains one of these holds no sources. It is a result folder, a Python or conda environment, or a
/// cache such as Cargo's `target`.
const MARKERS: [&str; 4] = ["variants.csv", "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
const SKIPPED_FOLDERS: [&str; 3] = ["__pycache__", "node_modules", "site-packages"];

/// The names of a program's files, relative to its directory.
#[derive(Default)]
pub struct ProgramFiles {
    pub all: BTreeSet<String>,
    /// Those that the user listed under `files`.
    pub listed: BTreeSet<String>,
}

/// Finds the files of programs. It caches its searches, because the variants of a sweep share their files.
#[derive(Default)]
pub struct FileFinder(HashMap<(PathBuf, usize), Vec<PathBuf>>);

impl FileFinder {
    pub fn files_of(&mut self, program: &Program) -> Result<ProgramFiles> {
        let directory = &program.directory;
        let mut files = ProgramFiles { all: named_files(program), listed: BTreeSet::new() };
        let Some(patterns) = &program.files else {
            for folder in source_folders(program, &files.all) {
                let sources = self.sources_in(directory, &folder).context(
                    "exp cannot tell which source files belong to the program; list them, as in `files: [planner.py, \
                     lib/*.py]`",
                )?;
                files.all.extend(sources);
            }
            files.all.extend(installed_program(program));
            return Ok(files);
        };

        for pattern in patterns.iter().filter(|pattern| !pattern.starts_with('!')) {
            files.listed.extend(self.matching(directory, pattern)?);
        }
        for pattern in patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')) {
            let excluded = Glob::new(pattern)?;
            for names in [&mut files.all, &mut files.listed] {
                names.retain(|name| !excluded.matches(Path::new(name)));
            }
        }
        check_limits(directory, &files.listed).context("`files` matches too much")?;
        files.all.extend(files.listed.iter().cloned());
        Ok(files)
    }

    fn sources_in(&mut self, directory: &Path, folder: &Path) -> Result<BTreeSet<String>> {
        let found = self.search(input::resolve(directory, &folder.to_string_lossy()), usize::MAX)?;
        let sources =
            found.iter().filter(|path| is_source(path)).map(|path| name_of(&folder.join(path))).collect();
        check_limits(directory, &sources)?;
        Ok(sources)
    }

    /// The files that one entry of `files` matches. There is at least one.
    fn matching(&mut self, directory: &Path, written: &str) -> Result<Vec<String>> {
        let path = Path::new(written);
        let is_inside =
            path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(
            is_inside && !written.starts_with("~/"),
            "`files` has `{written}`, which is outside the program's directory; set `directory` to a folder that \
             contains all the files"
        );
        if directory.join(path).is_file() {
            return Ok(vec![name_of(path)]);
        }

        let glob = Glob::new(written)?;
        let is_literal = |part: &Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
        let prefix: PathBuf = path.components().take_while(is_literal).collect();
        let depth = match path.components().count() - prefix.components().count() {
            depth if depth == 0 || written.contains("**") => usize::MAX,
            depth => depth,
        };
        let found = self
            .search(directory.join(&prefix), depth)
            .with_context(|| format!("`files` has `{written}`"))?;
        let paths = found.iter().map(|path| prefix.join(path));
        let names: Vec<_> = paths.filter(|path| glob.matches(path)).map(|path| name_of(&path)).collect();
        ensure!(
            !names.is_empty(),
            "`files` has `{written}`, which matches no file in {}",
            directory.display()
        );
        Ok(names)
    }

    /// The files in `root` and its subfolders, down to `depth` levels, relative to `root`.
    fn search(&mut self, root: PathBuf, depth: usize) -> Result<&[PathBuf]> {
        let key = (root, depth);
        if !self.0.contains_key(&key) {
            self.0.insert(key.clone(), search(&key.0, depth)?);
        }
        Ok(&self.0[&key])
    }
}

/// A pattern that matches a file by its own name, or by the name of a folder that contains it.
struct Glob(Pattern);

impl Glob {
    fn new(written: &str) -> Result<Self> {
        let pattern = Pattern::new(&name_of(Path::new(written)));
        pattern.map(Self).with_context(|| format!("`files` has `{written}`, which is not a valid glob"))
    }

    fn matches(&self, path: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        path.ancestors().any(|path| self.0.matches_with(&name_of(path), options))
    }
}

/// The files that the command names, as in `planner.py`, `--model=net.bin` or Python's `-m package.module`.
fn named_files(program: &Program) -> BTreeSet<String> {
    let words = program.words.iter().enumerate().filter(|(index, word)| *index > 0 || word.contains('/'));
    let names =
        words.flat_map(|(_, word)| [Some(word.as_str()), word.split_once('=').map(|(_, value)| value)]);
    let names = names.flatten().map(|name| name_of(Path::new(name))).chain(python_module(program));
    names.filter(|name| input::resolve(&program.directory, name).is_file()).collect()
}

/// The program that is looked up in PATH, if it is itself the code under test, as `minisat` is. The hash of an
/// interpreter or an installed script says nothing about the code that it runs.
fn installed_program(program: &Program) -> Option<String> {
    let path_of = |word: &str| {
        input::resolve_program_file(&program.directory, &format!("{}{word}", input::IN_SEARCH_PATH))
    };
    let is_wrapper = |word: &String| WRAPPERS.contains(&word.as_str());
    let is_wrapped = program.words.first().is_some_and(is_wrapper);
    let is_command = |word: &&String| !is_wrapped || (!is_wrapper(word) && path_of(word).is_file());
    let word = program.words.iter().find(is_command).filter(|word| !word.contains('/'))?;
    let runs_other_code = RUNNERS
        .split_whitespace()
        .any(|runner| word.trim_end_matches(|c| "0123456789.".contains(c)) == runner);
    let path = path_of(word);
    (!runs_other_code && path.is_file() && !is_script(&path))
        .then(|| format!("{}{word}", input::IN_SEARCH_PATH))
}

/// The file that `-m package.module` runs, if it is in the program's directory.
fn python_module(program: &Program) -> Option<String> {
    let module = program.words.iter().skip_while(|word| *word != "-m").nth(1)?.replace('.', "/");
    let candidates = [format!("{module}.py"), format!("{module}/__main__.py")];
    candidates.into_iter().find(|name| program.directory.join(name).is_file())
}

/// The folders that the program's scripts can import from, relative to its directory.
fn source_folders(program: &Program, named: &BTreeSet<String>) -> BTreeSet<PathBuf> {
    let scripts = named.iter().filter(|name| is_script(&input::resolve(&program.directory, name)));
    let folders = scripts.filter_map(|name| Path::new(name).parent().map(|folder| folder.join("")));
    folders.chain(python_module(program).map(|_| PathBuf::new())).collect()
}

fn is_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| SOURCE_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    is_source(path)
        || (File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!")
}

/// A path as text, without any `./`.
fn name_of(path: &Path) -> String {
    path.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>().to_string_lossy().into()
}

/// Hidden files and folders are skipped, and so are links to folders.
fn search(root: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut searched = 0;
    let mut folders = vec![(PathBuf::new(), 1)];
    while let Some((folder, level)) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            searched += 1;
            ensure!(
                searched <= MAX_SEARCHED,
                "{} holds more than the limit of 100,000 files",
                root.display()
            );
            let name = entry.file_name();
            let Ok(kind) = entry.file_type() else { continue };
            if name.as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if kind.is_file() || (kind.is_symlink() && entry.path().is_file()) {
                files.push(folder.join(name));
            } else if kind.is_dir() && level < depth && !is_skipped(&entry.path()) {
                folders.push((folder.join(name), level + 1));
            }
        }
    }
    Ok(files)
}

fn is_skipped(folder: &Path) -> bool {
    SKIPPED_FOLDERS.iter().any(|name| folder.ends_with(name))
        || MARKERS.iter().any(|marker| folder.join(marker).exists())
}

fn check_limits(directory: &Path, names: &BTreeSet<String>) -> Result<()> {
    ensure!(names.len() <= MAX_FILES, "there are {} files, and the limit is 1,000", names.len());
    let sizes =
        names.iter().flat_map(|name| input::resolve(directory, name).metadata()).map(|file| file.len());
    ensure!(sizes.sum::<u64>() <= MAX_MIB << 20, "the files are larger than the limit of {MAX_MIB} MiB");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TREE: &str = "main.py net.bin notes.txt lib/a.py lib/deep/b.sh lib/table.csv .git/hook.sh env/pyvenv.cfg \
                        env/site.py r/variants.csv r/programs/1/main.py";

    /// All the files of a program in a folder that holds `tree`, and then the listed ones.
    fn files_of(tree: &str, command: &str, listed: Option<&str>) -> Result<[String; 2]> {
        let folder = tempfile::tempdir()?;
        for path in tree.split_whitespace().map(|name| folder.path().join(name)) {
            fs::create_dir_all(path.parent().unwrap())?;
            fs::write(path, "")?;
        }
        let words = |text: &str| text.split_whitespace().map(String::from).collect();
        let program = Program {
            words: words(command),
            directory: folder.path().into(),
            files: listed.map(words),
            is_self_timed: false,
            is_piped: true,
        };
        let ProgramFiles { all, listed } = FileFinder::default().files_of(&program)?;
        Ok([all, listed].map(|names| Vec::from_iter(names).join(" ")))
    }

    #[test]
    fn the_guess_is_the_sources_beside_and_below_a_named_script() {
        for (command, expected) in [
            ("python3 ./main.py --model=net.bin", "lib/a.py lib/deep/b.sh main.py net.bin"),
            ("python3 lib/a.py", "lib/a.py lib/deep/b.sh"),
            ("python3 -m lib.a", "lib/a.py lib/deep/b.sh main.py"),
            ("./net.bin notes.txt", "net.bin notes.txt"),
            ("solver", ""),
        ] {
            assert_eq!(files_of(TREE, command, None).unwrap(), [expected, ""], "{command}");
        }
    }

    #[test]
    fn a_list_replaces_the_guess_but_not_the_named_files() {
        for (listed, expected) in [
            ("", ["main.py notes.txt", ""]),
            ("./lib/*.* !notes.txt", ["lib/a.py lib/table.csv main.py", "lib/a.py lib/table.csv"]),
            ("lib !lib/deep !**/*.csv", ["lib/a.py main.py notes.txt", "lib/a.py"]),
            ("**/*.py", ["lib/a.py main.py notes.txt", "lib/a.py main.py"]),
        ] {
            assert_eq!(
                files_of(TREE, "python3 main.py notes.txt", Some(listed)).unwrap(),
                expected,
                "{listed}"
            );
        }
    }

    #[test]
    fn a_wrong_list_and_too_many_sources_are_refused() {
        let refusal =
            |tree: &str, listed| format!("{:#}", files_of(tree, "python3 main.py", listed).unwrap_err());
        assert!(refusal(TREE, Some("*.rs")).contains("matches no file"));
        assert!(refusal(TREE, Some("a[")).contains("not a valid glob"));
        for outside in ["../*.py", "/a.py", "~/a.py"] {
            assert!(refusal(TREE, Some(outside)).contains("set `directory`"));
        }

        let crowd: String = (0..MAX_FILES).map(|number| format!("{number}.py ")).collect();
        assert!(refusal(&(crowd + "main.py"), None).contains("the limit is 1,000"));
    }
}
