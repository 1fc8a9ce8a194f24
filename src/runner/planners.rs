//! The planner of each variant. A tuning adds planners while workers are reading the list.

use std::ops::Index;
use std::sync::OnceLock;

use anyhow::{Result, ensure};

use crate::kinds::BuiltPlanner;

pub struct Planners(Vec<OnceLock<Entry>>);

struct Entry {
    planner: BuiltPlanner,
    /// The first variant that needs the same preparation. The two variants share the prepared data.
    prepared_with: usize,
}

impl Planners {
    /// Holds the `initial` planners, with room for `spare` more.
    pub fn new(initial: Vec<BuiltPlanner>, spare: usize) -> Result<Self> {
        let planners = Self((0..initial.len() + spare).map(|_| OnceLock::new()).collect());
        for (variant, planner) in initial.into_iter().enumerate() {
            planners.add(variant, planner)?;
        }
        Ok(planners)
    }

    pub fn add(&self, variant: usize, planner: BuiltPlanner) -> Result<()> {
        let same_preparation = self.iter().position(|other| other.preparation == planner.preparation);
        let entry = Entry { planner, prepared_with: same_preparation.unwrap_or(variant) };
        let was_added = self.0.get(variant).is_some_and(|slot| slot.set(entry).is_ok());
        ensure!(was_added, "the race has too many candidates");
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &BuiltPlanner> {
        self.0.iter().map_while(OnceLock::get).map(|entry| &entry.planner)
    }

    /// The maximum number of planners.
    pub fn capacity(&self) -> usize {
        self.0.len()
    }

    pub fn prepared_with(&self, variant: usize) -> usize {
        self.entry(variant).prepared_with
    }

    fn entry(&self, variant: usize) -> &Entry {
        self.0[variant].get().expect("a planner is added before its first trial")
    }
}

impl Index<usize> for Planners {
    type Output = BuiltPlanner;

    fn index(&self, variant: usize) -> &BuiltPlanner {
        &self.entry(variant).planner
    }
}
