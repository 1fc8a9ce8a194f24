//! A test for each rule of the duel.

use super::battle::Orders;
use super::gun::{GunOrders, Power};
use super::*;
use crate::algorithms::geometry::Point;

const FIELD: Field = Field { size: Point::new(800.0, 600.0) };

/// A battle in which the mover's tank faces the enemy along the x axis, `gap` away. Both guns are cool.
fn face_off(gap: f64) -> Battle {
    let mut battle = Battle::new(FIELD, [Point::new(100.0, 300.0), Point::new(100.0 + gap, 300.0)]);
    for gun in &mut battle.guns {
        gun.heat = 0.0;
    }
    battle
}

fn driving(speed: f64, degrees: f64) -> [Orders; 2] {
    [Orders { drive: Drive { speed, turn: degrees.to_radians() }, ..Orders::default() }, Orders::default()]
}

fn firing(power: f64) -> [Orders; 2] {
    let gun = GunOrders { fire: Some(Power::clamped(power)), heading: 0.0 };
    [Orders { gun, ..Orders::default() }, Orders::default()]
}

/// The speed of the mover's tank after each tick, when it starts at `from` and asks for `wanted`.
fn speeds<const N: usize>(from: f64, wanted: f64) -> [f64; N] {
    let mut battle = face_off(600.0);
    battle.tanks[OWN].speed = from;
    [(); N].map(|()| {
        battle.tick(driving(wanted, 0.0));
        battle.tanks[OWN].speed
    })
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn a_tank_starts_with_100_energy_and_a_gun_heat_of_3() {
    let battle = Battle::new(FIELD, [Point::new(100.0, 100.0), Point::new(700.0, 500.0)]);
    assert_eq!(
        (battle.tanks.map(|tank| tank.energy), battle.guns.map(|gun| gun.heat)),
        ([100.0; 2], [3.0; 2])
    );
}

#[test]
fn a_tank_accelerates_by_1_up_to_8() {
    assert_eq!(speeds(0.0, 99.0), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 8.0]);
    assert_eq!(speeds(0.0, -99.0), [-1.0, -2.0, -3.0, -4.0, -5.0, -6.0, -7.0, -8.0, -8.0]);
}

#[test]
fn a_tank_brakes_by_2() {
    assert_eq!(speeds(8.0, 0.0), [6.0, 4.0, 2.0, 0.0, 0.0]);
    assert_eq!(speeds(-5.0, 0.0), [-3.0, -1.0, 0.0]);
    assert_eq!(speeds(3.0, -8.0), [1.0, -0.5, -1.5], "half a tick of braking, and half of accelerating");
}

#[test]
fn a_tank_turns_10_degrees_less_three_quarters_of_its_speed() {
    for (speed, asked, turned) in [(0.0, 90.0, 10.0), (8.0, 90.0, 4.0), (-4.0, -90.0, -7.0), (8.0, 3.0, 3.0)]
    {
        let mut battle = face_off(600.0);
        battle.tanks[OWN].speed = speed;
        battle.tick(driving(speed, asked));
        assert_near(battle.tanks[OWN].heading().to_degrees(), turned);
    }
}

#[test]
fn a_gun_turns_20_degrees_the_shorter_way() {
    for (asked, turned) in [(90.0, 20.0), (270.0, -20.0), (5.0, 5.0)] {
        let mut battle = face_off(600.0);
        let mut orders = driving(0.0, 10.0);
        orders[OWN].gun.heading = f64::to_radians(asked);
        battle.tick(orders);
        assert_near(battle.guns[OWN].heading.to_degrees(), turned);
    }
}

#[test]
fn a_shot_costs_its_power_from_a_tenth_to_3_and_flies_at_20_less_three_times_that() {
    for (asked, cost, speed) in [(0.0, 0.1, 19.7), (1.0, 1.0, 17.0), (3.0, 3.0, 11.0), (9.0, 3.0, 11.0)] {
        let mut battle = face_off(600.0);
        battle.tick(firing(asked));
        assert_near(battle.tanks[OWN].energy, 100.0 - cost);
        assert_near(battle.bullets[0].position.x, 100.0 + speed);
        assert_eq!(battle.damage_taken, [0.0; 2]);
    }
}

#[test]
fn a_hit_does_4p_and_2_more_for_each_point_above_1_and_returns_3p() {
    for (power, damage, returned) in [(0.5, 2.0, 1.5), (1.0, 4.0, 3.0), (2.0, 10.0, 6.0), (3.0, 16.0, 9.0)] {
        let mut battle = face_off(100.0);
        battle.tick(firing(power));
        for _ in 0..10 {
            battle.tick(driving(0.0, 0.0));
        }
        assert_eq!(battle.tanks.map(|tank| tank.energy), [100.0 - power + returned, 100.0 - damage]);
        assert_eq!((battle.damage_taken, battle.bullets.len()), ([0.0, damage], 0));
    }
}

