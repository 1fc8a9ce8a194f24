//! Two fixed workloads that are timed at intervals between trials, to measure how fast the machine is.
//!
//! Another process on the same core slows some code far more than other code, so there is one workload for
//! each extreme. The workloads share no code with any planner, and **their work must never change**, because
//! saved runs are compared by their times.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::{Disturbance, time};
use crate::results::Calibration;

/// At this interval, calibration takes about 3% of a run.
const CALIBRATION_INTERVAL: Duration = Duration::from_millis(5);

const SIDE: usize = 64;
const WALL: u16 = 0;
const UNREACHED: u16 = u16::MAX;

pub struct Calibrator {
    due: Instant,
    /// The state of a xorshift generator. Every maze is different, so the branch predictor cannot learn it.
    rng_state: u64,
    distances: Vec<u16>,
    queue: Vec<usize>,
}

impl Calibrator {
    pub fn new() -> Self {
        Self {
            due: Instant::now(),
            rng_state: 0x9e37_79b9_7f4a_7c15,
            distances: vec![WALL; SIDE * SIDE],
            queue: vec![0; SIDE * SIDE],
        }
    }

    /// Times both workloads if the interval has passed. `None` if it has not, or if a timing was disturbed.
    pub fn measure_if_due(&mut self, now: Instant) -> Option<Calibration> {
        if now < self.due {
            return None;
        }

        let branchy = median_time(|| flood_a_maze(&mut self.rng_state, &mut self.distances, &mut self.queue));
        let dense = median_time(|| count_neighbours(&self.distances));
        self.due = Instant::now() + CALIBRATION_INTERVAL;
        Some(Calibration::of(branchy?, dense?))
    }
}

/// The median of 3 timings of `work`, in nanoseconds. `None` if that timing was disturbed.
fn median_time(mut work: impl FnMut() -> usize) -> Option<u64> {
    // One untimed call warms the caches, so that the preceding trial has no effect.
    black_box(work());
    let mut timings = [(); 3].map(|()| time(|| _ = black_box(work())));
    timings.sort_unstable();
    let [_, median, _] = timings;
    (Disturbance::of_call(median, Duration::ZERO) == Disturbance::None).then_some(median.wall)
}

/// Makes a random 25% of the cells walls, and counts by breadth-first search the cells that can be reached
/// from the top row.
#[inline(never)]
fn flood_a_maze(rng_state: &mut u64, distances: &mut [u16], queue: &mut [usize]) -> usize {
    let mut next_random = || {
        *rng_state ^= *rng_state << 13;
        *rng_state ^= *rng_state >> 7;
        *rng_state ^= *rng_state << 17;
        *rng_state
    };
    for row in distances.chunks_exact_mut(SIDE).skip(1).take(SIDE - 2) {
        let open = next_random() | next_random();
        (1..SIDE - 1).for_each(|x| row[x] = if open >> x & 1 == 0 { WALL } else { UNREACHED });
    }

    let top_row = SIDE + 1..2 * SIDE - 1;
    let mut reached = top_row.len();
    distances[top_row.clone()].fill(1);
    queue.iter_mut().zip(top_row).for_each(|(slot, cell)| *slot = cell);

    let mut next = 0;
    while next < reached {
        let cell = queue[next];
        let distance = distances[cell] + 1;
        for neighbour in [cell - 1, cell + 1, cell - SIDE, cell + SIDE] {
            if distances[neighbour] > distance {
                distances[neighbour] = distance;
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
            // `black_box` stops the compiler from vectorising the loop, which would change the work.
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
        let Calibrator { mut rng_state, mut distances, mut queue, .. } = Calibrator::new();
        let reached = [(); 3].map(|()| flood_a_maze(&mut rng_state, &mut distances, &mut queue));
        assert_eq!((reached, count_neighbours(&distances)), ([2937, 2880, 2845], 11606));
    }
}
