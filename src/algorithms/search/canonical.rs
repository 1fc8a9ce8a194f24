//! Canonical ordering: which successors a search must generate after a given step.
//!
//! A grid has very many equally short paths. A *canonical* path takes its diagonal steps as early as it can.
//! A search that follows only canonical paths still reaches every cell at its lowest cost, but reaches it
//! about once instead of from every side (Sturtevant and Rabin, "Canonical Orderings on Grids", 2016).

use std::array::from_fn;
use std::sync::LazyLock;

use crate::algorithms::grid::{Corners, Direction};

/// A table of direction masks to generate, indexed by the arrival direction and by the cell's mask of legal
/// moves.
pub struct Successors([[u8; 256]; 8]);

impl Successors {
    /// The table for 8 moves under the given corner rule.
    pub fn for_rule(corners: Corners) -> &'static Self {
        static TABLES: [Successors; 2] = [Successors::new(false), Successors::new(true)];
        &TABLES[usize::from(corners == Corners::Cut)]
    }

    /// The table for 4 moves, in which a canonical path takes its horizontal steps as early as it can. Index
    /// it with the 8-move mask for solid corners, because the diagonal bits show where the walls are.
    pub fn four_way() -> &'static Self {
        static TABLE: LazyLock<Successors> = LazyLock::new(|| {
            let steps = |arrival: Direction, legal: u8| {
                let is_horizontal = arrival.offset().1 == 0;
                let may_turn = |&side: &i8| is_horizontal || legal & arrival.rotated(3 * side).bit() == 0;
                let turns = [-1, 1].into_iter().filter(may_turn).map(|side| arrival.rotated(2 * side).bit());
                turns.fold(arrival.bit(), |steps, turn| steps | turn) & legal
            };
            Successors(from_fn(|arrival| {
                from_fn(|legal| steps(Direction::from_index(arrival as u64), legal as u8))
            }))
        });
        &TABLE
    }

    const fn new(cut_corners: bool) -> Self {
        let mut table = [[0; 256]; 8];
        let mut entry = 0;
        while entry < 8 * 256 {
            let arrival = Direction::from_index(entry / 256);
            let legal = entry as u8;
            table[arrival.index()][legal as usize] =
                (natural(arrival) | forced(cut_corners, arrival, legal)) & legal;
            entry += 1;
        }
        Self(table)
    }

    #[inline]
    pub fn steps(&self, arrival: Direction, legal: u8) -> u8 {
        self.0[arrival.index()][usize::from(legal)]
    }
}

/// The natural neighbours: the directions in which a canonical path continues when there are no walls.
#[inline]
pub const fn natural(arrival: Direction) -> u8 {
    arrival.bit()
        | if arrival.is_diagonal() { arrival.rotated(-1).bit() | arrival.rotated(1).bit() } else { 0 }
}

/// The forced neighbours: the directions that a canonical path takes only because of an adjacent wall.
const fn forced(cut_corners: bool, arrival: Direction, legal: u8) -> u8 {
    const fn on_side(cut_corners: bool, arrival: Direction, legal: u8, side: i8) -> u8 {
        let ahead = arrival.rotated(side).bit();
        let beside = arrival.rotated(2 * side).bit();
        let behind = arrival.rotated(3 * side).bit();
        match (cut_corners, arrival.is_diagonal()) {
            (false, false) if legal & behind == 0 => ahead | beside,
            (true, false) if legal & beside == 0 => ahead,
            (true, true) if legal & behind == 0 => beside,
            _ => 0,
        }
    }
    on_side(cut_corners, arrival, legal, -1) | on_side(cut_corners, arrival, legal, 1)
}
