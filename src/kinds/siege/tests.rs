//! Tests of whole games, played and validated as the runner does it.

use serde_json::json;

use super::*;
use crate::algorithms::geometry::Point;
use crate::algorithms::grid::generate::Recipe;
use crate::algorithms::grid::{Cell, Map};
use crate::algorithms::navmesh::tests::BRIDGE;
use crate::algorithms::random;
use crate::input::typed;
use crate::model::scene::{Ink, Shape};

fn prepared(map: &MapFile, cases: usize) -> (Siege, Vec<Layout>) {
    let siege = Siege::open(map, Rules::default()).unwrap();
    let rows = Siege::draw_cases(map, &siege.rules, cases, random::seeded(1)).unwrap();
    let layouts = rows.chunks(Siege::INFO.case_columns.len()).map(|row| siege.case(row).unwrap()).collect();
    (siege, layouts)
}

fn bridge(cases: usize) -> (Siege, Vec<Layout>) {
    prepared(&MapFile::new("obj", BRIDGE.into()), cases)
}

fn is_on_free_cell(map: &Map, at: Point) -> bool {
    let touched = [-1e-6, 1e-6].map(|dx| [-1e-6, 1e-6].map(|dy| at + Point::new(dx, dy)));
    touched
        .as_flattened()
        .iter()
        .any(|p| p.x.min(p.y) > -0.5 && map.is_free(Cell::new(p.x.round() as u16, p.y.round() as u16)))
}

#[test]
fn no_agent_passes_through_a_wall_or_gets_stuck_in_1000_games() {
    let grid = |style| {
        let recipe: Recipe = typed(&json!({"style": style, "size": 40})).unwrap();
        prepared(&MapFile::new("map", recipe.generate().unwrap().to_string()), 200)
    };

    let mut games = 0;
    let fsm = Some(Tactics::default());
    for (siege, layouts) in ["rooms", "caves", "random", "maze"].map(grid).into_iter().chain([bridge(200)]) {
        for layout in &layouts {
            let result = siege.solve(&fsm, &(), layout, Call::new(games), &mut ()).unwrap();
            assert!(
                result.attackers.iter().all(|attacker| attacker.status != AgentStatus::Active),
                "game {games} did not end"
            );
            if let Some(map) = &siege.floor.cells {
                let mut steps = result.attackers.iter().flat_map(|attacker| attacker.track.array_windows());
                assert!(
                    steps
                        .all(|&[from, to]| is_on_free_cell(map, to)
                            && is_on_free_cell(map, from.lerp(to, 0.5)))
                );
            }
            assert_eq!(siege.judge(&fsm, layout, result).unwrap().status, Status::Ok, "game {games}");
            games += 1;
        }
    }
    assert_eq!(games, 1000);
}

#[test]
fn a_runner_never_attacks_and_the_state_machine_does() {
    let (siege, layouts) = bridge(20);
    let damage = |tactics| -> usize {
        layouts
            .iter()
            .map(|layout| siege.solve(&tactics, &(), layout, Call::new(1), &mut ()).unwrap().damage_dealt)
            .sum()
    };
    assert!(damage(None) == 0 && damage(Some(Tactics::default())) > 0);
}

#[test]
fn the_judge_catches_a_track_through_a_wall_a_jump_and_a_false_arrival() {
    let (siege, layouts) = bridge(1);
    let judged = |tamper: fn(&mut Attacker)| {
        let mut result = siege.solve(&None, &(), &layouts[0], Call::new(0), &mut ()).unwrap();
        result.attackers[0].track.truncate(1);
        tamper(&mut result.attackers[0]);
        siege.judge(&None, &layouts[0], result).map(|outcome| outcome.status).map_err(|why| why.to_string())
    };

    let march_east = |attacker: &mut Attacker| {
        attacker.track =
            (0..200).map(|step| attacker.track[0] + Point::new(0.4, 0.0) * f64::from(step)).collect();
    };
    assert_eq!(judged(march_east), Ok(Status::Collides));
    assert_eq!(
        judged(|attacker| attacker.track.push(Point::default())),
        Err("agent 0 moved farther in one tick than its speed allows".into())
    );
    assert_eq!(
        judged(|attacker| attacker.status = AgentStatus::Reached),
        Err("agent 0 did not reach the base".into())
    );
}

#[test]
fn a_replay_is_the_saved_game_with_agents_coloured_by_state() {
    let (siege, layouts) = bridge(1);
    let fsm = Some(Tactics::default());
    let outcome = siege
        .judge(&fsm, &layouts[0], siege.solve(&fsm, &(), &layouts[0], Call::new(5), &mut ()).unwrap())
        .unwrap();
    let replay = siege.replay(&fsm, &layouts[0], Call::new(5)).unwrap();
    assert_eq!(
        (&replay.detail, replay.frames.len() as f64),
        (&outcome.detail, outcome.reading(&TICKS).unwrap())
    );
    assert_eq!(replay.curves[0].values.last(), Some(&outcome.reading(&DAMAGE_DEALT).unwrap()));
    for wanted in [Ink::Blue, Ink::Red] {
        let mut shapes = replay.frames.iter().flat_map(|frame| &frame.shapes);
        assert!(shapes.any(|shape| matches!(shape, Shape::Marker { ink, .. } if *ink == wanted)));
    }

    let saved = tracks::read(&outcome.detail);
    let reached = saved.iter().filter(|(_, status)| *status == AgentStatus::Reached).count();
    assert_eq!((saved.len(), reached as f64), (9, outcome.reading(&BASE_REACHED).unwrap()));
}

#[test]
fn ranges_that_contradict_each_other_are_refused() {
    let fault = |written| check_ranges(&typed(&written).unwrap()).unwrap_err().to_string();
    assert!(
        fault(json!({"min_range": 13})).starts_with("min_range: 13 is more than `max_range`, which is 12")
    );
    assert!(fault(json!({"give_up_range": 10})).starts_with("detect_range: 16 is more than `give_up_range`"));
}
