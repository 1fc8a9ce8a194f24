//! Reading files within a size limit, and handling the paths that users write.

use std::fs::File;
use std::io::Read;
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

/// Quotes a path as one argument of a command that the user may paste into a shell.
pub fn shell_word(path: &Path) -> String {
    let text = printable(&path.to_string_lossy());
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    shlex::try_quote(&text).expect("printable text contains no NUL").into_owned()
}
