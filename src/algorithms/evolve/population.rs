//! A population ranked by cost, with lazy evaluation.
//!
//! Selection rarely picks the worst ranks, so their exact costs are rarely needed. An individual may
//! therefore hold only a lower bound on its cost. The exact cost is computed when that individual's rank, or
//! a worse rank, is needed.

use super::problem::Problem;

#[derive(Clone, Default)]
pub struct Individual<G> {
    pub genome: G,
    pub cost: f64,
    /// False while `cost` is only a lower bound.
    pub(super) is_exact: bool,
    /// The index before the last sort. It breaks ties in cost, so that survivors rank before new offspring.
    tie_break: u32,
}

pub struct Population<G> {
    ranked: Vec<Individual<G>>,
    /// The number of leading ranks that are final: exact costs for the other individuals would not change
    /// them. The first rank is always final between generations.
    resolved: usize,
}

impl<G> Population<G> {
    /// Evaluates and ranks the initial population.
    pub fn new<P: Problem<Genome = G>>(problem: &mut P, initial_genomes: Vec<G>) -> Self {
        let evaluate =
            |mut genome| Individual { cost: problem.cost(&mut genome), genome, is_exact: true, tie_break: 0 };
        let mut population =
            Self { ranked: initial_genomes.into_iter().map(evaluate).collect(), resolved: 0 };
        population.rank();
        population
    }

    /// The individuals, best first. Only the resolved ranks are certain.
    pub fn ranked(&self) -> &[Individual<G>] {
        &self.ranked
    }

    /// Makes the first `ranks` ranks final, by computing exact costs if necessary.
    #[inline]
    pub fn resolve_ranks<P: Problem<Genome = G>>(&mut self, ranks: usize, problem: &mut P) {
        if ranks > self.resolved {
            let unresolved = &mut self.ranked[self.resolved..];
            for individual in unresolved.iter_mut().filter(|individual| !individual.is_exact) {
                individual.cost = problem.cost(&mut individual.genome);
                individual.is_exact = true;
            }
            sort(unresolved);
            self.resolved = self.ranked.len();
        }
    }

    /// Swaps `children` with the same number of worst individuals, and ranks the population again.
    pub fn replace_worst<P: Problem<Genome = G>>(&mut self, children: &mut [Individual<G>], problem: &mut P) {
        let survivors = self.ranked.len() - children.len();
        self.resolve_ranks(survivors, problem);
        self.ranked[survivors..].swap_with_slice(children);
        self.rank();
        self.resolve_ranks(1, problem);
    }

    fn rank(&mut self) {
        for (individual, index) in self.ranked.iter_mut().zip(0..) {
            individual.tie_break = index;
        }
        sort(&mut self.ranked);
        self.resolved = self.ranked.iter().take_while(|individual| individual.is_exact).count();
    }
}

fn sort<G>(individuals: &mut [Individual<G>]) {
    let key = |individual: &Individual<G>| (individual.cost, individual.tie_break);
    if individuals.len() > 64 {
        individuals.sort_by(|a, b| a.cost.total_cmp(&b.cost).then(a.tie_break.cmp(&b.tie_break)));
        return;
    }

    // Most children tie with the best individual and hardly move, which suits an insertion sort.
    for next in 1..individuals.len() {
        let own = key(&individuals[next]);
        let index =
            individuals[..next].iter().rposition(|other| key(other) <= own).map_or(0, |ahead| ahead + 1);
        if index < next {
            individuals[index..=next].rotate_right(1);
        }
    }
}
