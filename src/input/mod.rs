//! Reading what users write: text files, names and settings, with errors that say what to fix.

mod files;
mod names;
mod problem;
mod settings;
mod typed;
pub mod yaml;

pub use files::{
    IN_SEARCH_PATH, read_bytes, read_text, resolve, resolve_program_file, shell_word, shorten_path,
};
pub use names::{check_file_name, check_name, nearest, printable, unknown};
pub use problem::{PathSegment, SettingError, WithKey, format_path};
pub use settings::Settings;
pub use typed::{number_in, typed};
