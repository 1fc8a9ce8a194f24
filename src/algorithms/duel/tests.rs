//! Tests of the guns and the movers.

use super::battle::Orders;
use super::orbit::Orbit;
use super::state_search::StateSearch;
use super::wander::Wander;
use super::*;
use crate::algorithms::geometry::Point;
use crate::algorithms::params::{Real, Whole};
use crate::algorithms::random;

const FIELD: Field = Field { size: Point::new(800.0, 600.0) };

fn setup(enemy_aim: Aim) -> Setup {
    let positions = [Point::new(150.0, 200.0), Point::new(600.0, 450.0)];
    Setup { field: FIELD, enemy_aim, positions, max_ticks: 3000 }
}

/// The damage that `mover` takes from one shot by an enemy that stands 400 away. It starts side-on, at
/// `speed`.
fn damage_from_one_shot(aim: Aim, speed: f64, mover: &mut dyn Mover) -> f64 {
    let mut battle = Battle::new(FIELD, [Point::new(200.0, 150.0), Point::new(600.0, 150.0)]);
    battle.tanks[OWN] = Tank::new(battle.tanks[OWN].position, 90_f64.to_radians());
    battle.tanks[OWN].speed = speed;
    battle.guns[ENEMY].heat = 0.3;
    for time in 0..45 {
        let own = Orders { drive: mover.drive(&battle.observation(OWN)), ..Orders::default() };
        let mut gun = aim.orders(&battle.observation(ENEMY));
        gun.fire = gun.fire.filter(|_| time < 10);
        battle.tick([own, Orders { gun, ..Orders::default() }]);
    }
    assert_ne!(battle.tanks[ENEMY].energy, 100.0, "no shot was fired");
    battle.damage_taken[OWN]
}

struct StraightOn;

impl Mover for StraightOn {
    fn drive(&mut self, observation: &Observation) -> Drive {
        Drive { speed: observation.own.speed, turn: 0.0 }
    }
}

#[test]
fn both_aims_hit_a_standing_tank_and_only_leading_hits_a_passing_one() {
    let damage = |speed| Aim::BOTH.map(|aim| damage_from_one_shot(aim, speed, &mut StraightOn));
    assert_eq!([damage(0.0), damage(8.0)], [[10.0, 10.0], [0.0, 10.0]]);
}

#[test]
fn the_search_dodges_a_shot_however_it_is_aimed_if_it_values_energy() {
    let damage = |params: &state_search::Params| {
        let trials = Aim::BOTH.into_iter().flat_map(|aim| [(aim, 0.0), (aim, 8.0)]);
        trials
            .map(|(aim, speed)| damage_from_one_shot(aim, speed, &mut StateSearch::new(params)))
            .sum::<f64>()
    };

    let mut params = state_search::Params::default();
    assert_eq!(damage(&params), 0.0);
    let weights = &mut params.weights;
    [weights.side_on, weights.distance, weights.centre] = [Real::of(0.0); 3];
    assert_eq!(damage(&params), 0.0, "it has no other reason to change course now");
    params.weights.energy = Real::of(0.0);
    assert_eq!(damage(&params), 30.0);
}

#[test]
fn a_plan_expands_no_more_than_max_states() {
    let depth = Whole::of(100);
    let beam = Whole::of(10_000);
    let max_states = Whole::of(50);
    let params = state_search::Params { depth, beam, max_states, ..Default::default() };
    let mut search = StateSearch::new(&params);
    simulate(&Setup { max_ticks: 1, ..setup(Aim::HeadOn) }, &mut search, &mut |_| {});
    assert_eq!(search.states_expanded(), 50);
}

#[test]
fn the_enemy_drives_the_same_way_against_every_mover() {
    let enemy_track = |mover: &mut dyn Mover| {
        let mut track = Vec::new();
        let short = Setup { max_ticks: 60, ..setup(Aim::Leading) };
        simulate(&short, mover, &mut |battle| track.push(battle.tanks[ENEMY].position));
        track
    };

    let first = enemy_track(&mut StraightOn);
    assert!(crate::algorithms::geometry::length(&first) > 200.0);
    assert_eq!(enemy_track(&mut Orbit::new(&Default::default())), first);
    assert_eq!(enemy_track(&mut StateSearch::new(&Default::default())), first);
}

#[test]
fn the_plain_movers_keep_moving_and_keep_off_the_walls() {
    let rng = &mut random::seeded(2);
    for seed in 0..20 {
        let wander = &mut Wander::new(&Default::default(), seed);
        let orbit = &mut Orbit::new(&Default::default());
        for mover in [wander as &mut dyn Mover, orbit] {
            let mut own = Tank::new(FIELD.random_position(TANK_HALF_SIZE, rng), 1.0);
            let enemy = Tank::new(FIELD.centre(), 0.0);
            let mut damage = 0.0;
            let mut distance = 0.0;
            for time in 0..500 {
                let drive = mover.drive(&Observation {
                    field: FIELD,
                    time,
                    own: &own,
                    enemy: &enemy,
                    new_wave: None,
                });
                damage += own.advance(drive, FIELD);
                distance += own.speed.abs();
            }
            assert!(damage <= 3.0 && distance > 2000.0, "{damage} damage in {distance} pixels");
        }
    }
}
