//! A small headless game that uses the engine: waves of agents against a scripted defender.

mod defender;
mod projectile;
mod rules;

pub use defender::{Defender, patrol_route};
pub use projectile::Projectile;
pub use rules::{Layout, Rules};

use super::{AgentId, Cannon, Engine, Game, Machine, Shot, Tactics, Target};
use crate::algorithms::geometry::Point;
use crate::algorithms::navmesh::{Mesh, Position, Spot};
use crate::algorithms::random::{self, Rng};

/// Whether an agent is still in play, has reached the base or has been killed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentStatus {
    Active,
    Reached,
    Lost,
}

/// The game's record of one agent.
pub struct Attacker {
    pub spot: Spot,
    pub status: AgentStatus,
    /// The spawn point, followed by the position after each step.
    pub track: Vec<Point>,
    health: usize,
    /// The first tick on which the agent can shoot again.
    ready_at: usize,
}

/// The state of one game.
pub struct Battle<'a> {
    mesh: &'a Mesh,
    rules: &'a Rules,
    layout: Layout,
    rng: Rng,
    pub tick: usize,
    /// All agents that have spawned, indexed by `AgentId`.
    pub attackers: Vec<Attacker>,
    pub defender: Defender,
    pub projectiles: Vec<Projectile>,
}

/// The result of a finished game.
pub struct BattleResult {
    pub ticks: usize,
    pub damage_dealt: usize,
    pub attackers: Vec<Attacker>,
}

impl<'a> Battle<'a> {
    pub fn new(mesh: &'a Mesh, rules: &'a Rules, layout: Layout, seed: u64) -> Self {
        let defender = Defender::new(mesh, &rules.defender, &layout);
        let rng = random::seeded(seed);
        Self { mesh, rules, layout, rng, tick: 0, attackers: Vec::new(), defender, projectiles: Vec::new() }
    }

    /// Plays to the end, and calls `on_tick` after every tick. Without `tactics`, the agents never attack.
    pub fn play(
        mut self,
        tactics: Option<Tactics>,
        mut on_tick: impl FnMut(&Self, &Engine<Self>),
    ) -> BattleResult {
        let machine = if tactics.is_some() { Machine::siege() } else { Machine::new(super::State::ADVANCE) };
        let mut engine = Engine::new(self.mesh, machine);
        while !self.is_over() {
            for agent in self.spawn() {
                engine.register(agent, tactics.unwrap_or_default());
            }
            engine.update(&mut self);
            self.move_projectiles();
            self.defend();
            for agent in self.update_statuses() {
                engine.unregister(agent);
            }
            self.tick += 1;
            on_tick(&self, &engine);
        }
        BattleResult { ticks: self.tick, damage_dealt: self.damage_dealt(), attackers: self.attackers }
    }

    pub fn damage_dealt(&self) -> usize {
        self.rules.defender.health.get() - self.defender.health
    }

    fn has_waves_left(&self) -> bool {
        self.attackers.len() < self.rules.waves.get() * self.layout.spawns.len()
    }

    pub fn is_over(&self) -> bool {
        let is_decided = self.attackers.iter().all(|attacker| attacker.status != AgentStatus::Active);
        self.tick >= self.rules.max_ticks.get() || (is_decided && !self.has_waves_left())
    }

    /// Spawns the next wave if it is due, and returns the new agents.
    fn spawn(&mut self) -> impl Iterator<Item = AgentId> + use<> {
        let first = self.attackers.len();
        let health = self.rules.agent.health.get();
        if self.has_waves_left() && self.tick.is_multiple_of(self.rules.wave_ticks.get()) {
            let attacker = |spot: Spot| Attacker {
                spot,
                status: AgentStatus::Active,
                track: vec![spot.at()],
                health,
                ready_at: 0,
            };
            self.attackers.extend(self.layout.spawns.map(attacker));
        }
        (first..self.attackers.len()).map(AgentId)
    }

