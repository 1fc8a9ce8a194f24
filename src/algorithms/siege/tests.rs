//! Tests of each agent behaviour, in a game where nothing else moves.

use rand::RngExt;

use super::battle::Projectile;
use super::*;
use crate::algorithms::geometry::Point;
use crate::algorithms::navmesh::tests::{bridge, mesh_of, spot};
use crate::algorithms::navmesh::{Mesh, Position, Spot};
use crate::algorithms::random;

const AGENT: AgentId = AgentId(7);
const CANNON: Cannon = Cannon { speed: 1.5, gravity: 0.1 };

/// One agent, with the default tactics: detect at 16, shoot from 4 to 12, give up at 24.
struct TestGame<'a> {
    mesh: &'a Mesh,
    agent: Spot,
    base: Spot,
    defender: Option<Spot>,
    cannon: Cannon,
    shots: Vec<Shot>,
}

impl TestGame<'_> {
    fn spot_of(&self, target: Target) -> Option<Spot> {
        if target == Target::Base { Some(self.base) } else { self.defender }
    }

    fn put_defender(&mut self, x: f64, y: f64) {
        self.defender = Some(spot(self.mesh, x, y, 0.0));
    }

    fn range(&self) -> f64 {
        self.agent.at().distance(self.defender.unwrap().at())
    }
}

impl Game for TestGame<'_> {
    fn position(&self, agent: AgentId) -> Position {
        assert_eq!(agent, AGENT);
        self.mesh.position(self.agent)
    }

    fn target(&self, target: Target) -> Option<Position> {
        self.spot_of(target).map(|spot| self.mesh.position(spot))
    }

    fn sees(&self, _: AgentId, target: Target) -> bool {
        self.mesh.sees(self.agent, self.spot_of(target).unwrap())
    }

    fn cannon(&self, _: AgentId) -> Cannon {
        self.cannon
    }

    fn walk(&mut self, _: AgentId, to: Position) {
        self.agent = self.mesh.step(self.agent, to, 0.5).expect("no wall is in the way");
    }

    fn shoot(&mut self, _: AgentId, shot: Shot) {
        self.shots.push(shot);
    }
}

/// A hall and, behind a wall with a door at x = 20, a passage.
fn hall() -> Mesh {
    let open = ".".repeat(40);
    let wall = "@".repeat(20) + "." + &"@".repeat(19);
    mesh_of(&[&open, &open, &open, &open, &open, &wall, &open])
}

/// Starts a game with the agent at (x, y) and the base at the west end of the passage.
fn start(mesh: &Mesh, x: f64, y: f64) -> (Engine<'_, TestGame<'_>>, TestGame<'_>) {
    let mut engine = Engine::new(mesh, Machine::siege());
    engine.register(AGENT, Tactics::default());
    let agent = spot(mesh, x, y, 0.0);
    let base = spot(mesh, 0.0, 6.0, 0.0);
    (engine, TestGame { mesh, agent, base, defender: None, cannon: CANNON, shots: Vec::new() })
}

fn run<'a>(engine: &mut Engine<TestGame<'a>>, game: &mut TestGame<'a>, ticks: usize) -> &'static str {
    for _ in 0..ticks {
        engine.update(game);
    }
    engine.state(AGENT).unwrap_or("unregistered")
}

#[test]
fn an_agent_reaches_the_base_straight_if_it_is_in_sight_and_else_by_the_mesh() {
    let mesh = hall();
    // The first route is 10 long. The second is 19.7 to the door, 1 through it and 19.5 back. A tick moves
    // 0.5.
    for ((x, y), ticks) in [((10.0, 6.0), 20), ((0.0, 2.0), 40 + 2 + 40)] {
        let (mut engine, mut game) = start(&mesh, x, y);
        run(&mut engine, &mut game, ticks - 1);
        assert_ne!(game.agent.at(), game.base.at());
        assert_eq!((run(&mut engine, &mut game, 1), game.agent.at()), ("advance", game.base.at()));
    }
}

#[test]
fn an_agent_chooses_the_defender_only_when_it_is_near_and_in_sight() {
    let mesh = hall();
    for ((x, y), state) in [((16.0, 2.0), "attack"), ((16.1, 2.0), "advance"), ((2.0, 6.0), "advance")] {
        let (mut engine, mut game) = start(&mesh, 0.0, 2.0);
        game.put_defender(x, y);
        assert_eq!(run(&mut engine, &mut game, 1), state, "defender at ({x}, {y})");
    }
}

#[test]
fn an_agent_goes_on_to_the_base_when_the_defender_is_far_off_or_gone() {
    let mesh = hall();
    for (then, state) in [(Some(24.0), "attack"), (Some(24.1), "advance"), (None, "advance")] {
        let (mut engine, mut game) = start(&mesh, 0.0, 2.0);
        game.put_defender(8.0, 2.0);
        assert_eq!(run(&mut engine, &mut game, 1), "attack");
        game.defender = then.map(|x| spot(&mesh, x, 2.0, 0.0));
        assert_eq!(run(&mut engine, &mut game, 1), state);
    }
}

