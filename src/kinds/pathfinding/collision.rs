//! Explains why a path is not legal.

use crate::algorithms::grid::{Cell, Grid, walk};

/// Describes the first illegal step of a path whose waypoints are on the map. `None` if the path is legal.
pub fn explain(grid: &Grid, path: &[Cell]) -> Option<String> {
    path.windows(2).find_map(|ends| {
        let cells = walk(ends[0], ends[1]);
        let (from, to) = cells.clone().zip(cells.skip(1)).find(|&(from, to)| !grid.can_step(from, to))?;
        let is_whole_segment = [from, to] == ends;
        let segment = if is_whole_segment {
            String::new()
        } else {
            format!(", on the line from {} to {},", ends[0], ends[1])
        };
        Some(format!("the step from {from} to {to}{segment} {}", fault(grid, from, to)))
    })
}

/// What is wrong with an illegal step from a free cell to its neighbour.
fn fault(grid: &Grid, from: Cell, to: Cell) -> String {
    let map = grid.map();
    if !map.is_free(to) {
        return "enters a blocked cell".into();
    }
    let sides = [Cell::new(to.x, from.y), Cell::new(from.x, to.y)];
    match sides.into_iter().find(|&side| !map.is_free(side)) {
        Some(corner) if !grid.is_four_way() => {
            format!("cuts the corner of {corner}, which is allowed only with `corner_cutting: true`")
        }
        _ => "is diagonal, which `moves: 4` does not allow".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::grid::samples::{drawn, random_cell, random_four_way, random_grids};

    #[test]
    fn each_kind_of_illegal_step_is_named() {
        let grid = drawn(&[".@.", "..."]);
        let reason = |grid: &Grid, x, y| explain(grid, &[Cell::new(0, 0), Cell::new(x, y)]).unwrap();
        assert!(reason(&grid, 1, 1).starts_with("the step from (0, 0) to (1, 1) cuts the corner of (1, 0)"));
        assert_eq!(
            reason(&grid, 2, 0),
            "the step from (0, 0) to (1, 0), on the line from (0, 0) to (2, 0), enters a blocked cell"
        );
        assert!(reason(&Grid::four_way(grid.map().clone()), 1, 1).contains("`moves: 4`"));
    }

    #[test]
    fn exactly_the_illegal_paths_have_a_reason() {
        for (grid, mut rng) in random_grids(50).chain(random_four_way(10)) {
            for _ in 0..100 {
                let path = [(); 3].map(|()| random_cell(&grid, &mut rng));
                if grid.map().is_free(path[0]) {
                    assert_eq!(explain(&grid, &path).is_none(), grid.is_walkable(&path), "{path:?}");
                }
            }
        }
    }
}
