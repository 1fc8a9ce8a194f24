//! The predicted positions of the enemy and its bullets. They depend only on the tick, so all states share
//! them.

use std::collections::VecDeque;

use crate::algorithms::duel::collision::segment_hits_box;
use crate::algorithms::duel::gun::Power;
use crate::algorithms::duel::tank::{MAX_SPEED, RAM_DAMAGE};
use crate::algorithms::duel::{Aim, Drive, Field, Observation, TANK_HALF_SIZE, Tank, Wave, tanks_overlap};
use crate::algorithms::geometry::Point;

/// The predicted aim is not exact, so a bullet that passes within this distance counts as a hit.
const CLEARANCE: f64 = 3.0;

/// A set of virtual bullets, with a bit for each.
pub type BulletSet = u64;

/// A bullet that may exist: a wave combined with a guess at its direction.
struct VirtualBullet {
    wave: Wave,
    velocity: Point,
}

impl VirtualBullet {
    fn position(&self, time: u32) -> Point {
        self.wave.origin + self.velocity * f64::from(time - self.wave.time)
    }
}

/// A virtual bullet during one tick.
struct Threat {
    from: Point,
    velocity: Point,
    damage: f64,
    /// This bullet's bit in a `BulletSet`.
    bit: BulletSet,
}

#[derive(Default)]
struct TickForecast {
    /// Where the enemy is when the tick ends.
    enemy: Point,
    /// The virtual bullets that could hit the tank during this tick.
    threats: Vec<Threat>,
}

#[derive(Default)]
pub struct Forecast {
    /// The mover's tank on the last 3 ticks, oldest first.
    recent: VecDeque<Tank>,
    bullets: Vec<VirtualBullet>,
    /// The forecast for each future tick.
    tick_forecasts: Vec<TickForecast>,
}

impl Forecast {
    /// Updates the virtual bullets. It must be called on every tick.
    pub fn observe(&mut self, observation: &Observation) {
        if self.recent.len() == 3 {
            self.recent.pop_front();
        }
        self.recent.push_back(*observation.own);
        self.bullets.retain(|bullet| observation.field.contains(bullet.position(observation.time)));
        let Some(wave) = observation.new_wave else { return };
        // The shot was fired on the last tick, so it was aimed at what the enemy saw on the tick before that.
        self.bullets.extend(Aim::BOTH.map(|aim| {
            let heading = aim.heading(wave.origin, wave.speed, &self.recent[0], observation.field);
            VirtualBullet { wave, velocity: Point::from_angle(heading) * wave.speed }
        }));
    }

    /// Predicts the next `ticks` ticks, assuming that the enemy keeps its velocity.
    pub fn predict(&mut self, observation: &Observation, ticks: usize) {
        self.tick_forecasts.resize_with(ticks, TickForecast::default);
        for (forecast, tick) in self.tick_forecasts.iter_mut().zip(0..) {
            forecast.enemy = observation
                .field
                .clamp_tank(observation.enemy.position + observation.enemy.velocity() * f64::from(tick + 1));
            let reach = TANK_HALF_SIZE + CLEARANCE + MAX_SPEED * f64::from(tick);
            // With more than 64 bullets the bits wrap around, but bullets that share a bit are many waves
            // apart.
            let threats = self.bullets.iter().zip(0..).map(|(bullet, index)| Threat {
                from: bullet.position(observation.time + tick),
                velocity: bullet.velocity,
                damage: Power::from_speed(bullet.wave.speed).damage() / Aim::BOTH.len() as f64,
                bit: BulletSet::rotate_left(1, index),
            });
            forecast.threats.clear();
            forecast.threats.extend(threats.filter(|threat| {
                segment_hits_box(threat.from, threat.velocity, observation.own.position, reach)
            }));
        }
    }

    pub fn enemy_after(&self, tick: usize) -> Point {
        self.tick_forecasts[tick].enemy
    }

    /// Simulates one tick for `tank`, and subtracts the damage from bullets, walls and ramming. Each bullet
    /// that hits is added to `spent`, so that it hits only once.
    pub fn simulate_tick(
        &self,
        tick: usize,
        tank: &mut Tank,
        spent: &mut BulletSet,
        drive: Drive,
        field: Field,
    ) {
        let TickForecast { enemy, threats } = &self.tick_forecasts[tick];
        for threat in threats {
            if *spent & threat.bit == 0
                && segment_hits_box(threat.from, threat.velocity, tank.position, TANK_HALF_SIZE + CLEARANCE)
            {
                *spent |= threat.bit;
                tank.energy -= threat.damage;
            }
        }

        let before = tank.position;
        tank.energy -= tank.advance(drive, field);
        if tanks_overlap(tank.position, *enemy) {
            tank.position = before;
            tank.speed = 0.0;
            tank.energy -= RAM_DAMAGE;
        }
    }
}
