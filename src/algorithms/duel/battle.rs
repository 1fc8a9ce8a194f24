//! The state of a duel, and the rules that advance it by one tick.

use super::collision::segment_hits_box;
use super::gun::{Gun, GunOrders, Power};
use super::tank::RAM_DAMAGE;
use super::{Drive, Field, Observation, TANK_HALF_SIZE, Tank, Wave, tanks_overlap};
use crate::algorithms::geometry::Point;

/// The index of the tank that the mover under test drives.
pub const OWN: usize = 0;
/// The index of the scripted enemy's tank.
pub const ENEMY: usize = 1;

/// One tank's commands for one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orders {
    pub drive: Drive,
    pub gun: GunOrders,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bullet {
    pub owner: usize,
    pub position: Point,
    pub velocity: Point,
    pub(super) power: Power,
}

/// Two tanks and their bullets. The arrays are indexed by [`OWN`] and [`ENEMY`].
#[derive(Clone, Debug)]
pub struct Battle {
    pub field: Field,
    /// The number of ticks played.
    pub time: u32,
    pub tanks: [Tank; 2],
    pub guns: [Gun; 2],
    pub bullets: Vec<Bullet>,
    /// The damage from bullets, walls and ramming. Energy that a tank spends on firing does not count.
    pub damage_taken: [f64; 2],
    /// The shot that each tank fired in the last tick, if any.
    shots: [Option<Wave>; 2],
}

impl Battle {
    /// Tanks and guns start out facing the centre.
    pub(super) fn new(field: Field, positions: [Point; 2]) -> Self {
        let tanks = positions.map(|position| Tank::new(position, (field.centre() - position).angle()));
        let guns = tanks.map(|tank| Gun::new(tank.heading()));
        Self { field, time: 0, tanks, guns, bullets: Vec::new(), damage_taken: [0.0; 2], shots: [None; 2] }
    }

    pub fn is_over(&self) -> bool {
        self.tanks.iter().any(|tank| tank.energy <= 0.0)
    }

    /// The index of the only surviving tank, if the other has been destroyed.
    pub fn winner(&self) -> Option<usize> {
        [OWN, ENEMY].into_iter().find(|&side| self.is_over() && self.tanks[side].energy > 0.0)
    }

    pub(super) fn observation(&self, side: usize) -> Observation<'_> {
        let own = &self.tanks[side];
        let enemy = &self.tanks[1 - side];
        Observation { field: self.field, time: self.time, own, enemy, new_wave: self.shots[1 - side] }
    }

    pub(super) fn tick(&mut self, orders: [Orders; 2]) {
        self.shots = [OWN, ENEMY].map(|side| self.fire(side, orders[side].gun.fire?));
        self.move_bullets();
        let before = self.tanks.map(|tank| tank.position);
        for (side, Orders { drive, gun }) in orders.into_iter().enumerate() {
            self.guns[side].cool();
            self.guns[side].turn_to(gun.heading);
            let wall_damage = self.tanks[side].advance(drive, self.field);
            self.apply_damage(side, wall_damage);
        }
        if tanks_overlap(self.tanks[OWN].position, self.tanks[ENEMY].position) {
            for (side, position) in before.into_iter().enumerate() {
                self.tanks[side].position = position;
                self.tanks[side].speed = 0.0;
                self.apply_damage(side, RAM_DAMAGE);
            }
        }
        self.time += 1;
    }

    /// Fires a bullet, unless the gun is hot or the shot would use the tank's last energy.
    fn fire(&mut self, owner: usize, power: Power) -> Option<Wave> {
        let tank = &mut self.tanks[owner];
        let gun = &mut self.guns[owner];
        if gun.heat > 0.0 || tank.energy <= power.cost() {
            return None;
        }
        tank.energy -= power.cost();
        gun.heat = power.heat();
        let velocity = Point::from_angle(gun.heading) * power.speed();
        self.bullets.push(Bullet { owner, position: tank.position, velocity, power });
        Some(Wave { origin: tank.position, time: self.time, speed: power.speed() })
    }

    /// Moves the bullets and applies their hits. Hits in one tick are simultaneous, so their order does not
    /// matter.
    fn move_bullets(&mut self) {
        let mut bullets = std::mem::take(&mut self.bullets);
        bullets.retain_mut(|bullet| {
            let target = 1 - bullet.owner;
            let hits = segment_hits_box(
                bullet.position,
                bullet.velocity,
                self.tanks[target].position,
                TANK_HALF_SIZE,
            );
            if hits {
                self.apply_damage(target, bullet.power.damage());
                self.tanks[bullet.owner].energy += bullet.power.reward();
            }
            bullet.position = bullet.position + bullet.velocity;
            !hits && self.field.contains(bullet.position)
        });
        self.bullets = bullets;
    }

    fn apply_damage(&mut self, side: usize, damage: f64) {
        self.tanks[side].energy -= damage;
        self.damage_taken[side] += damage;
    }
}
