//! Seeded property tests of routes, on random grid maps and on meshes with several floors.

mod forks;
mod shortest;

use rand::RngExt;

use super::*;
use crate::algorithms::geometry::{Point, length};
use crate::algorithms::grid::samples::{drawn, random_cell, random_grids};
use crate::algorithms::grid::{Cell, Corners, Grid, line_length};
use crate::algorithms::random::{self, Rng};
use crate::algorithms::search::Searcher;

pub const SEARCHES: [Search; 4] = [Search::Astar, Search::Dijkstra, Search::Greedy, Search::Theta];
pub const SMOOTHS: [Smooth; 3] = [Smooth::None, Smooth::Sight, Smooth::Funnel];

/// A yard with a bridge 3 high from (22, 20) to (38, 20), and an alley 0.8 wide from (30, 5) to (30, 12).
pub const BRIDGE: &str = include_str!("../../../../maps/bridge.obj");

/// A hall whose far side, at x = 4, forks into a ledge that climbs and one that falls. The two overlap in
/// plan view.
pub const FORKED_LEDGES: &str = "v 0 0 0\nv 4 0 0\nv 4 0 -2\nv 4 0 -4\nv 0 0 -4\nv 8 2 -2\nv 8 2 -4\nv 8 -2 0\n\
                                 v 8 -2 -2\nf 1 2 3 4 5\nf 2 6 7 3\nf 3 8 9 4\n";

pub fn bridge() -> Mesh {
    Mesh::from_obj(BRIDGE).unwrap().mesh
}

pub fn mesh_of(rows: &[&str]) -> Mesh {
    Mesh::from_map(drawn(rows).map()).unwrap()
}

pub fn spot(mesh: &Mesh, x: f64, y: f64, height: f64) -> Spot {
    mesh.locate(Position { at: Point::new(x, y), height }).unwrap()
}

fn random_meshes(count: u64) -> impl Iterator<Item = (Grid, Mesh, Rng)> {
    let solid = random_grids(2 * count).filter(|(grid, _)| grid.corners() == Corners::Solid);
    solid.map(|(grid, rng)| {
        let mesh = Mesh::from_map(grid.map()).unwrap();
        (grid, mesh, rng)
    })
}

/// Random meshes with holes, and with ledges that extend from the walls over and under each other. Some have
/// every vertex on a lattice, and some are flat.
fn forked_meshes(count: u64) -> impl Iterator<Item = (Mesh, Rng)> {
    (0..count).map(|seed| {
        let mut rng = random::seeded(seed);
        let unit = *random::pick(&mut rng, &[0.5, 0.1, 1e-6]);
        let climb = *random::pick(&mut rng, &[0.0, 3.0, 3.0, 3.0]);
        let snapped = |at: Point| Point::new((at.x / unit).round(), (at.y / unit).round()) * unit;

        let side = 2 + random::index(&mut rng, 4);
        let grid_vertex = |n: usize| {
            let [x, y] = [n % side, n / side].map(|step| 3.0 * step as f64 + rng.random_range(-0.5..0.5));
            Position::from(snapped(Point::new(x, y)))
        };
        let mut vertices: Vec<_> = (0..side * side).map(grid_vertex).collect();
        let squares = (0..side * (side - 1)).filter(|n| n % side < side - 1);
        let mut faces: Vec<_> =
            squares.flat_map(|n| [[n, n + 1, n + side], [n + 1, n + side + 1, n + side]]).collect();
        faces.retain(|face| face[0] == 0 || random::chance(&mut rng, 0.85));

        for _ in 0..random::index(&mut rng, 25) {
            let edges: Vec<_> = faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
            let walls: Vec<_> = edges.iter().filter(|&&[a, b]| !edges.contains(&[b, a])).collect();
            let &&[a, b] = random::pick(&mut rng, &walls);
            let [from, to] = [a, b].map(|end| vertices[end].at);
            let outwards =
                Point::new(to.y - from.y, from.x - to.x) * (rng.random_range(1.0..4.0) / from.distance(to));
            let at = snapped(from.lerp(to, rng.random_range(-0.7..1.7)) + outwards);
            faces.push([b, a, vertices.len()]);
            vertices.push(Position { at, height: climb * rng.random_range(-1.0..1.0) });
        }

        let vertices =
            vertices.iter().map(|Position { at, height }| format!("v {} {height} {}\n", at.x, -at.y));
        let faces = faces.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
        (Mesh::from_obj(&String::from_iter(vertices.chain(faces))).unwrap().mesh, rng)
    })
}

