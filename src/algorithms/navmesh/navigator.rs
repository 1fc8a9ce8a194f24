//! Route planning: runs a search, and then smooths its result.

use super::centroid_search::CentroidSearch;
use super::face::{FaceId, portal_waypoint};
use super::polyanya::Polyanya;
use super::{Mesh, Search, Smooth, Spot, funnel};
use crate::algorithms::geometry::Point;

/// The result of planning.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    /// The waypoints from the start to the goal, or `None` if the two are not connected. Each waypoint has
    /// line of sight to the next.
    pub waypoints: Option<Vec<Spot>>,
    /// The number of face expansions. [`Navigator::shortest`] may expand a face more than once.
    pub expansions: usize,
}

impl Found {
    /// The waypoints in plan view.
    pub fn path(&self) -> Option<Vec<Point>> {
        Some(self.waypoints.as_ref()?.iter().map(|spot| spot.at).collect())
    }
}

/// Plans routes on any mesh. Keep one for each thread: it reuses its buffers, but no search affects the next.
#[derive(Default)]
pub struct Navigator {
    centroid_search: CentroidSearch,
    polyanya: Polyanya,
}

impl Navigator {
    /// Finds a route between two spots of `mesh` with `search`, and smooths it with `smooth`. With
    /// [`Search::Polyanya`], this is the same as [`shortest`](Self::shortest).
    pub fn route(&mut self, mesh: &Mesh, start: Spot, goal: Spot, search: Search, smooth: Smooth) -> Found {
        if search == Search::Polyanya {
            return self.shortest(mesh, start, goal);
        }
        if !mesh.connects(start, goal) {
            return Found::default();
        }

        let (nodes, expansions) = self.centroid_search.search(mesh, start, goal, search);
        let waypoints = match smooth {
            Smooth::None => with_portal_waypoints(mesh, &nodes, search),
            Smooth::Sight => smooth_by_sight(mesh, &with_portal_waypoints(mesh, &nodes, search)),
            Smooth::Funnel => {
                let portal = |&[face, next]: &[FaceId; 2]| {
                    Some(mesh.face(face).portal_to(next)?.map(|at| Spot { at, face }))
                };
                funnel::string_pull(start, corridor(mesh, &nodes).array_windows().filter_map(portal), goal)
            }
        };
        Found { waypoints: Some(waypoints), expansions }
    }

    /// Finds the shortest possible route between two spots of `mesh`, with Polyanya.
    pub fn shortest(&mut self, mesh: &Mesh, start: Spot, goal: Spot) -> Found {
        if !mesh.connects(start, goal) {
            return Found::default();
        }

        let (waypoints, expansions) = self.polyanya.search(mesh, start, goal);
        Found { waypoints, expansions }
    }

    /// The edges of the latest search trees on `mesh`, in order of cost from the start. They join centroids
    /// after a search over faces, and corners after Polyanya.
    pub(crate) fn search_tree(&self, mesh: &Mesh) -> Vec<[Point; 2]> {
        let between_centroids =
            |(face, parent, cost)| ([parent, face].map(|face| mesh.face(face).centroid), cost);
        let mut branches: Vec<_> =
            self.centroid_search.expanded().map(between_centroids).chain(self.polyanya.reached()).collect();
        branches.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        branches.into_iter().map(|(line, _)| line).collect()
    }
}

/// Adds the midpoint of a portal wherever the straight line between two consecutive nodes would miss it.
fn with_portal_waypoints(mesh: &Mesh, nodes: &[Spot], search: Search) -> Vec<Spot> {
    let mut waypoints = vec![nodes[0]];
    for &[from, to] in nodes.array_windows() {
        let via = mesh
            .face(from.face)
            .portal_to(to.face)
            .and_then(|portal| portal_waypoint(from.at, portal, to.at));
        if let Some(at) = via
            && (search != Search::Theta || !mesh.sees(from, to))
        {
            waypoints.push(Spot { at, face: to.face });
        }
        waypoints.push(to);
    }
    waypoints
}

/// Line-of-sight smoothing: drops each waypoint whose predecessor can see its successor.
fn smooth_by_sight(mesh: &Mesh, waypoints: &[Spot]) -> Vec<Spot> {
    let mut kept: Vec<Spot> = Vec::new();
    for &next in waypoints {
        while matches!(kept[..], [.., before, _] if mesh.sees(before, next)) {
            kept.pop();
        }
        kept.push(next);
    }
    kept
}

/// The faces that a route passes through, each a neighbour of the one before.
fn corridor(mesh: &Mesh, nodes: &[Spot]) -> Vec<FaceId> {
    let mut faces = vec![nodes[0].face];
    let mut enter = |face| match faces[..] {
        // Theta* may visit a centroid and return through the same portal. Remove that detour.
        [.., before, _] if before == face => faces.truncate(faces.len() - 1),
        _ => faces.push(face),
    };

    for &[from, to] in nodes.array_windows() {
        if mesh.face(from.face).portal_to(to.face).is_some() {
            enter(to.face);
        } else if let Some(crossed) = mesh.faces_crossed(from, to) {
            for &face in &crossed[1..] {
                enter(face);
            }
        }
    }
    faces
}
