//! A finite-state machine: states, and a table of transitions between them.
//!
//! A state only acts, and never refers to another state. Adding a state therefore changes none of the others.

use super::Agent;

/// A behaviour that runs on each tick. Its name must be unique within its machine.
pub struct State<G> {
    name: &'static str,
    act: fn(&mut Agent<G>),
}

impl<G> Clone for State<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for State<G> {}

impl<G> State<G> {
    /// Creates a state that calls `act` on each tick.
    pub const fn new(name: &'static str, act: fn(&mut Agent<G>)) -> Self {
        Self { name, act }
    }

    pub(super) fn name(self) -> &'static str {
        self.name
    }

    pub(super) fn act(self, agent: &mut Agent<G>) {
        (self.act)(agent);
    }
}

struct Transition<G> {
    from: &'static str,
    to: State<G>,
    when: fn(&Agent<G>) -> bool,
}

/// A finite-state machine: an initial state and a table of transitions.
pub struct Machine<G> {
    pub(super) initial: State<G>,
    table: Vec<Transition<G>>,
}

impl<G> Machine<G> {
    /// Creates a machine with no transitions, whose agents start in `initial`.
    pub fn new(initial: State<G>) -> Self {
        Self { initial, table: Vec::new() }
    }

    /// Adds a transition from `from` to `to`, taken if `when` returns true. If several transitions apply, the
    /// one that was added last wins.
    pub fn with(mut self, from: State<G>, to: State<G>, when: fn(&Agent<G>) -> bool) -> Self {
        self.table.push(Transition { from: from.name, to, when });
        self
    }

    pub(super) fn next(&self, state: State<G>, agent: &Agent<G>) -> Option<State<G>> {
        self.table.iter().rfind(|row| row.from == state.name && (row.when)(agent)).map(|row| row.to)
    }
}
