//! The EA's crossover. The child is built gene by gene from the start, and takes the better of its parents'
//! genes at each index, until it reaches the goal.

use super::problem::PathProblem;
use crate::algorithms::grid::Cell;

impl PathProblem<'_, '_> {
    pub(super) fn crossover(&mut self, first: &[Cell], second: &[Cell], child: &mut Vec<Cell>) {
        // The genes that both parents begin with are copied, because there is nothing to choose.
        let common_prefix =
            1 + first[1..].iter().zip(&second[1..]).take_while(|&(a, b)| a == b && *a != self.goal).count();
        child.clear();
        child.extend_from_slice(&first[..common_prefix]);
        let mut last = first[common_prefix - 1];
        for index in common_prefix.. {
            let [a, b] = [first, second].map(|parent| parent.get(index).copied().unwrap_or(self.goal));
            last = if a == b { a } else { self.better_gene(last, a, b) };
            child.push(last);
            if last == self.goal {
                break;
            }
        }
    }

    /// Chooses the gene that is in line of sight of `from`. If both or neither are, chooses the one nearer
    /// the goal.
    fn better_gene(&mut self, from: Cell, a: Cell, b: Cell) -> Cell {
        let a_is_nearer = a.squared_distance(self.goal) <= b.squared_distance(self.goal);
        let (nearer, farther) = if a_is_nearer { (a, b) } else { (b, a) };
        if !self.segments.is_clear(from, nearer) && self.segments.is_clear(from, farther) {
            farther
        } else {
            nearer
        }
    }
}
