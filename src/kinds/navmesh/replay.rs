//! The replay of a trial: the search tree growing from the start, then the raw route, then the smoothed
//! route.

use super::planner::Planner;
use crate::algorithms::geometry::{self, Point};
use crate::algorithms::navmesh::{Inset, Navigator, Search, Smooth, Spot};
use crate::kinds::routes::draw_routes;
use crate::maps::mesh::MeshMap;
use crate::model::scene::{Ink, Replay, Scene, Shape};

const SEARCH_FRAMES: usize = 30;

/// The maximum number of tree edges in a frame. More would hide the map.
const MAX_TREE_EDGES: usize = 2000;

pub fn search(floor: &MeshMap, planner: &Planner, case: &[Spot; 2]) -> Option<Replay> {
    let inset = planner.erode(&floor.mesh);
    let navigator = &mut Navigator::default();
    let unsmoothed = Planner { smooth: Smooth::None, ..*planner };
    let raw = unsmoothed.solve(&floor.mesh, inset.as_ref(), case, navigator).path()?;
    let answer = planner.solve(&floor.mesh, inset.as_ref(), case, navigator).path()?;
    let tree = navigator.search_tree(inset.as_ref().map_or(&floor.mesh, Inset::mesh));

    let frame = |expanded: usize, route: &[Point], caption: String| {
        let mut scene = Scene { caption, ..floor.scene() };
        let branches = tree[..expanded].iter().step_by(tree.len().div_ceil(MAX_TREE_EDGES).max(1));
        scene.shapes.extend(branches.map(|&ends| Shape::Line { points: ends.into(), ink: Ink::Faint }));
        scene.shapes.push(Shape::Route { points: route.into(), ink: Ink::Contender });
        scene.add_legend_entry(Ink::Faint, "search");
        scene.add_legend_entry(Ink::Contender, "route");
        draw_routes(&mut scene, &[], case[0].at(), case[1].at());
        (scene, expanded as f64)
    };

    let (nodes, curve_name) = match planner.search {
        Search::Polyanya => ("corners", "corners reached"),
        _ => ("faces", "faces expanded"),
    };
    let steps = (0..tree.len()).step_by(tree.len().div_ceil(SEARCH_FRAMES).max(1));
    let mut frames: Vec<_> = steps
        .map(|expanded| frame(expanded, &[], format!("the nearest {expanded} of {} {nodes}", tree.len())))
        .collect();
    frames.push(frame(
        tree.len(),
        &raw,
        format!("route before smoothing, length {:.1}", geometry::length(&raw)),
    ));
    frames.push(frame(tree.len(), &answer, format!("final route, length {:.1}", geometry::length(&answer))));

    let (frames, curve) = frames.into_iter().unzip();
    Some(Replay::new(frames, curve_name, curve, geometry::write_route(&answer)))
}
