//! The engine, which holds the registered agents and updates each of them on every tick.

use std::collections::BTreeMap;

use super::agent::Route;
use super::{Agent, AgentId, Game, Machine, State, Tactics};
use crate::algorithms::navmesh::{Mesh, Navigator};

/// What the engine remembers of an agent between ticks.
struct AgentMemory<G> {
    state: State<G>,
    tactics: Tactics,
    route: Option<Route>,
}

/// Runs the state machines of any number of agents on one mesh. It uses no random numbers.
pub struct Engine<'a, G> {
    mesh: &'a Mesh,
    machine: Machine<G>,
    navigator: Navigator,
    agents: BTreeMap<AgentId, AgentMemory<G>>,
}

impl<'a, G: Game> Engine<'a, G> {
    /// An engine with no agents yet.
    pub fn new(mesh: &'a Mesh, machine: Machine<G>) -> Self {
        Self { mesh, machine, navigator: Navigator::default(), agents: BTreeMap::new() }
    }

    /// Adds an agent in the machine's initial state. Registering an agent again resets it.
    pub fn register(&mut self, agent: AgentId, tactics: Tactics) {
        self.agents.insert(agent, AgentMemory { state: self.machine.initial, tactics, route: None });
    }

    /// Removes an agent. The engine makes no more calls to the game about it.
    pub fn unregister(&mut self, agent: AgentId) {
        self.agents.remove(&agent);
    }

    /// Runs one tick. In order of their identifiers, each agent makes at most one transition and then acts.
    pub fn update(&mut self, game: &mut G) {
        for (&id, memory) in &mut self.agents {
            let mesh = self.mesh;
            let navigator = &mut self.navigator;
            let old_route = memory.route.take();
            let mut agent =
                Agent { id, game, tactics: memory.tactics, mesh, navigator, old_route, route: None };
            if let Some(next) = self.machine.next(memory.state, &agent) {
                memory.state = next;
                agent.old_route = None;
            }
            memory.state.act(&mut agent);
            memory.route = agent.route;
        }
    }

    /// The name of a registered agent's state.
    pub fn state(&self, agent: AgentId) -> Option<&'static str> {
        self.agents.get(&agent).map(|memory| memory.state.name())
    }
}