#[test]
fn an_agent_in_range_stands_and_shoots_at_the_defender() {
    let mesh = hall();
    let (mut engine, mut game) = start(&mesh, 0.0, 2.0);
    game.put_defender(9.0, 4.0);
    run(&mut engine, &mut game, 5);
    assert_eq!((game.agent.at(), game.shots.len()), (Point::new(0.0, 2.0), 5));
    assert!(landing(&mesh, game.shots[0], game.agent).distance(Point::new(9.0, 4.0)) < 1e-6);
}

#[test]
fn an_agent_follows_a_defender_that_is_too_far_or_behind_a_wall() {
    let mesh = hall();
    let (mut engine, mut game) = start(&mesh, 0.0, 2.0);
    game.put_defender(15.25, 2.0);
    run(&mut engine, &mut game, 7);
    assert_eq!((game.range(), game.shots.len()), (11.75, 0));

    game.put_defender(12.0, 6.0);
    assert_eq!(run(&mut engine, &mut game, 60), "attack");
    assert!(game.agent.at().y >= 5.5 && !game.shots.is_empty(), "it went through the door, and shot");
}

#[test]
fn an_agent_closes_in_when_its_cannon_falls_short() {
    let mesh = hall();
    let (mut engine, mut game) = start(&mesh, 0.0, 2.0);
    game.cannon = Cannon { speed: 0.8, gravity: 0.1 };
    game.put_defender(10.0, 2.0);
    run(&mut engine, &mut game, 10);
    assert_eq!((game.range(), game.shots.len()), (6.0, 2), "the cannon reaches 6.4");
}

#[test]
fn an_agent_backs_off_from_a_defender_that_is_too_near_and_sidesteps_a_wall() {
    let mesh = hall();
    let (mut engine, mut game) = start(&mesh, 10.0, 2.0);
    game.put_defender(11.25, 2.0);
    run(&mut engine, &mut game, 6);
    assert!((game.range() - 4.25).abs() < 1e-9 && game.shots.is_empty());

    let (mut engine, mut game) = start(&mesh, 10.0, 0.0);
    game.put_defender(10.0, 1.0);
    run(&mut engine, &mut game, 20);
    assert!(game.range() >= 4.0 && !game.shots.is_empty());
}

#[test]
fn a_new_state_is_added_with_no_change_to_the_others() {
    let mesh = hall();
    let flee = State::new("flee", |agent: &mut Agent<TestGame>| agent.back_off(Target::Defender));
    let machine = Machine::siege().with(State::ATTACK, flee, |agent| agent.game.shots.len() == 3);
    let mut engine = Engine::new(&mesh, machine);
    let mut game = start(&mesh, 20.0, 2.0).1;
    engine.register(AGENT, Tactics::default());
    game.put_defender(15.0, 2.0);
    assert_eq!((run(&mut engine, &mut game, 13), game.shots.len(), game.range()), ("flee", 3, 10.0));
}

#[test]
fn an_unregistered_agent_is_left_alone() {
    let mesh = hall();
    let (mut engine, mut game) = start(&mesh, 10.0, 6.0);
    engine.unregister(AGENT);
    assert_eq!((run(&mut engine, &mut game, 3), game.agent.at().x), ("unregistered", 10.0));
}

fn landing(mesh: &Mesh, shot: Shot, from: Spot) -> Point {
    let mut projectile = Projectile::new(shot, from);
    (0..1000).find_map(|_| projectile.fly(mesh)).expect("it comes down").at()
}

#[test]
fn a_shot_lands_where_it_was_aimed_on_the_level_uphill_and_downhill() {
    let mesh = bridge();
    let rng = &mut random::seeded(3);
    for _ in 0..500 {
        // The ramp rises from x = 14 to x = 22.
        let [from, to] =
            [(); 2].map(|()| spot(&mesh, rng.random_range(6.0..22.0), rng.random_range(17.5..22.5), 9.0));
        let shot = CANNON.aim(mesh.position(from), mesh.position(to)).unwrap();
        assert!((Point::new(shot.velocity.length(), shot.climb).length() - CANNON.speed).abs() < 1e-9);
        assert!(landing(&mesh, shot, from).distance(to.at()) < 1e-6, "{from:?} to {to:?}");
    }
}

#[test]
fn a_wall_stops_a_shot_and_a_target_out_of_range_cannot_be_aimed_at() {
    let mesh = hall();
    let from = spot(&mesh, 5.0, 0.0, 0.0);
    let aim = |x, y| CANNON.aim(mesh.position(from), Point::new(x, y).into());
    assert!(landing(&mesh, aim(5.0, 6.0).unwrap(), from).distance(Point::new(5.0, 4.5)) < 1e-6);
    assert!(aim(27.4, 0.0).is_some() && aim(27.6, 0.0).is_none() && aim(5.0, 0.0).is_none());
}
