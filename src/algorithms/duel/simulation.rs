//! The main loop of a duel.

use super::battle::Orders;
use super::{Aim, Battle, ENEMY, Field, Mover, OWN, wander};
use crate::algorithms::geometry::Point;
use crate::algorithms::random;

/// The initial conditions and the time limit of a duel.
#[derive(Clone, Copy)]
pub struct Setup {
    pub field: Field,
    pub enemy_aim: Aim,
    /// The starting positions of the mover's tank and the enemy.
    pub positions: [Point; 2],
    pub max_ticks: u32,
}

/// Plays a duel to its end. `on_tick` is called with the initial state, and again after every tick.
pub fn simulate(setup: &Setup, mover: &mut dyn Mover, on_tick: &mut dyn FnMut(&Battle)) -> Battle {
    // The enemy's seed depends only on the starting positions, so every mover faces the same behaviour.
    let enemy_seed = random::derive(
        setup.positions.iter().flat_map(|position| [position.x.to_bits(), position.y.to_bits()]),
    );
    let mut enemy = wander::Wander::new(&wander::Params::default(), enemy_seed);
    let mut battle = Battle::new(setup.field, setup.positions);
    on_tick(&battle);
    while battle.time < setup.max_ticks && !battle.is_over() {
        let orders = |side, mover: &mut dyn Mover, aim: Aim| {
            let observation = battle.observation(side);
            Orders { drive: mover.drive(&observation), gun: aim.orders(&observation) }
        };
        battle.tick([orders(OWN, mover, Aim::Leading), orders(ENEMY, &mut enemy, setup.enemy_aim)]);
        on_tick(&battle);
    }
    battle
}
