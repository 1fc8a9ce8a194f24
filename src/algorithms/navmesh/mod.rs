//! Navigation meshes: a walkable floor made of triangles, and routes across it.
//!
//! A [`Mesh`] is read from a PLY or OBJ file, or built from a grid map. A [`Navigator`] finds the shortest
//! route with Polyanya, or searches the graph of triangles and then smooths the result. For an agent with a
//! radius, plan on the [`Inset`] for that radius, which is the mesh eroded along its walls.
//!
//! The module uses these terms:
//!
//! - A *face* is one triangle.
//! - A *portal* is an edge that two faces share. Every other edge is a *wall*.
//! - A [`Spot`] is a point together with the face that it lies on.
//! - *Plan view* is the view from above. All lengths are measured in plan view, and heights only distinguish
//!   floors that overlap, such as a bridge and the road under it.
//!
//! ```
//! use exp::geometry::{Point, length};
//! use exp::grid::{Cell, Map};
//! use exp::navmesh::{Mesh, Navigator, Search, Smooth};
//!
//! let map = Map::from_fn(3, 2, |cell| cell != Cell::new(1, 0)).unwrap();
//! let mesh = Mesh::from_map(&map)?;
//! let [start, goal] = [0.0, 2.0].map(|x| mesh.locate(Point::new(x, 0.0).into()).unwrap());
//! let route = Navigator::default().route(&mesh, start, goal, Search::Astar, Smooth::Funnel);
//! assert!((length(&route.path().unwrap()) - (1.0 + 2f64.sqrt())).abs() < 1e-9);
//! # Ok::<(), exp::navmesh::MeshError>(())
//! ```

mod beam_tracing;
mod bvh;
mod centroid_search;
mod face;
mod files;
mod footprint;
mod from_map;
mod funnel;
mod inset;
mod mesh;
mod navigator;
mod options;
mod polyanya;
mod raycast;
mod sample;
#[cfg(test)]
pub(crate) mod tests;
mod topology;
mod triangulate;
mod validate;

pub use files::Loaded;
pub(crate) use files::{Faces, Up};
pub use inset::Inset;
pub use mesh::{Mesh, Position, Spot};
pub use navigator::{Found, Navigator};
pub use options::{Search, Smooth};
pub(crate) use sample::Sampler;

/// The reason why a mesh could not be read or built.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MeshError(String);
