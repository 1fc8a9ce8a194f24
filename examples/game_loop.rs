//! A game that uses the AI engine as a library: `cargo run --example game_loop`.
//!
//! Three raiders walk towards a base that a tower guards. The engine has two states, and the game adds a
//! third: a raider that is hurt flees until it has recovered.

use exp::geometry::Point;
use exp::navmesh::{Mesh, Position, Spot};
use exp::siege::{Agent, AgentId, Cannon, Engine, Game, Machine, Shot, State, Tactics, Target};

const SPEED: f64 = 0.4;
const FULL_HEALTH: f64 = 10.0;
const TOWER_RANGE: f64 = 14.0;
const RELOAD_TICKS: u32 = 10;

struct Raider {
    spot: Spot,
    health: f64,
    ready_at: u32,
}

struct World<'a> {
    mesh: &'a Mesh,
    tick: u32,
    raiders: Vec<Raider>,
    base: Spot,
    tower: Spot,
    tower_health: u32,
    /// The shots in flight, each with the tick on which it was fired.
    shots: Vec<(Shot, u32)>,
}

impl World<'_> {
    fn spot_of(&self, target: Target) -> Option<Spot> {
        match target {
            Target::Base => Some(self.base),
            Target::Defender => (self.tower_health > 0).then_some(self.tower),
        }
    }

    /// Advances the parts of the game that the engine does not control: shots land, and the tower damages
    /// nearby raiders.
    fn step(&mut self) {
        self.tick += 1;
        let position_now = |&(shot, fired): &(Shot, u32)| shot.after(f64::from(self.tick - fired));
        let landed = self.shots.extract_if(.., |shot| position_now(shot).height <= 0.0);
        let hits = landed.filter(|shot| position_now(shot).at.distance(self.tower.at()) < 2.0).count();
        self.tower_health = self.tower_health.saturating_sub(hits as u32);
        for raider in &mut self.raiders {
            let is_near = raider.spot.at().distance(self.tower.at()) < TOWER_RANGE;
            let is_under_fire = self.tower_health > 0 && is_near && self.mesh.sees(self.tower, raider.spot);
            raider.health = (raider.health + if is_under_fire { -0.2 } else { 0.5 }).clamp(0.0, FULL_HEALTH);
        }
    }
}

impl Game for World<'_> {
    fn position(&self, agent: AgentId) -> Position {
        self.mesh.position(self.raiders[agent.0].spot)
    }

    fn target(&self, target: Target) -> Option<Position> {
        self.spot_of(target).map(|spot| self.mesh.position(spot))
    }

    fn sees(&self, agent: AgentId, target: Target) -> bool {
        self.spot_of(target).is_some_and(|spot| self.mesh.sees(self.raiders[agent.0].spot, spot))
    }

    fn cannon(&self, _: AgentId) -> Cannon {
        Cannon { speed: 1.5, gravity: 0.1 }
    }

    fn walk(&mut self, agent: AgentId, to: Position) {
        let spot = &mut self.raiders[agent.0].spot;
        *spot = self.mesh.step(*spot, to, SPEED).unwrap_or(*spot);
    }

    fn shoot(&mut self, agent: AgentId, shot: Shot) {
        let raider = &mut self.raiders[agent.0];
        if self.tick >= raider.ready_at {
            raider.ready_at = self.tick + RELOAD_TICKS;
            self.shots.push((shot, self.tick));
        }
    }
}

fn health(agent: &Agent<World>) -> f64 {
    agent.game.raiders[agent.id.0].health
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = Mesh::from_obj(include_str!("../maps/bridge.obj"))?.mesh;
    let spot = |x, y| mesh.locate(Point::new(x, y).into()).expect("the point is on the floor");
    let raider = |y| Raider { spot: spot(2.0, y), health: FULL_HEALTH, ready_at: 0 };
    let raiders = [8.0, 20.0, 32.0].map(raider).into();
    let base = spot(57.0, 20.0);
    let tower = spot(52.0, 20.0);
    let mut world = World { mesh: &mesh, tick: 0, raiders, base, tower, tower_health: 15, shots: Vec::new() };

    let flee = State::new("flee", |agent| agent.back_off(Target::Defender));
    let machine = Machine::siege().with(State::ATTACK, flee, |agent| health(agent) < FULL_HEALTH / 2.0).with(
        flee,
        State::ADVANCE,
        |agent| health(agent) >= FULL_HEALTH,
    );
    let mut engine = Engine::new(&mesh, machine);
    let agents: Vec<_> = (0..world.raiders.len()).map(AgentId).collect();
    for &agent in &agents {
        engine.register(agent, Tactics::default());
    }

    while world.tick < 2000 && agents.iter().any(|&agent| engine.state(agent).is_some()) {
        let before: Vec<_> = agents.iter().map(|&agent| engine.state(agent)).collect();
        engine.update(&mut world);
        world.step();
        for (&agent, before) in agents.iter().zip(before) {
            if world.raiders[agent.0].spot.at() == base.at() {
                engine.unregister(agent);
            }
            if engine.state(agent) != before {
                let state = engine.state(agent).unwrap_or("at the base");
                println!(
                    "tick {:3}, tower {:2}: raider {}: {state}",
                    world.tick, world.tower_health, agent.0
                );
            }
        }
    }
    Ok(())
}
