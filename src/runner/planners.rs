//! The planner of each variant. A tuning adds to them while workers read.

use std::ops::Index;
use std::sync::OnceLock;

use anyhow::{Result, ensure};

use crate::kinds::BuiltPlanner;

pub struct Planners(Vec<OnceLock<Entry>>);

struct Entry {
    planner: BuiltPlanner,
    /// The first variant that needs the same preparation.
    prepared_with: usize,
}

impl Planners {
    pub fn new(first: Vec<BuiltPlanner>, spare: usize) -> Result<Self> {
        let planners = Self((0..first.len() + spare).map(|_| OnceLock::new()).collect());
        first.into_iter().enumerate().try_for_each(|(variant, planner)| planners.add(variant, planner))?;
        Ok(planners)
    }

    pub fn add(&self, variant: usize, planner: BuiltPlanner) -> Result<()> {
        let alike = self.iter().position(|other| other.preparation == planner.preparation);
        let entry = Entry { planner, prepared_with: alike.unwrap_or(variant) };
        ensure!(
            self.0.get(variant).is_some_and(|slot| slot.set(entry).is_ok()),
            "the race has too many candidates"
        );
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &BuiltPlanner> {
        self.0.iter().map_while(OnceLock::get).map(|entry| &entry.planner)
    }

    /// How many there is room for.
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
