use serde_json::json;

use super::*;
use crate::algorithms::random;
use crate::input::typed;
use crate::model::metric::Better;
use crate::model::scene::Shape;
use crate::model::trial::Role;
use crate::stats::{Comparison, Pair, Verdict};

fn duel(aim: Aim) -> Duel {
    Duel { map: DuelMap { aim, ..DuelMap::default() }, rules: Rules::default() }
}

fn cases(duel: &Duel, count: usize) -> Vec<Setup> {
    let rows = Duel::draw_cases(&maps::json::to_map_file(&duel.map), &duel.rules, count, random::seeded(0));
    rows.unwrap().chunks(4).map(|row| duel.case(row).unwrap()).collect()
}

fn trial(duel: &Duel, planner: &Planner, setup: &Setup, seed: u64) -> Outcome {
    duel.judge(planner, setup, duel.solve(planner, &(), setup, Call::new(seed), &mut ()).unwrap()).unwrap()
}

fn planners() -> [Planner; 3] {
    let (search, wander, orbit) = Default::default();
    [Planner::StateSearch(search), Planner::Wander(wander), Planner::Orbit(orbit)]
}

fn assert_the_search_halves_the_damage(aim: Aim) {
    let duel = duel(aim);
    let cases = cases(&duel, 200);
    let [search, simple @ ..] = planners().map(|planner| {
        let damage = |(setup, seed)| trial(&duel, &planner, setup, seed).reading(&DAMAGE_TAKEN).unwrap();
        cases.iter().zip(0..).map(damage).collect::<Vec<_>>()
    });

    for simple in simple {
        let pair = |(&baseline, &contender)| Pair { baseline, contender };
        let pairs: Vec<_> = simple.iter().zip(&search).map(pair).collect();
        let found = Comparison::of(&pairs, Better::Lower);
        assert!(found.diff_pct() >= Some(50.0) && found.verdict() == Verdict::Better, "{found:?}");
    }
}

#[test]
fn the_search_takes_under_half_the_damage_from_head_on_aim() {
    assert_the_search_halves_the_damage(Aim::HeadOn);
}

#[test]
fn the_search_takes_under_half_the_damage_from_leading_aim() {
    assert_the_search_halves_the_damage(Aim::Leading);
}

#[test]
fn a_replay_is_the_saved_duel_tick_by_tick() {
    let duel = duel(Aim::Leading);
    let setup = cases(&duel, 1)[0];
    for planner in planners() {
        let saved = trial(&duel, &planner, &setup, 3);
        let replay = duel.replay(&planner, &setup, Call::new(3)).unwrap();
        assert_eq!(
            (&replay.detail, replay.frames.len() as f64),
            (&saved.detail, saved.reading(&TICKS).unwrap() + 1.0)
        );
        let ending = if saved.reading(&WON).unwrap() == 1.0 { "won" } else { "lost" };
        assert!(replay.frames.last().unwrap().caption.ends_with(ending));
    }
}

#[test]
fn a_scene_shows_the_saved_track_and_its_hits() {
    let duel = duel(Aim::Leading);
    let setup = cases(&duel, 1)[0];
    let planner = Planner::Orbit(Default::default());
    let track = simulate(&planner, &setup, 0, &mut |_| {}).track;
    let scene = duel
        .scene(&setup, &[SavedTrial { role: Role::Baseline, name: "a".into(), detail: track.to_string() }]);
    let hits = scene.shapes.iter().filter(|shape| matches!(shape, Shape::Marker { letter: Some('x'), .. }));
    assert!(!track.hits.is_empty() && hits.count() == track.hits.len());
    assert!(matches!(&scene.shapes[1], Shape::Line { points, .. } if *points == track.positions));
}

#[test]
fn a_duel_that_runs_out_of_ticks_is_not_won() {
    let duel = Duel { rules: Rules { max_ticks: Whole::of(20) }, ..duel(Aim::HeadOn) };
    let outcome = trial(&duel, &Planner::Orbit(Default::default()), &cases(&duel, 1)[0], 0);
    assert_eq!([outcome.reading(&WON), outcome.reading(&TICKS)], [Some(0.0), Some(20.0)]);
}

#[test]
fn duels_on_the_smallest_and_the_largest_field_stay_on_it() {
    for field in [[200, 200], [5000, 200], [5000, 5000]] {
        let map = typed(&json!({"field": field})).unwrap();
        let duel = Duel { map, rules: Rules { max_ticks: Whole::of(300) } };
        for planner in planners() {
            simulate(
                &planner,
                &cases(&duel, 1)[0],
                0,
                &mut |Battle { field, tanks: [own, enemy], .. }| {
                    assert!(field.fits_tank(own.position) && field.fits_tank(enemy.position));
                    assert!(!duel::tanks_overlap(own.position, enemy.position));
                },
            );
        }
    }
}

#[test]
fn starting_positions_must_be_on_the_field_and_apart() {
    let error_message = |row: [f64; 4]| duel(Aim::HeadOn).case(&row).err().unwrap().to_string();
    assert!(error_message([17.0, 50.0, 300.0, 300.0]).starts_with("a tank at (17, 50) is not on the field"));
    assert!(error_message([50.0, 50.0, f64::NAN, 300.0]).contains("not on the field"));
    assert!(error_message([50.0, 50.0, 85.0, 85.0]).starts_with("the tanks overlap"));
}

#[test]
fn a_frozen_field_is_read_back_to_the_same_bytes() {
    let file = maps::json::to_map_file(&duel(Aim::Leading).map);
    assert_eq!(file.text, "{\"field\":[800,600],\"aim\":\"leading\"}\n");
    assert_eq!(maps::json::to_map_file(&Duel::open(&file, Rules::default()).unwrap().map).text, file.text);
}