#[test]
fn a_gun_cools_a_tenth_a_tick_fires_at_0_and_heats_by_1_and_a_fifth_of_the_power() {
    for (power, times) in [(1.0, [30, 42, 54]), (2.0, [30, 44, 58]), (3.0, [30, 46, 62])] {
        let mut battle = Battle::new(FIELD, [Point::new(100.0, 300.0), Point::new(700.0, 100.0)]);
        let shots = (0..64).filter_map(|_| {
            battle.tick(firing(power));
            Some(battle.observation(ENEMY).new_wave?.time)
        });
        assert_eq!(shots.collect::<Vec<_>>(), times);
    }
}

#[test]
fn a_tank_does_not_spend_its_last_energy_on_a_shot() {
    let mut battle = face_off(600.0);
    battle.tanks[OWN].energy = 2.0;
    battle.tick(firing(2.0));
    assert_eq!((battle.tanks[OWN].energy, battle.bullets.len()), (2.0, 0));
}

#[test]
fn the_box_is_36_wide() {
    for (aside, damage) in [(17.9, 4.0), (-17.9, 4.0), (18.1, 0.0), (-18.1, 0.0)] {
        let mut battle = face_off(100.0);
        battle.tanks[ENEMY].position.y += aside;
        battle.tick(firing(1.0));
        for _ in 0..50 {
            battle.tick(driving(0.0, 0.0));
        }
        assert_eq!((battle.damage_taken[ENEMY], battle.bullets.len()), (damage, 0));
    }
}

#[test]
fn a_bullet_that_cuts_a_corner_between_two_ticks_hits() {
    // The box's corner is (182, 282), and the bullet is outside the box before and after the tick.
    for (y, damage) in [(290.0, 4.0), (287.0, 0.0)] {
        let mut battle = face_off(100.0);
        let position = Point::new(176.0, y);
        let velocity = Point::new(12.0, -12.0);
        battle.bullets.push(battle::Bullet { owner: OWN, position, velocity, power: Power::clamped(1.0) });
        battle.tick(driving(0.0, 0.0));
        assert_eq!(battle.damage_taken[ENEMY], damage);
    }
}

#[test]
fn a_wall_stops_a_tank_and_does_half_its_speed_less_1() {
    for (speed, damage) in [(-8.0, 3.0), (-5.0, 1.5), (-2.0, 0.0), (-1.0, 0.0)] {
        let mut battle = face_off(600.0);
        battle.tanks[OWN].position.x = 18.5;
        battle.tanks[OWN].speed = speed;
        battle.tick(driving(speed, 0.0));
        let Tank { position, speed, energy, .. } = battle.tanks[OWN];
        assert_eq!(
            (position.x, speed, energy, battle.damage_taken[OWN]),
            (18.0, 0.0, 100.0 - damage, damage)
        );
    }
}

#[test]
fn ramming_costs_both_tanks_six_tenths() {
    let mut battle = face_off(37.0);
    battle.tick(driving(8.0, 0.0));
    assert_eq!(battle.damage_taken, [0.0; 2], "the boxes only just meet");
    battle.tick(driving(8.0, 0.0));
    assert_eq!((battle.damage_taken, battle.tanks.map(|tank| tank.energy)), ([0.6; 2], [99.4; 2]));
    assert_eq!((battle.tanks[OWN].position.x, battle.tanks[OWN].speed), (101.0, 0.0));
}

#[test]
fn a_tick_fires_then_turns_then_accelerates_then_moves() {
    let mut battle = face_off(600.0);
    let mut orders = driving(8.0, 90.0);
    orders[OWN].gun = GunOrders { heading: 1.0, ..firing(1.0)[OWN].gun };
    battle.tick(orders);
    assert_eq!(
        battle.bullets[0].position,
        Point::new(117.0, 300.0),
        "from the old position, at the old heading"
    );
    assert_near(battle.guns[OWN].heat, 1.1);
    let moved = battle.tanks[OWN].position - Point::new(100.0, 300.0);
    assert_near(moved.angle().to_degrees(), 10.0);
    assert_near(moved.length(), 1.0);
}

#[test]
fn bullets_move_before_tanks_do() {
    let mut battle = face_off(37.0);
    let mut orders = firing(0.1);
    battle.tanks[ENEMY] = Tank::new(battle.tanks[ENEMY].position, 0.0);
    battle.tanks[ENEMY].speed = 8.0;
    orders[ENEMY].drive.speed = 8.0;
    battle.tick(orders);
    assert_near(battle.damage_taken[ENEMY], 0.4);
}

#[test]
fn the_tank_that_is_left_wins() {
    let mut battle = face_off(37.0);
    battle.tanks[ENEMY].energy = 0.4;
    assert_eq!((battle.is_over(), battle.winner()), (false, None));
    battle.tick(firing(0.1));
    assert_eq!((battle.is_over(), battle.winner()), (true, Some(OWN)));
}
