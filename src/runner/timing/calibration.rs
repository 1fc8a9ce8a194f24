//! Two fixed pieces of work that are timed now and then between trials, to tell how fast the machine is.
//!
//! A neighbour on the same core slows some code far more than other code, so there is a piece for each extreme.
//! They share nothing with any planner, and **their work must never change**: saved runs are compared by it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::{Disturbance, time};
use crate::results::Calibration;

/// Readings then take about 3% of a run.
const BETWEEN_READINGS: Duration = Duration::from_millis(5);

const SIDE: usize = 64;
const WALL: u16 = 0;
const UNREACHED: u16 = u16::MAX;

pub struct Calibrator {
    due: Instant,
    /// Every maze is new, so that none is learnt by heart.
    dice: u64,
    distances: Vec<u16>,
    queue: Vec<usize>,
}

impl Calibrator {
    pub fn new() -> Self {
        Self {
            due: Instant::now(),
            dice: 0x9e37_79b9_7f4a_7c15,
            distances: vec![WALL; SIDE * SIDE],
            queue: vec![0; SIDE * SIDE],
        }
    }

    /// A disturbed reading is dropped.
    pub fn read_if_due(&mut self, now: Instant) -> Option<Calibration> {
        if now < self.due {
            return None;
        }

        let branchy = read(|| flood_a_maze(&mut self.dice, &mut self.distances, &mut self.queue));
        let dense = read(|| count_neighbours(&self.distances));
        self.due = Instant::now() + BETWEEN_READINGS;
        Some(Calibration::of(branchy?, dense?))
    }
}

/// In nanoseconds, and like a trial's time the median of three.
fn read(mut work: impl FnMut() -> usize) -> Option<u64> {
    // Whatever ran before must not count.
    black_box(work());
    let mut timings = [(); 3].map(|()| time(|| _ = black_box(work())));
    timings.sort_unstable();
    let [_, median, _] = timings;
    (Disturbance::of_call(median, Duration::ZERO) == Disturbance::None).then_some(median.wall)
}

/// Walls up a quarter of the cells, and counts those that can be reached from the top row.
#[inline(never)]
fn flood_a_maze(dice: &mut u64, distances: &mut [u16], queue: &mut [usize]) -> usize {
    let mut roll = || {
        *dice ^= *dice << 13;
        *dice ^= *dice >> 7;
        *dice ^= *dice << 17;
        *dice
    };
    for row in distances.chunks_exact_mut(SIDE).skip(1).take(SIDE - 2) {
        let open = roll() | roll();
        (1..SIDE - 1).for_each(|x| row[x] = if open >> x & 1 == 0 { WALL } else { UNREACHED });
    }

    let top_row = SIDE + 1..2 * SIDE - 1;
    let mut reached = top_row.len();
    distances[top_row.clone()].fill(1);
    queue.iter_mut().zip(top_row).for_each(|(place, cell)| *place = cell);

    let mut next = 0;
    while next < reached {
        let cell = queue[next];
        let offered = distances[cell] + 1;
        for neighbour in [cell - 1, cell + 1, cell - SIDE, cell + SIDE] {
            if distances[neighbour] > offered {
                distances[neighbour] = offered;
                queue[reached] = neighbour;
                reached += 1;
            }
        }
        next += 1;
    }
    reached
}

/// The open neighbours of each cell in the maze's upper half, added up.
#[inline(never)]
fn count_neighbours(distances: &[u16]) -> usize {
    let mut count = 0;
    for cell in SIDE + 1..SIDE * SIDE / 2 {
        let [above, below] = [cell - SIDE, cell + SIDE];
        for neighbour in [above - 1, above, above + 1, cell - 1, cell + 1, below - 1, below, below + 1] {
            // One at a time, or some compiler would find a shorter way.
            count += usize::from(black_box(distances[neighbour]) != WALL);
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_work_is_what_saved_runs_were_measured_by() {
        let Calibrator { mut dice, mut distances, mut queue, .. } = Calibrator::new();
        let reached = [(); 3].map(|()| flood_a_maze(&mut dice, &mut distances, &mut queue));
        assert_eq!((reached, count_neighbours(&distances)), ([2937, 2880, 2845], 11606));
    }
}
