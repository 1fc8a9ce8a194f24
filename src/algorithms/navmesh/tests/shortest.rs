//! Compares Polyanya with Dijkstra's algorithm on a visibility graph. Route validation decides visibility.

use super::*;

struct VisibilityGraph<'a> {
    mesh: &'a Mesh,
    /// Every vertex, once for each floor that has it.
    vertices: Vec<Spot>,
    lengths: Vec<Vec<f64>>,
}

/// The straight-line distance between two spots, or infinity if a wall is in the way.
fn visible_distance(mesh: &Mesh, from: Spot, to: Spot) -> f64 {
    let end = mesh.trace_route(from, &[from.at, to.at], 0.0);
    let is_there = |end| mesh.is_same_floor(&end, to);
    if end.is_some_and(is_there) { from.at.distance(to.at) } else { f64::INFINITY }
}

impl<'a> VisibilityGraph<'a> {
    fn new(mesh: &'a Mesh) -> Self {
        let mut vertices: Vec<Spot> = Vec::new();
        for vertex in
            (0..).zip(mesh.triangles()).flat_map(|(face, corners)| corners.map(|at| Spot { at, face }))
        {
            if !vertices
                .iter()
                .any(|&known| known.at == vertex.at && mesh.is_same_floor(&known.into(), vertex))
            {
                vertices.push(vertex);
            }
        }
        let lengths =
            vertices.iter().map(|&a| vertices.iter().map(|&b| visible_distance(mesh, a, b)).collect());
        Self { mesh, lengths: lengths.collect(), vertices }
    }

    fn shortest(&self, start: Spot, goal: Spot) -> f64 {
        let mut open: Vec<_> =
            self.vertices.iter().map(|&to| visible_distance(self.mesh, start, to)).enumerate().collect();
        let mut best = visible_distance(self.mesh, start, goal);
        while let Some(nearest) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
            let (vertex, so_far) = open.swap_remove(nearest);
            if so_far >= best {
                break;
            }
            best = best.min(so_far + visible_distance(self.mesh, self.vertices[vertex], goal));
            for (other, cost) in &mut open {
                *cost = cost.min(so_far + self.lengths[vertex][*other]);
            }
        }
        best
    }
}

/// A random spot that is likely to be a degenerate case: at a vertex or on an edge, and sometimes inside a
/// face.
fn degenerate_spot(mesh: &Mesh, rng: &mut Rng) -> Spot {
    let face = random::index(rng, mesh.faces.len());
    let [a, b, c] = [(); 3].map(|()| *random::pick(rng, &mesh.faces[face].vertices));
    let [along, across] = [(); 2].map(|()| *random::pick(rng, &[0.0, 0.5, 0.3]));
    Spot { at: a.lerp(b, along).lerp(c, across), face: face as u32 }
}

/// Checks 20 random routes, and returns how many had a turn. Meshes too large for the graph are skipped.
fn check_against_graph(mesh: &Mesh, navigator: &mut Navigator, rng: &mut Rng) -> usize {
    if !(1..150).contains(&mesh.faces.len()) {
        return 0;
    }

    let graph = VisibilityGraph::new(mesh);
    let turns = |_: &usize| {
        let [start, goal] = [(); 2].map(|()| degenerate_spot(mesh, rng));
        let expected = graph.shortest(start, goal);
        let Some(route) = navigator.shortest(mesh, start, goal).waypoints else {
            assert_eq!(expected, f64::INFINITY, "no route from {start:?} to {goal:?}");
            return false;
        };
        let found: f64 = route.array_windows().map(|&[from, to]| visible_distance(mesh, from, to)).sum();
        assert!((found - expected).abs() < 1e-6, "{found} and not {expected}: {route:?}");
        assert_eq!((route[0], route[route.len() - 1]), (start, goal));
        assert!(route.array_windows().all(|&[from, to]| mesh.sees(from, to)), "{route:?}");
        route.len() > 2
    };
    (0..20).filter(turns).count()
}

#[test]
fn polyanya_is_optimal_on_grid_maps_with_many_collinear_vertices() {
    let navigator = &mut Navigator::default();
    let check = |(_, mesh, mut rng)| check_against_graph(&mesh, navigator, &mut rng);
    let turning: usize = random_meshes(60).map(check).sum();
    assert!(turning > 50, "only {turning} routes turn");
}

#[test]
fn polyanya_is_optimal_on_floors_that_fork() {
    let navigator = &mut Navigator::default();
    let check = |(mesh, mut rng)| check_against_graph(&mesh, navigator, &mut rng);
    let turning: usize = forked_meshes(40).chain([(bridge(), random::seeded(0))]).map(check).sum();
    assert!(turning > 200, "only {turning} routes turn");
}

#[test]
fn polyanya_is_optimal_on_eroded_meshes() {
    let navigator = &mut Navigator::default();
    let check =
        |(original, mut rng)| check_against_graph(Inset::new(&original, 0.6).mesh(), navigator, &mut rng);
    let turning: usize = forked_meshes(20).map(check).sum();
    assert!(turning > 20, "only {turning} routes turn");
}

#[test]
fn polyanya_turns_at_a_vertex_that_a_floor_winds_around_twice() {
    let rim = ["2 0 0", "0 1 -2", "-2 2 0", "0 3 2", "2 4 0", "0 3 -2", "-2 1 0", "0 0 2"];
    let vertices = rim.map(|vertex| format!("v {vertex}\n")).concat();
    let faces: String = (0..8).map(|n| format!("f 9 {} {}\n", n + 1, (n + 1) % 8 + 1)).collect();
    let mesh = Mesh::from_obj(&format!("{vertices}v 0 2 0\n{faces}")).unwrap().mesh;
    let [under, over] = [1.0, 3.0].map(|height| spot(&mesh, 1.0, 0.0, height));
    assert_eq!(length(&Navigator::default().shortest(&mesh, under, over).path().unwrap()), 2.0);
}
