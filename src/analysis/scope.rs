//! The cases that a figure is over: those of one map, or of all.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::trial::ALL_MAPS;
use crate::results::Manifest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scope {
    Map(usize),
    AllMaps,
}

impl Scope {
    /// The scope of each map, and then the scope of all maps if there are several.
    pub fn every(manifest: &Manifest) -> Vec<Self> {
        let maps = manifest.maps.len();
        (0..maps).map(Self::Map).chain((maps > 1).then_some(Self::AllMaps)).collect()
    }

    /// All maps, or the only one.
    pub fn widest(manifest: &Manifest) -> Self {
        if manifest.maps.len() > 1 { Self::AllMaps } else { Self::Map(0) }
    }

    pub fn maps(self, manifest: &Manifest) -> Range<usize> {
        match self {
            Self::Map(map) => map..map + 1,
            Self::AllMaps => 0..manifest.maps.len(),
        }
    }

    /// Every case, as its map and its number there.
    pub fn cases(self, manifest: &Manifest) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.maps(manifest).flat_map(|map| (0..manifest.maps[map].cases).map(move |case| (map, case)))
    }

    /// The text in the `map` column of a table.
    pub fn name(self, manifest: &Manifest) -> &str {
        if let Self::Map(map) = self { &manifest.maps[map].name } else { ALL_MAPS }
    }

    /// The name for people to read.
    pub fn title(self, manifest: &Manifest) -> String {
        match self {
            Self::Map(map) => manifest.maps[map].title(),
            Self::AllMaps if manifest.maps.iter().any(|map| map.stand_in) => {
                "all maps (with stand-ins)".into()
            }
            Self::AllMaps => manifest.terms.reword("all maps"),
        }
    }
}
