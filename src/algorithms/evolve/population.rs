//! A population ranked by cost, with shared genomes and lazy evaluation.
//!
//! Once a population has converged, most children equal a parent. So the genomes are kept in a pool, and such
//! a child only refers to its parent's *slot* in the pool.
//!
//! Selection rarely picks the worst ranks. So the members whose cost is above a *cutoff* are neither sorted
//! nor fully evaluated until one of their ranks is needed.

use super::problem::Problem;

/// The cost of a member that is known only to be above the cutoff.
const UNEVALUATED: f64 = f64::INFINITY;

#[derive(Clone, Copy, Default)]
pub struct Member {
    pub cost: f64,
    slot: u32,
    self_cross_is_copy: bool,
}

impl Member {
    fn new<P: Problem>(problem: &P, genome: &[P::Gene], slot: u32, cost: f64) -> Self {
        Self { cost, slot, self_cross_is_copy: problem.self_cross_is_copy(genome) }
    }

    /// Whether the crossover of these two members is sure to be a copy of them.
    pub fn cross_is_copy(self, other: Self) -> bool {
        (self.slot == other.slot) & self.self_cross_is_copy
    }
}

pub struct Population<G> {
    /// The first `ranked` members are in their final order, best first. The others all cost more. Among
    /// members of equal cost, survivors come before children, and children are in order of birth.
    members: Vec<Member>,
    ranked: usize,
    pool: Vec<Vec<G>>,
    free_slots: Vec<u32>,
    /// Working memory for the members above the cutoff.
    above_cutoff: Vec<Member>,
}

impl<G: Eq> Population<G> {
    /// Ranks the initial genomes by their costs.
    pub fn new<P: Problem<Gene = G>>(problem: &P, genomes: Vec<Vec<G>>, costs: &[f64]) -> Self {
        let member = |((genome, &cost), slot): ((&Vec<G>, _), _)| Member::new(problem, genome, slot, cost);
        let mut members: Vec<_> = genomes.iter().zip(costs).zip(0..).map(member).collect();
        sort(&mut members);
        Self {
            ranked: members.len(),
            above_cutoff: members.clone(),
            members,
            pool: genomes,
            free_slots: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn genome(&self, member: Member) -> &[G] {
        &self.pool[member.slot as usize]
    }

    /// The member at `rank`; 0 is the best.
    #[inline]
    pub fn at_rank<P: Problem<Gene = G>>(&mut self, rank: usize, problem: &mut P) -> Member {
        if rank >= self.ranked {
            self.rank_all(problem);
        }
        self.members[rank]
    }

    /// Evaluates and ranks all the members, and returns them, best first.
    pub fn rank_all<P: Problem<Gene = G>>(&mut self, problem: &mut P) -> &[Member] {
        let unranked = &mut self.members[self.ranked..];
        for member in unranked.iter_mut().filter(|member| member.cost == UNEVALUATED) {
            member.cost = problem.cost(&mut self.pool[member.slot as usize]);
        }
        sort(unranked);
        self.ranked = self.members.len();
        &self.members
    }

    /// Every genome with its cost, best first.
    pub fn ranked_genomes<P: Problem<Gene = G>>(&mut self, problem: &mut P) -> Vec<(&[G], f64)> {
        self.rank_all(problem);
        self.members.iter().map(|&member| (self.genome(member), member.cost)).collect()
    }

    /// Makes sure that the pool has a slot for each of the next generation's `children`. If too few are free,
    /// it frees the slots that no member uses, and then grows.
    pub fn reserve(&mut self, children: usize) {
        if self.free_slots.len() >= children {
            return;
        }

        // Members that found the same genome separately now share a slot, so their crossovers are skipped.
        for rank in 1..self.ranked {
            let [previous, member] = [self.members[rank - 1], self.members[rank]];
            if member.slot != previous.slot && self.genome(member) == self.genome(previous) {
                self.members[rank] = previous;
            }
        }

        self.pool.resize_with(self.members.len() + children, Vec::new);
        let mut is_used = vec![false; self.pool.len()];
        for member in &self.members {
            is_used[member.slot as usize] = true;
        }
        self.free_slots.clear();
        self.free_slots.extend((0..self.pool.len() as u32).filter(|&slot| !is_used[slot as usize]));
    }

    /// Evaluates a child's genome as far as `cutoff` requires, and moves it to a reserved slot. `genome` gets
    /// the slot's old memory in exchange.
    pub fn store<P: Problem<Gene = G>>(
        &mut self,
        genome: &mut Vec<G>,
        cutoff: f64,
        problem: &mut P,
    ) -> Member {
        let cost = problem.cost_within(genome, cutoff).unwrap_or(UNEVALUATED);
        let slot = self.free_slots.pop().expect("a slot is reserved for each child");
        let child = Member::new(problem, genome, slot, cost);
        std::mem::swap(genome, &mut self.pool[slot as usize]);
        child
    }

    /// Replaces the worst members with `children`, which were [stored](Self::store) with this `cutoff`.
    pub fn replace_worst<P: Problem<Gene = G>>(&mut self, children: &[Member], cutoff: f64, problem: &mut P) {
        let survivors = self.members.len() - children.len();
        if survivors > self.ranked {
            self.rank_all(problem);
        }
        self.members[survivors..].copy_from_slice(children);

        // This is a stable partition. It writes each member to both sides, because a branch here would often
        // be mispredicted.
        let mut within = 0;
        for index in 0..self.members.len() {
            let member = self.members[index];
            self.members[within] = member;
            self.above_cutoff[index - within] = member;
            within += usize::from(member.cost <= cutoff);
        }
        let (best, rest) = self.members.split_at_mut(within);
        rest.copy_from_slice(&self.above_cutoff[..rest.len()]);
        sort(best);
        self.ranked = within;
    }
}

fn sort(members: &mut [Member]) {
    members.sort_by(|a, b| a.cost.total_cmp(&b.cost));
}
