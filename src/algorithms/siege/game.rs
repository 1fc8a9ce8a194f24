//! The interface between the engine and a game.

use super::{Cannon, Shot};
use crate::algorithms::navmesh::Position;

/// The game's identifier for an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(pub usize);

/// Something that an agent can approach or attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The location that the agents try to reach.
    Base,
    /// The unit that guards the base.
    Defender,
}

/// The engine's view of the game. The game owns all positions, and decides the effect of each command.
pub trait Game {
    /// Where an agent stands.
    fn position(&self, agent: AgentId) -> Position;

    /// Where a target is, or `None` while there is none.
    fn target(&self, target: Target) -> Option<Position>;

    /// Whether nothing stands between the agent and the target, so that it could walk straight there.
    fn sees(&self, agent: AgentId, target: Target) -> bool;

    /// The agent's weapon.
    fn cannon(&self, agent: AgentId) -> Cannon;

    /// Moves the agent straight towards `to` for one tick, without overshooting, as
    /// [`Mesh::step`](crate::algorithms::navmesh::Mesh::step) does.
    fn walk(&mut self, agent: AgentId, to: Position);

    /// Fires `shot` if the agent has reloaded. The engine calls this on every tick on which the agent can
    /// aim.
    fn shoot(&mut self, agent: AgentId, shot: Shot);
}
