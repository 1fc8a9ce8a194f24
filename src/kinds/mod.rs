//! The kinds of experiment. Each is one [`Adapter`] between some algorithms and the rest of exp, which
//! sees only a [`Kind`]: cases, trials, named metrics and scenes.

mod adapter;
mod admission;
mod catalogue;
mod duel;
mod erased;
mod measures;
mod navmesh;
mod pathfinding;
mod routes;
mod siege;
mod table;
mod towers;

pub use adapter::{Adapter, Detail, KindInfo, MeasureContext, NoSettings, SavedTrial};
pub use admission::{Admitted, admit_all, measures_of};
pub use catalogue::{all, named, register};
pub use erased::{BuiltPlanner, DynMap, DynPrepared, Kind, Solver, kind};
pub use measures::Measures;
pub use pathfinding::{Case, OwnPlanner, Plan, Rule};
pub use table::{PlannerEntry, PlannerInfo};
