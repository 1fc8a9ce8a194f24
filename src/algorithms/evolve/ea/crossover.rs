//! The EA's crossovers.
//!
//! The parents may differ in length. The three textbook crossovers cut both parents at the same positions,
//! which lie within the shorter parent, so every child still runs from the start to the goal.

use serde::{Deserialize, Serialize};

use super::segment_cache::SegmentCache;
use crate::algorithms::grid::Cell;
use crate::algorithms::random::{self, Rng, chance};

/// How a child is made from two parents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Crossover {
    /// The published crossover. At each position it takes the waypoint that is in sight, or nearer the goal.
    #[default]
    Guided,
    /// The first parent's waypoints up to a random cut, and then the second parent's.
    OnePoint,
    /// The first parent, with the second parent's waypoints between 2 random cuts.
    TwoPoint,
    /// Each waypoint comes from a random parent.
    Uniform,
}

impl Crossover {
    /// Overwrites `child` with a crossover of two parents, which must not be empty.
    pub(super) fn apply(
        self,
        [first, second]: [&[Cell]; 2],
        child: &mut Vec<Cell>,
        goal: Cell,
        segments: &mut SegmentCache,
        rng: &mut Rng,
    ) {
        child.clear();
        match self {
            Self::Guided => guided(first, second, child, goal, segments),
            _ if first == second || cut_count(first, second) == 0 => child.extend_from_slice(first),
            Self::OnePoint => one_point(first, second, child, rng),
            Self::TwoPoint => two_point(first, second, child, rng),
            Self::Uniform => uniform(first, second, child, rng),
        }
    }

    /// Whether the crossover of `genome` with itself is a copy. The guided crossover ends a child at the
    /// first gene that is the goal.
    pub(super) fn copies(self, genome: &[Cell], goal: Cell) -> bool {
        self != Self::Guided || !genome[1..genome.len() - 1].contains(&goal)
    }
}

/// The number of positions at which both parents can be cut. Cut 1 lies just after the start.
fn cut_count(first: &[Cell], second: &[Cell]) -> usize {
    first.len().min(second.len()) - 1
}

/// Fills the empty `child`.
pub fn one_point(first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, rng: &mut Rng) {
    let cut = 1 + random::index(rng, cut_count(first, second));
    child.extend(first[..cut].iter().chain(&second[cut..]));
}

/// If a parent has no inner gene, there are no 2 different cuts, and the child is a copy of the first parent.
fn two_point(first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, rng: &mut Rng) {
    child.extend_from_slice(first);
    let cuts = cut_count(first, second);
    if cuts >= 2 {
        let one = random::index(rng, cuts);
        let other = (one + 1 + random::index(rng, cuts - 1)) % cuts;
        let between = 1 + one.min(other)..1 + one.max(other);
        child[between.clone()].copy_from_slice(&second[between]);
    }
}

/// The genes after the last cut all come from one random parent, which decides the child's length.
fn uniform(first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, rng: &mut Rng) {
    let mut random_parent = || if chance(rng, 0.5) { first } else { second };
    let last_cut = cut_count(first, second);
    child.push(first[0]);
    child.extend((1..last_cut).map(|position| random_parent()[position]));
    child.extend_from_slice(&random_parent()[last_cut..]);
}

/// Builds the child gene by gene from the start, and takes the better of its parents' genes at each position,
/// until it reaches the goal.
fn guided(first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, goal: Cell, segments: &mut SegmentCache) {
    let mut last = first[0];
    child.push(last);
    for position in 1.. {
        let [a, b] = [first, second].map(|parent| parent.get(position).copied().unwrap_or(goal));
        last = if a == b { a } else { better_gene(last, [a, b], goal, segments) };
        child.push(last);
        if last == goal {
            break;
        }
    }
}

/// Chooses the gene that is in line of sight of `from`. If both or neither are, chooses the one nearer the
/// goal.
fn better_gene(from: Cell, [a, b]: [Cell; 2], goal: Cell, segments: &mut SegmentCache) -> Cell {
    let a_is_nearer = a.squared_distance(goal) <= b.squared_distance(goal);
    let (nearer, farther) = if a_is_nearer { (a, b) } else { (b, a) };
    if !segments.is_clear(from, nearer) && segments.is_clear(from, farther) { farther } else { nearer }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// All the children of `<ab>` and `<ABCD>`, in which each character stands for a gene.
    fn children(crossover: fn(&[Cell], &[Cell], &mut Vec<Cell>, &mut Rng)) -> String {
        let parent = |text: &str| text.bytes().map(|byte| Cell::new(byte.into(), 0)).collect::<Vec<_>>();
        let rng = &mut random::seeded(1);
        let mut children = BTreeSet::new();
        for _ in 0..500 {
            let mut child = Vec::new();
            crossover(&parent("<ab>"), &parent("<ABCD>"), &mut child, rng);
            children.insert(child.iter().map(|cell| char::from(cell.x as u8)).collect::<String>());
        }
        Vec::from_iter(children).join(" ")
    }

    #[test]
    fn each_crossover_makes_exactly_the_children_of_its_definition() {
        assert_eq!(children(one_point), "<ABCD> <aBCD> <abCD>");
        assert_eq!(children(two_point), "<AB> <Ab> <aB>");
        assert_eq!(children(uniform), "<AB> <ABCD> <Ab> <AbCD> <aB> <aBCD> <ab> <abCD>");
    }
}
