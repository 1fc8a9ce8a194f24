//! The saved record of where a tank drove and where it took damage: `x:y x:y ... hit@x:y ...`.

use std::fmt;

use crate::algorithms::duel::{Battle, OWN};
use crate::algorithms::geometry::{Point, read_route};

/// The number of ticks between recorded positions.
const SAMPLE_INTERVAL: u32 = 5;
const HIT_PREFIX: &str = "hit@";

#[derive(Debug, Default, PartialEq)]
pub struct Track {
    pub positions: Vec<Point>,
    pub hits: Vec<Point>,
    damage_so_far: f64,
}

impl Track {
    /// Records the tank's position and any new damage. It must be called on every tick.
    pub fn record(&mut self, battle: &Battle) {
        let position = battle.tanks[OWN].position;
        let position = Point::new(position.x.round(), position.y.round());
        if (battle.time.is_multiple_of(SAMPLE_INTERVAL) || battle.is_over())
            && self.positions.last() != Some(&position)
        {
            self.positions.push(position);
        }
        if battle.damage_taken[OWN] > self.damage_so_far {
            self.damage_so_far = battle.damage_taken[OWN];
            self.hits.push(position);
        }
    }

    /// Parses a saved track, and ignores malformed words.
    pub fn read(text: &str) -> Self {
        let hits =
            text.split(' ').filter_map(|word| word.strip_prefix(HIT_PREFIX)).flat_map(read_route).collect();
        Self { positions: read_route(text), hits, ..Self::default() }
    }
}

impl fmt::Display for Track {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let positions = self.positions.iter().map(|position| format!("{}:{}", position.x, position.y));
        let hits = self.hits.iter().map(|position| format!("{HIT_PREFIX}{}:{}", position.x, position.y));
        f.write_str(&positions.chain(hits).collect::<Vec<_>>().join(" "))
    }
}
