//! The *walk* of a segment: the sequence of cells that its straight line is rasterised to.

use super::Cell;

/// The cells from `a` to `b`. Cell `i` is `floor(a + i * (b - a) / n + 1/2)`, where `n` is the number of
/// steps. The walk from `b` to `a` has the same cells.
pub fn walk(a: Cell, b: Cell) -> impl Iterator<Item = Cell> + Clone {
    let (straight, diagonal) = a.steps_to(b);
    (0..=straight + diagonal).map(move |steps| cell_on_walk(a, b, steps))
}

/// The cell that the walk from `a` to `b` reaches after `steps` steps.
pub fn cell_on_walk(a: Cell, b: Cell, steps: u32) -> Cell {
    let (dx, dy) = a.delta_to(b);
    let total_steps = dx.abs().max(dy.abs());
    let component = |d: i32| (2 * steps as i32 * d + total_steps).div_euclid(2 * total_steps.max(1));
    a.offset(component(dx), component(dy))
}