fn route(mesh: &Mesh, start: Spot, goal: Spot, search: Search, smooth: Smooth) -> Option<Vec<Point>> {
    Navigator::default().route(mesh, start, goal, search, smooth).path()
}

fn route_with_radius(original: &Mesh, inset: &Inset, start: Spot, goal: Spot) -> Option<Vec<Point>> {
    route(
        inset.mesh(),
        inset.fit(original, start)?,
        inset.fit(original, goal)?,
        Search::Astar,
        Smooth::Funnel,
    )
}

/// Checks every search with every smoothing on one case, and returns the shortest length.
pub fn check_all_planners(mesh: &Mesh, start: Spot, goal: Spot) -> f64 {
    let lengths = SEARCHES.map(|search| {
        SMOOTHS.map(|smooth| {
            let path = route(mesh, start, goal, search, smooth).unwrap();
            let end = mesh.trace_route(start, &path, 0.0);
            assert!(
                end.is_some_and(|end| mesh.is_same_floor(&end, goal)),
                "{search:?} {smooth:?} leaves the mesh: {path:?}"
            );
            assert_eq!((path[0], path[path.len() - 1]), (start.at, goal.at));
            length(&path)
        })
    });
    assert!((lengths[0][0] - lengths[1][0]).abs() < 1e-9, "A* and Dijkstra disagree: {lengths:?}");
    assert!(lengths[0][0] <= lengths[2][0] + 1e-9, "greedy beat A*: {lengths:?}");
    for [none, sight, funnel] in lengths {
        assert!(sight <= none + 1e-9 && funnel <= none + 1e-9, "smoothing lengthens: {lengths:?}");
    }

    let shortest = Navigator::default().shortest(mesh, start, goal).path().unwrap();
    assert!(
        mesh.trace_route(start, &shortest, 0.0).is_some_and(|end| mesh.is_same_floor(&end, goal)),
        "{shortest:?}"
    );
    let min_length = length(&shortest);
    assert!(
        lengths.as_flattened().iter().all(|&other| min_length <= other + 1e-7),
        "{min_length} against {lengths:?}"
    );
    min_length
}

#[test]
fn a_mesh_covers_the_free_cells_and_connects_what_the_grid_connects() {
    for (grid, mesh, mut rng) in random_meshes(60) {
        let free = grid.map().cells().filter(|&cell| grid.map().is_free(cell)).count();
        assert_eq!(mesh.faces.iter().map(|face| face.area()).sum::<f64>(), free as f64);
        for _ in 0..30 {
            let cells = [random_cell(&grid, &mut rng), random_cell(&grid, &mut rng)];
            let spots = cells.map(|cell| mesh.locate(Point::from(cell).into()));
            assert_eq!(spots[0].is_some(), grid.map().is_free(cells[0]));
            let connects = spots[0].zip(spots[1]).is_some_and(|(a, b)| mesh.connects(a, b));
            assert_eq!(connects, grid.connects(cells[0], cells[1]));
        }
    }
}

#[test]
fn every_planner_stays_on_the_mesh_from_cells_and_from_the_corners_of_walls() {
    let mut on_mesh = 0.0;
    let mut on_grid = 0.0;
    for (grid, mesh, mut rng) in random_meshes(60).filter(|(_, mesh, _)| !mesh.faces.is_empty()) {
        for _ in 0..10 {
            let (a, b) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
            if let Some(path) = Searcher::new(&grid).jps(a, b).path {
                let [start, goal] = [a, b].map(|cell| mesh.locate(Point::from(cell).into()).unwrap());
                on_mesh += check_all_planners(&mesh, start, goal);
                on_grid += line_length(&path);
            }
            let [start, goal] = [(); 2].map(|()| {
                let face = random::index(&mut rng, mesh.faces.len());
                Spot { at: *random::pick(&mut rng, &mesh.faces[face].vertices), face: face as u32 }
            });
            if mesh.connects(start, goal) {
                check_all_planners(&mesh, start, goal);
            }
        }
    }
    assert!(on_mesh < on_grid, "{on_mesh} on meshes, {on_grid} on grids");
}

#[test]
fn sight_agrees_with_the_checker_and_is_the_same_both_ways() {
    for (grid, mesh, mut rng) in random_meshes(60) {
        for _ in 0..200 {
            let mut any_spot = || mesh.locate(Point::from(random_cell(&grid, &mut rng)).into());
            let (Some(a), Some(b)) = (any_spot(), any_spot()) else { continue };
            let is_clear = mesh.trace_route(a, &[a.at, b.at], 0.0).is_some();
            assert_eq!([mesh.sees(a, b), mesh.sees(b, a), mesh.raycast(a, b.at).is_some()], [is_clear; 3]);
        }
    }
}

