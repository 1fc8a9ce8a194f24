//! Building a map from the symbols in its cells, whichever format they come from.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::terrain::{Symbol, TerrainLookup, TerrainRequired};
use crate::algorithms::grid::{Ground, Legend, MAX_SIDE, Map};

/// The most symbols that are cached. A photograph has millions of colours; the rest are looked up each time.
const MAX_CACHED_SYMBOLS: usize = 1 << 16;

/// The most unknown symbols that an error message lists.
const MAX_LISTED_SYMBOLS: usize = 8;

/// Rejects a map that is empty or too large.
pub fn check_size(width: u64, height: u64) -> Result<()> {
    ensure!(width > 0 && height > 0, "the map has no cells");
    ensure!(
        width.max(height) <= MAX_SIDE.into(),
        "the map has {width} x {height} cells, over the limit of 8,192 on a side; crop it or scale it down"
    );
    Ok(())
}

/// Builds a map from the symbols of its cells, row by row.
pub struct MapBuilder<'a, S, F> {
    lookup: TerrainLookup<'a, S>,
    /// The format's own meaning for a symbol, if it has one.
    default_ground: F,
    legend: Legend,
    /// For each cell so far, its kind of ground in `legend`.
    kinds: Vec<u8>,
    /// A cache of each symbol's kind of ground.
    known: FxHashMap<S, u8>,
    /// The symbols that have no meaning.
    unknown: FxHashMap<S, Occurrences>,
}

struct Occurrences {
    first_index: usize,
    count: usize,
}

impl<'a, S: Symbol, F: Fn(S) -> Option<Ground>> MapBuilder<'a, S, F> {
    pub fn new(lookup: TerrainLookup<'a, S>, default_ground: F) -> Self {
        let (known, unknown) = Default::default();
        Self { lookup, default_ground, legend: Legend::default(), kinds: Vec::new(), known, unknown }
    }

    pub fn extend(&mut self, symbols: impl IntoIterator<Item = S>) -> Result<()> {
        for symbol in symbols {
            let kind = match self.known.get(&symbol) {
                Some(&kind) => kind,
                None => self.look_up(symbol)?,
            };
            self.kinds.push(kind);
        }
        Ok(())
    }

    /// An unknown symbol is recorded and treated as a wall, so that [`build`](Self::build) can list them all.
    fn look_up(&mut self, symbol: S) -> Result<u8> {
        let Some(ground) = self.lookup.ground(symbol, (self.default_ground)(symbol)) else {
            if self.unknown.len() < MAX_CACHED_SYMBOLS {
                let first_index = self.kinds.len();
                self.unknown.entry(symbol).or_insert(Occurrences { first_index, count: 0 }).count += 1;
            }
            return Ok(self.legend.kind_of_ground(Ground::Blocked)?);
        };

        let kind = self.legend.kind_of_ground(ground)?;
        if self.known.len() < MAX_CACHED_SYMBOLS {
            self.known.insert(symbol, kind);
        }
        Ok(kind)
    }

    /// Fails if any symbol has no meaning. `rule` describes the format's default symbols, for that message.
    pub fn build(self, width: usize, rule: &str) -> Result<Map> {
        let height = self.kinds.len().checked_div(width).unwrap_or(0);
        check_size(width as u64, height as u64)?;
        ensure!(
            self.unknown.is_empty(),
            TerrainRequired(format!("{rule}, but {}", self.list_unknown(width)))
        );
        Ok(Map::from_kinds(width as u16, height as u16, self.kinds, self.legend))
    }

    /// Lists the unknown symbols, most frequent first, and says how to give them a meaning.
    fn list_unknown(&self, width: usize) -> String {
        let mut unknown: Vec<_> = self.unknown.iter().collect();
        unknown.sort_by_key(|(_, seen)| (Reverse(seen.count), seen.first_index));
        let more = if unknown.len() > MAX_LISTED_SYMBOLS { " and more" } else { "" };
        unknown.truncate(MAX_LISTED_SYMBOLS);

        let located = |(symbol, seen): &(&S, &Occurrences)| {
            format!("{} at ({}, {})", symbol.key(), seen.first_index % width, seen.first_index / width)
        };
        let listed: Vec<_> = unknown.iter().map(located).collect();
        // The values are left blank, because a guess could turn the level inside out.
        let blanks: Vec<_> = unknown.iter().map(|(symbol, _)| format!("{}: ...", symbol.key())).collect();
        format!(
            "the map also has {}{more}; say whether each {} is `free`, `blocked` or a cost, in `terrain: {{{}}}`",
            listed.join(", "),
            S::NOUN,
            blanks.join(", ")
        )
    }
}
