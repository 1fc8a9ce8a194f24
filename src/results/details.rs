//! Finds each trial's detail, such as its waypoints. The details are too large to hold in memory, so only their
//! byte ranges are kept, and a detail is read when it is needed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, anyhow};

use super::byte_range::ByteRange;
use super::folder::{is_removed, open_regular};

/// A cluster run may have more journals than a process may have open files.
const MAX_OPEN_JOURNALS: usize = 128;

/// `paths.csv`. The file is held open, so that the ranges stay valid if a retry replaces it.
pub struct DetailTable {
    pub file: File,
    /// The byte range of each trial's row, indexed by trial number.
    pub ranges: Vec<ByteRange>,
}

#[derive(Default)]
pub struct Details {
    /// By trial number: the index of the journal that holds the detail, and its range there. Empty until a journal
    /// has been read.
    in_journals: Vec<(u32, ByteRange)>,
    open_journals: Mutex<HashMap<u32, File>>,
    table: OnceLock<Result<Option<DetailTable>, String>>,
}

impl Details {
    /// Records where a journal holds the detail of trial `number`, in a run of `total` trials.
    pub fn set(&mut self, number: usize, total: usize, journal: u32, range: ByteRange) {
        self.in_journals.resize(total, Default::default());
        self.in_journals[number] = (journal, range);
    }

    /// Closes the journals, because on NFS a journal cannot be removed while any process has it open.
    pub fn close_journals(&mut self) {
        self.open_journals = Mutex::default();
    }

    pub fn in_journal(&self, number: usize) -> Option<(u32, ByteRange)> {
        self.in_journals.get(number).copied().filter(|(_, range)| range.is_known())
    }

    /// `None` if no journal holds the detail, or if the run has finished and its journals are gone.
    pub fn read_from_journal(&self, number: usize, journals: &[PathBuf]) -> Result<Option<String>> {
        let Some((journal, range)) = self.in_journal(number) else { return Ok(None) };
        let path = &journals[journal as usize];
        let read = || -> io::Result<String> {
            let mut open = self.open_journals.lock().unwrap_or_else(PoisonError::into_inner);
            if open.len() > MAX_OPEN_JOURNALS {
                open.clear();
            }
            match open.entry(journal) {
                Entry::Occupied(file) => range.read(file.get()),
                Entry::Vacant(slot) => range.read(slot.insert(open_regular(path)?)),
            }
        };
        match read() {
            Err(error) if is_removed(&error) => Ok(None),
            detail => detail.map(Some).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// The index of `paths.csv`, which `index` builds on the first call. `None` if the file is missing.
    pub fn table(&self, index: impl FnOnce() -> Result<Option<DetailTable>>) -> Result<Option<&DetailTable>> {
        let table = self.table.get_or_init(|| index().map_err(|error| format!("{error:#}")));
        table.as_ref().map(Option::as_ref).map_err(|message| anyhow!("{message}"))
    }
}