#[test]
fn a_line_may_graze_a_corner_but_not_squeeze_between_two() {
    for (rows, is_clear) in [(["..", "@."], true), ([".@", "@."], false)] {
        let mesh = mesh_of(&rows);
        let (a, b) = (spot(&mesh, 0.0, 0.0, 0.0), spot(&mesh, 1.0, 1.0, 0.0));
        assert_eq!(
            (mesh.sees(a, b), mesh.trace_route(a, &[a.at, b.at], 0.0).is_some()),
            (is_clear, is_clear)
        );
    }
}

#[test]
fn the_funnel_wraps_the_corners_of_a_winding_passage() {
    let mesh = mesh_of(&["....", "@@@.", "....", ".@@@", "...."]);
    let (start, goal) = (spot(&mesh, 0.0, 0.0, 0.0), spot(&mesh, 3.0, 4.0, 0.0));
    let path = route(&mesh, start, goal, Search::Astar, Smooth::Funnel).unwrap();
    assert_eq!(crate::algorithms::geometry::write_route(&path), "0:0 2.5:0.5 2.5:1.5 0.5:2.5 0.5:3.5 3:4");
}

#[test]
fn the_way_from_a_bridge_to_the_road_under_it_is_by_a_ramp() {
    let mesh = bridge();
    let over = spot(&mesh, 30.0, 20.0, 3.0);
    let under = spot(&mesh, 30.0, 20.0, 0.0);
    assert_eq!(mesh.walls_over_floor().count(), 12, "six sides above, and six round the ramps' feet");
    assert!(!mesh.sees(over, under) && !mesh.is_same_floor(&over.into(), under));
    assert!(check_all_planners(&mesh, over, under) > 32.0);
    assert_eq!(mesh.position(spot(&mesh, 18.0, 19.0, 0.0)).height, 1.5);
}

#[test]
fn a_step_along_the_foot_of_a_ramp_is_on_the_floor_that_it_heads_for() {
    let mesh = bridge();
    for height in [0.0, 3.0] {
        let to = Position { at: Point::new(22.0, 17.0), height };
        assert_eq!(
            mesh.position(mesh.step(spot(&mesh, 14.0, 17.0, 0.0), to, 4.0).unwrap()).height,
            height / 2.0
        );
    }
}

/// The distance from a point to the nearest blocked cell or map edge, computed without a mesh.
fn clearance_on_grid(grid: &Grid, at: Point, within: i32) -> f64 {
    let here = Cell::new(at.x.round() as u16, at.y.round() as u16);
    let offsets = (-within..=within).flat_map(|dx| (-within..=within).map(move |dy| (dx, dy)));
    let to_cell = |(dx, dy): (i32, i32)| {
        let offset = Point::from(here) + Point::new(dx.into(), dy.into()) - at;
        Point::new((offset.x.abs() - 0.5).max(0.0), (offset.y.abs() - 0.5).max(0.0)).length()
    };

    let blocked = offsets.filter(|&(dx, dy)| !grid.map().is_free(here.offset(dx, dy)));
    blocked.map(to_cell).fold(f64::INFINITY, f64::min)
}

