//! Reading files within a size limit, and handling the paths that users write.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::names::printable;

/// Reads a file of at most `limit` KiB.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit * 1024 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= limit * 1024, "{} is larger than the limit of {limit} KiB", path.display());
    Ok(bytes)
}

/// Reads a text file of at most `limit` KiB, in UTF-8 or, with a byte order mark, UTF-16.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, limit)?).0.into_owned())
}

/// Resolves a path that a user wrote. It is relative to `base` unless it is absolute or begins with `~/`.
pub fn resolve(base: &Path, written: &str) -> PathBuf {
    match (written.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => base.join(written),
    }
}

/// Begins the name of a program's file that is looked up in PATH, as in `PATH:minisat`.
pub const IN_SEARCH_PATH: &str = "PATH:";

/// Finds one of a program's files by the name that a result folder records. `directory` is the program's.
pub fn resolve_program_file(directory: &Path, name: &str) -> PathBuf {
    let in_search_path = |program: &str| {
        let is_executable =
            |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0);
        std::env::split_paths(&std::env::var_os("PATH")?)
            .map(|folder| directory.join(folder).join(program))
            .find(is_executable)
    };
    name.strip_prefix(IN_SEARCH_PATH).and_then(in_search_path).unwrap_or_else(|| resolve(directory, name))
}

/// Replaces the absolute path `folder` with `short` wherever it appears in `text` as a whole path or the start of one.
pub fn shorten_path(text: &str, folder: &str, short: &str) -> String {
    let folder = folder.trim_end_matches('/');
    if !folder.starts_with('/') {
        return text.into();
    }

    let is_in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let mut shortened = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(folder) {
        let end = start + folder.len();
        if !text[..start].ends_with(is_in_name) && !text[end..].starts_with(is_in_name) {
            shortened.extend([&text[copied..start], short]);
            copied = end;
        }
    }
    shortened + &text[copied..]
}

/// Quotes a path as one argument of a command that the user may paste into a shell.
pub fn shell_word(path: &Path) -> String {
    let text = printable(&path.to_string_lossy());
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    shlex::try_quote(&text).expect("printable text contains no NUL").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_path_or_its_start_is_shortened() {
        let text = "/app/a.py in /app, not /apple or /usr/app";
        assert_eq!(shorten_path(text, "/app/", "."), "./a.py in ., not /apple or /usr/app");
        assert_eq!(["/", "app"].map(|folder| shorten_path(text, folder, ".")), [text; 2]);
    }
}
