//! Uses the library as a game written for version 0.1.0 would.
//!
//! The struct literals, exhaustive matches and explicit types are deliberate: a change that would break such
//! a game makes this file fail to compile.

use std::f64::consts::SQRT_2;

use exp::evolve::{Evolved, ea, memetic};
use exp::geometry::{Point, length};
use exp::grid::{Cell, Corners, Grid, Map, ParseError, grid_length, line_length};
use exp::navmesh::{self, Inset, Loaded, Mesh, MeshError, Navigator, Position, Search, Smooth, Spot};
use exp::params::{Ratio, Real, Span, Whole};
use exp::search::{self, Heuristic, Searcher};
use exp::siege::{Agent, AgentId, Cannon, Engine, Game, Machine, Shot, State, Tactics, Target};

/// In [`map`], a wall lies between `START` and `GOAL`.
const START: Cell = Cell { x: 0, y: 0 };
const GOAL: Cell = Cell::new(2, 0);

fn map() -> Map {
    "type octile\nheight 2\nwidth 3\nmap\n.@.\n...".parse().unwrap()
}

fn spot(mesh: &Mesh, x: f64, y: f64) -> Spot {
    mesh.locate(Position { at: Point { x, y }, height: 0.0 }).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn a_map_is_read_from_text_or_made_by_a_function() {
    let made = Map::from_fn(3, 2, |cell| cell != Cell::new(1, 0)).unwrap();
    assert_eq!((made.width(), made.height()), (3_u16, 2_u16));
    assert!(made.is_free(START) && !made.is_free(Cell::new(1, 0)));
    assert_eq!(made.to_string(), map().to_string());

    let refused: Result<Map, ParseError> = "no map".parse();
    assert!(refused.is_err());
}

#[test]
fn every_search_goes_round_the_wall_under_either_movement_rule() {
    for corners in [Corners::Solid, Corners::Cut] {
        let shortest = match corners {
            Corners::Solid => 4.0,
            Corners::Cut => 2.0 * SQRT_2,
        };
        let grid = Grid::new(map(), corners);
        assert!(grid.connects(START, GOAL) && !grid.is_clear(START, GOAL));

        let mut searcher = Searcher::new(&grid);
        let all: [search::Found; 7] = [
            searcher.astar(START, GOAL, Heuristic::Octile),
            searcher.weighted_astar(START, GOAL, Heuristic::Euclidean, 1.5),
            searcher.greedy(START, GOAL, Heuristic::default()),
            searcher.dijkstra(START, GOAL),
            searcher.jps(START, GOAL),
            searcher.theta(START, GOAL),
            searcher.lazy_theta(START, GOAL),
        ];
        for search::Found { path, expansions, .. } in all {
            let mut path: Vec<Cell> = path.unwrap();
            search::smooth(searcher.grid(), &mut path);
            assert_near(grid_length(&path), shortest);
            assert!(expansions > 0_u64 && path.iter().all(|&cell| grid.map().is_free(cell)));
        }
    }
}

#[test]
fn the_evolutionary_planners_take_every_parameter() {
    let mut published = ea::Params::default();
    published.population = Whole::new(20).unwrap();
    published.generations = Whole::new(50).unwrap();
    published.genome_length = Span::new(2, 4).unwrap();
    published.random_init_ratio = Ratio::new(0.5).unwrap();
    published.elitism_ratio = Ratio::new(0.1).unwrap();
    published.tournament_ratio = Ratio::new(0.2).unwrap();
    published.crossover_rate = Ratio::new(0.7).unwrap();
    published.mutation_rate = Ratio::new(1.0).unwrap();
    published.collision_penalty = Real::new(100.0).unwrap();
    published.repair_heuristic = Heuristic::Euclidean;
    published.max_evaluations = Whole::new(300);
    published.patience = None;
    let ea::MutationWeights { add, delete, change, shorten, correct, .. } = &mut published.mutation_weights;
    for weight in [add, delete, change, shorten, correct] {
        *weight = Real::new(1.0).unwrap();
    }
    assert_eq!((published.population.get(), published.genome_length.get()), (20_usize, 2_u32..=4));

    let mut tiny = memetic::Params::default();
    tiny.population = Whole::new(2).unwrap();
    tiny.generations = Whole::new(3).unwrap();
    tiny.crossover_rate = Ratio::new(published.crossover_rate.get()).unwrap();
    tiny.patience = Whole::new(1);

    let grid = Grid::new(map(), Corners::Solid);
    let searcher = &mut Searcher::new(&grid);
    let Evolved { path, evaluations, repairs, expansions, .. } =
        ea::plan(searcher, START, GOAL, &published, 7);
    assert_near(line_length(&path.unwrap()), 4.0);
    assert!(evaluations == 300_u64 && repairs <= expansions);
    assert_near(line_length(&memetic::plan(searcher, START, GOAL, &tiny, 7).path.unwrap()), 4.0);
}

#[test]
fn every_search_and_smoothing_crosses_a_mesh() {
    let mesh = Mesh::from_map(&map()).unwrap();
    let start = spot(&mesh, 0.0, 0.0);
    let goal = spot(&mesh, 2.0, 0.0);
    assert!(mesh.connects(start, goal) && !mesh.sees(start, goal));

    for search in [Search::Astar, Search::Dijkstra, Search::Greedy, Search::Theta] {
        for smooth in [Smooth::None, Smooth::Sight, Smooth::Funnel] {
            let navmesh::Found { waypoints, expansions } =
                Navigator::default().route(&mesh, start, goal, search, smooth);
            assert!(expansions > 0_usize);

            let found = length(&navmesh::Found { waypoints, expansions }.path().unwrap());
            match smooth {
                Smooth::Funnel => assert_near(found, 1.0 + SQRT_2),
                _ => assert!(found > 1.0 + SQRT_2),
            }
        }
    }
}

#[test]
fn a_mesh_is_read_from_a_file_and_cut_for_a_body() {
    let Loaded { mesh, skipped } = Mesh::from_obj("v 0 0 0\nv 9 0 0\nv 0 0 -9\nf 1 2 3\n").unwrap();
    assert_eq!((mesh.triangles().len(), skipped), (1, 0_usize));

    let inset = Inset::new(&mesh, 1.0);
    let fitted: Spot = inset.fit(&mesh, spot(&mesh, 0.5, 3.0)).unwrap();
    assert!(inset.mesh().position(fitted).at.x >= 1.0);

    let refused: Result<Loaded, MeshError> = Mesh::from_ply(b"no mesh");
    assert!(refused.is_err());
}

/// A game with one raider and no obstacles. It implements only the methods that `Game` required in version
/// 0.1.0.
struct Raid<'a> {
    mesh: &'a Mesh,
    raider: Spot,
    base: Spot,
    defender: Spot,
    shots: Vec<Shot>,
}