#[test]
fn no_point_of_a_path_comes_nearer_a_wall_than_the_radius() {
    let mut checked = 0;
    let small = random_meshes(40).filter(|(grid, ..)| grid.map().area() < 1000);
    for ((grid, original, mut rng), radius) in small.zip([0.1, 0.45, 0.5, 0.8, 1.3].into_iter().cycle()) {
        let inset = Inset::new(&original, radius);
        for _ in 0..10 {
            let mut any_spot =
                || inset.fit(&original, original.locate(Point::from(random_cell(&grid, &mut rng)).into())?);
            let (Some(start), Some(goal)) = (any_spot(), any_spot()) else { continue };
            assert!(
                radius >= 0.5
                    || inset.mesh().connects(start, goal) == {
                        let [a, b] = [start, goal].map(|end| Cell::new(end.at.x as u16, end.at.y as u16));
                        grid.connects(a, b)
                    }
            );
            let planners = SEARCHES.iter().flat_map(|&search| SMOOTHS.map(|smooth| (search, smooth)));
            for path in
                planners.filter_map(|(search, smooth)| route(inset.mesh(), start, goal, search, smooth))
            {
                let mut points =
                    path.array_windows().flat_map(|[a, b]| (0..=40).map(|n| a.lerp(*b, f64::from(n) / 40.0)));
                assert!(
                    points.all(|point| clearance_on_grid(&grid, point, 2) >= radius),
                    "{radius}: {path:?}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 1000, "only {checked} paths");
}

#[test]
fn a_gap_is_used_only_by_an_agent_that_fits_through_it() {
    let mesh = bridge();
    let (start, goal) = (spot(&mesh, 30.0, 3.0, 0.0), spot(&mesh, 30.0, 14.0, 0.0));
    let walked =
        |radius| route_with_radius(&mesh, &Inset::new(&mesh, radius), start, goal).map(|path| length(&path));
    assert_eq!(walked(0.39), Some(11.0));
    assert!(walked(0.41).unwrap() > 19.0);
    assert_eq!(walked(50.0), None);
    assert!(mesh.trace_route(start, &[start.at, goal.at], 0.39).is_some());
    assert!(mesh.trace_route(start, &[start.at, goal.at], 0.41).is_none());
}

#[test]
fn a_wall_erodes_only_its_own_floor() {
    let mesh = bridge();
    let inset = Inset::new(&mesh, 1.0);
    let walked = |[a, b]: [(f64, f64, f64); 2]| {
        let [start, goal] = [a, b].map(|(x, y, height)| spot(&mesh, x, y, height));
        length(&route_with_radius(&mesh, &inset, start, goal).unwrap())
    };
    assert!((walked([(30.0, 14.0, 0.0), (30.0, 25.0, 0.0)]) - 11.0).abs() < 1e-6, "under the bridge");
    assert!((walked([(16.0, 20.0, 1.0), (44.0, 20.0, 1.0)]) - 28.0).abs() < 1e-6, "over it");
}

#[test]
fn routes_on_two_floors_keep_the_radius() {
    let mesh = bridge();
    let rng = &mut random::seeded(1);
    let sampler = Sampler::new(&mesh);
    for radius in [0.05, 0.3, 0.7, 1.2] {
        let inset = Inset::new(&mesh, radius);
        for _ in 0..100 {
            let [start, goal] = [(); 2].map(|()| sampler.anywhere(rng).unwrap());
            let (Some(first), Some(last)) = (inset.fit(&mesh, start), inset.fit(&mesh, goal)) else {
                assert!(radius > 0.4, "only the alley is too narrow");
                continue;
            };
            check_all_planners(inset.mesh(), first, last);
            let path = route_with_radius(&mesh, &inset, start, goal).unwrap();
            let end = mesh.trace_route(start, &path, radius);
            assert!(end.is_some_and(|end| mesh.is_same_floor(&end, goal)), "{radius}: {path:?}");
        }
    }
}

#[test]
fn an_end_too_near_a_wall_is_moved_clear_and_never_through_it() {
    let mesh = mesh_of(&[".@...", ".@...", ".@..."]);
    let inset = Inset::new(&mesh, 1.4);
    let moved = inset.fit(&mesh, spot(&mesh, 2.0, 1.0, 0.0)).unwrap().at;
    assert!(moved.distance(Point::new(2.9, 1.0)) < 1e-3, "{moved:?}");
    assert_eq!(inset.fit(&mesh, spot(&mesh, 0.4, 1.0, 0.0)), None);
}

#[test]
fn a_tilted_mesh_is_inset_like_the_same_mesh_laid_level() {
    let small =
        random_meshes(40).filter(|(grid, mesh, _)| grid.map().area() < 1000 && !mesh.faces.is_empty());
    for (_, level, mut rng) in small {
        let mut tilted = Mesh::from_triangles(&Vec::from_iter(level.triangles()), |_, _| true);
        tilted.heights = level.triangles().map(|corners| corners.map(|corner| corner.x / 4.0)).collect();
        let radius = *random::pick(&mut rng, &[0.07, 0.3, 0.6, 0.9, 1.2]);
        let insets = [(&level, Inset::new(&level, radius)), (&tilted, Inset::new(&tilted, radius))];
        let areas = insets
            .each_ref()
            .map(|(_, inset)| inset.mesh().faces.iter().map(|face| face.area()).sum::<f64>());
        assert!((areas[0] - areas[1]).abs() < 1e-3, "{radius}: {areas:?}");
        let sampler = Sampler::new(&level);
        for _ in 0..20 {
            let [start, goal] = [(); 2].map(|()| sampler.anywhere(&mut rng).unwrap());
            let paths =
                insets.each_ref().map(|(original, inset)| route_with_radius(original, inset, start, goal));
            assert_eq!(paths[0].is_some(), paths[1].is_some(), "{radius}: {paths:?}");
            assert!(
                paths.iter().flatten().all(|path| level.trace_route(start, path, radius).is_some()),
                "{radius}: {paths:?}"
            );
        }
    }
}
