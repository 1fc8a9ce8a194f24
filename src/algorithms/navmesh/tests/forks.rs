//! Tests of erosion where floors fork and overlap within the agent's radius.

use std::f64::consts::TAU;

use super::*;

/// Whether a ray of `length` hits no wall in any of 48 directions. This is independent of route validation.
fn is_clear_in_all_directions(mesh: &Mesh, from: Spot, length: f64) -> bool {
    (0..48).all(|n| {
        mesh.raycast(from, from.at + Point::from_angle(TAU * f64::from(n) / 48.0) * length).is_some()
    })
}

#[test]
fn an_agent_may_stand_and_go_straight_wherever_its_own_floor_has_room() {
    let navigator = &mut Navigator::default();
    let mut clear_spots = 0;
    let mut straight_routes = 0;
    for (original, mut rng) in forked_meshes(40) {
        let radius = *random::pick(&mut rng, &[0.1, 0.3, 0.6]);
        let inset = Inset::new(&original, radius);
        let is_clear =
            |from: Spot, to: Point| original.has_clearance(&from.into(), to, Inset::safe_clearance(radius));
        let sampler = Sampler::new(&original);
        for _ in 0..60 {
            let start = sampler.anywhere(&mut rng).unwrap();
            let Some(first) = inset.fit(&original, start).filter(|first| first.at == start.at) else {
                assert!(!is_clear(start, start.at), "{radius}: {start:?} is cut off\n{}", original.to_obj());
                continue;
            };
            assert!(
                is_clear_in_all_directions(&original, start, radius),
                "{radius}: {start:?}\n{}",
                original.to_obj()
            );
            clear_spots += 1;

            let to = start.at + Point::from_angle(rng.random_range(0.0..TAU)) * rng.random_range(0.0..3.0);
            if let Some(goal) = original.raycast(start, to).filter(|_| is_clear(start, to)) {
                let path =
                    navigator.shortest(inset.mesh(), first, inset.fit(&original, goal).unwrap()).path();
                let is_straight = path.is_some_and(|path| length(&path) < start.at.distance(to) + 1e-6);
                assert!(is_straight, "{radius}: {start:?} to {to:?}\n{}", original.to_obj());
                straight_routes += 1;
            }
        }
    }
    assert!(
        clear_spots > 500 && straight_routes > 100,
        "only {clear_spots} spots and {straight_routes} lines"
    );
}

#[test]
fn every_route_passes_the_checker_and_ends_on_the_floor_of_its_goal() {
    let mut routes = 0;
    for (original, mut rng) in forked_meshes(40) {
        let radius = *random::pick(&mut rng, &[0.05, 0.2, 0.5]);
        let inset = Inset::new(&original, radius);
        let sampler = Sampler::new(&original);
        for _ in 0..20 {
            let [start, goal] = [(); 2].map(|()| sampler.anywhere(&mut rng).unwrap());
            let Some((first, last)) = inset.fit(&original, start).zip(inset.fit(&original, goal)) else {
                continue;
            };
            let shortest = Navigator::default().shortest(inset.mesh(), first, last).path();
            for path in
                shortest.into_iter().chain(route(inset.mesh(), first, last, Search::Astar, Smooth::None))
            {
                let end = original.trace_route(start, &path, radius);
                assert!(
                    end.is_some_and(|end| original.is_same_floor(&end, goal)),
                    "{radius}: {path:?}\n{}",
                    original.to_obj()
                );
                routes += 1;
            }
        }
    }
    assert!(routes > 300, "only {routes} routes");
}

#[test]
fn validation_counts_the_walls_of_a_ledge_but_not_those_above_it() {
    let mesh = Mesh::from_obj(FORKED_LEDGES).unwrap().mesh;
    let has_clearance = |height, to| mesh.has_clearance(&spot(&mesh, 4.9, 2.2, height).into(), to, 0.55);
    let to = Point::new(7.0, 1.5);
    assert!(has_clearance(-0.5, to), "below, 0.58 from its own wall and 0.22 from the one above");
    assert!(!has_clearance(0.5, Point::new(7.0, 2.5)));
}