impl Game for Raid<'_> {
    fn position(&self, _: AgentId) -> Position {
        self.mesh.position(self.raider)
    }

    fn target(&self, target: Target) -> Option<Position> {
        Some(self.mesh.position(match target {
            Target::Base => self.base,
            Target::Defender => self.defender,
        }))
    }

    fn sees(&self, _: AgentId, _: Target) -> bool {
        true
    }

    fn cannon(&self, _: AgentId) -> Cannon {
        Cannon { speed: 1.5, gravity: 0.1 }
    }

    fn walk(&mut self, _: AgentId, to: Position) {
        self.raider = self.mesh.step(self.raider, to, 0.5).unwrap();
    }

    fn shoot(&mut self, _: AgentId, shot: Shot) {
        self.shots.push(shot);
    }
}

/// A custom state. The agent walks towards the base, but shoots and backs off when the defender is too near.
fn sneak(agent: &mut Agent<Raid>) {
    let is_too_near = agent.distance_to(Target::Defender) < agent.tactics().min_range.get();
    if is_too_near && agent.sees(Target::Defender) && agent.shoot_at(Target::Defender) {
        agent.back_off(Target::Defender);
    } else {
        agent.approach(Target::Base);
    }
}

#[test]
fn a_game_drives_the_siege_engine_with_a_state_of_its_own() {
    let mesh = Mesh::from_map(&Map::from_fn(30, 12, |_| true).unwrap()).unwrap();
    let [raider, base, defender] = [(1.0, 1.0), (28.0, 1.0), (20.0, 9.0)].map(|(x, y)| spot(&mesh, x, y));
    let mut raid = Raid { mesh: &mesh, raider, base, defender, shots: Vec::new() };

    let has_fired = |agent: &Agent<Raid>| agent.id == AgentId(3) && !agent.game.shots.is_empty();
    let mut engine =
        Engine::new(&mesh, Machine::siege().with(State::ATTACK, State::new("sneak", sneak), has_fired));
    let [detect_range, min_range, max_range, give_up_range] =
        [16.0, 4.0, 12.0, 24.0].map(|range| Real::new(range).unwrap());
    engine.register(AgentId(3), Tactics { detect_range, min_range, max_range, give_up_range });
    for _ in 0..200 {
        engine.update(&mut raid);
    }
    assert_eq!((engine.state(AgentId(3)), raid.raider.at()), (Some("sneak"), base.at()));

    engine.unregister(AgentId(3));
    assert_eq!(engine.state(AgentId(3)), None);

    let mut peaceful = Engine::<Raid>::new(&mesh, Machine::new(State::ADVANCE));
    peaceful.register(AgentId(0), Tactics::default());
    assert_eq!(peaceful.state(AgentId(0)), Some("advance"));
}

#[test]
fn a_shot_comes_down_on_its_target() {
    let target = Point::new(0.0, 0.0).towards(Point::new(30.0, 40.0), 10.0);
    let aimed = Cannon { speed: 1.5, gravity: 0.1 }.aim(Point::default().into(), target.into());
    let Shot { from, velocity, climb, gravity } = aimed.unwrap();

    let landing = Shot { from, velocity, climb, gravity }.after(2.0 * climb / gravity);
    assert_near(landing.at.distance(Point::new(6.0, 8.0)), 0.0);
    assert_near(landing.height, 0.0);
}