    fn move_projectiles(&mut self) {
        let mesh = self.mesh;
        let rules = &self.rules.agent;
        let defender = &mut self.defender;
        self.projectiles.retain_mut(|projectile| {
            let Some(blast) = projectile.fly(mesh) else { return true };
            if is_visible_within(mesh, blast, defender.spot, rules.blast_radius.get()) {
                defender.health = defender.health.saturating_sub(rules.damage.get());
            }
            false
        });
    }

    /// Runs the defender's turn: one step of its patrol, and a shot at the nearest visible agent in range.
    fn defend(&mut self) {
        let rules = &self.rules.defender;
        let defender = &mut self.defender;
        defender.fired_at = None;
        if defender.health == 0 {
            return;
        }
        defender.patrol(self.mesh, rules.speed.get());
        if self.tick < defender.ready_at {
            return;
        }

        let origin = defender.spot;
        let distance = |attacker: &Attacker| attacker.spot.at().distance(origin.at());
        let active = self.attackers.iter_mut().filter(|attacker| attacker.status == AgentStatus::Active);
        let exposed =
            active.filter(|attacker| is_visible_within(self.mesh, origin, attacker.spot, rules.range.get()));
        if let Some(attacker) = exposed.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            defender.ready_at = self.tick + rules.reload.get();
            defender.fired_at = Some(attacker.spot.at());
            if random::chance(&mut self.rng, rules.accuracy.get()) {
                attacker.health = attacker.health.saturating_sub(rules.damage.get());
            }
        }
    }

    /// Marks the agents that died or reached the base on this tick, and returns them.
    fn update_statuses(&mut self) -> Vec<AgentId> {
        let mut finished = Vec::new();
        for (index, attacker) in
            self.attackers.iter_mut().enumerate().filter(|(_, s)| s.status == AgentStatus::Active)
        {
            if attacker.health == 0 {
                attacker.status = AgentStatus::Lost;
            } else if is_visible_within(
                self.mesh,
                attacker.spot,
                self.layout.base,
                self.rules.base_radius.get(),
            ) {
                attacker.status = AgentStatus::Reached;
            }
            if attacker.status != AgentStatus::Active {
                finished.push(AgentId(index));
            }
        }
        finished
    }

    fn spot_of(&self, target: Target) -> Option<Spot> {
        match target {
            Target::Base => Some(self.layout.base),
            Target::Defender => (self.defender.health > 0).then_some(self.defender.spot),
        }
    }
}

fn is_visible_within(mesh: &Mesh, from: Spot, to: Spot, range: f64) -> bool {
    from.at().distance(to.at()) <= range && mesh.sees(from, to)
}

impl Game for Battle<'_> {
    fn position(&self, agent: AgentId) -> Position {
        self.mesh.position(self.attackers[agent.0].spot)
    }

    fn target(&self, target: Target) -> Option<Position> {
        self.spot_of(target).map(|spot| self.mesh.position(spot))
    }

    fn sees(&self, agent: AgentId, target: Target) -> bool {
        self.spot_of(target).is_some_and(|spot| self.mesh.sees(self.attackers[agent.0].spot, spot))
    }

    fn cannon(&self, _: AgentId) -> Cannon {
        self.rules.agent.cannon()
    }

    fn walk(&mut self, agent: AgentId, to: Position) {
        let attacker = &mut self.attackers[agent.0];
        if let Some(spot) = self.mesh.step(attacker.spot, to, self.rules.agent.speed.get()) {
            attacker.spot = spot;
            attacker.track.push(spot.at());
        }
    }

    fn shoot(&mut self, agent: AgentId, shot: Shot) {
        let attacker = &mut self.attackers[agent.0];
        if self.tick >= attacker.ready_at {
            attacker.ready_at = self.tick + self.rules.agent.reload.get();
            self.projectiles.push(Projectile::new(shot, attacker.spot));
        }
    }
}
