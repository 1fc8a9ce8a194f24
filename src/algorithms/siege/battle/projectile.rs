//! A projectile in flight. It has no target, and flies until it hits the floor or a wall.

use crate::algorithms::navmesh::{Mesh, Spot};
use crate::algorithms::siege::Shot;

/// The number of bisection steps, which finds the time of impact to a billionth of a tick.
const BISECTION_STEPS: usize = 30;

pub struct Projectile {
    shot: Shot,
    age: f64,
    /// The spot on the floor below the projectile.
    pub over: Spot,
}

impl Projectile {
    pub fn new(shot: Shot, from: Spot) -> Self {
        Self { shot, age: 0.0, over: from }
    }

    /// Advances by one tick. Returns the point of impact if the projectile hit something.
    pub fn fly(&mut self, mesh: &Mesh) -> Option<Spot> {
        if self.advance(mesh, 1.0) {
            return None;
        }

        let mut time = 1.0;
        for _ in 0..BISECTION_STEPS {
            time /= 2.0;
            self.advance(mesh, time);
        }
        Some(self.over)
    }

    /// Advances by `time` and returns true, or stays in place and returns false if it would hit something.
    fn advance(&mut self, mesh: &Mesh, time: f64) -> bool {
        let next = self.shot.after(self.age + time);
        let Some(over) = mesh.raycast(self.over, next.at) else { return false };
        // A face is flat and the trajectory curves downwards, so the projectile is closest to a face where it enters
        // or leaves that face. Only the portal crossings and the end of the step therefore need a test.
        let clears =
            |(fraction, floor): (f64, f64)| self.shot.after(self.age + fraction * time).height > floor - 1e-9;
        let is_airborne = mesh.position(over).height < next.height
            && mesh.portal_crossings(self.over, over).into_iter().all(clears);
        if is_airborne {
            self.over = over;
            self.age += time;
        }
        is_airborne
    }
}
