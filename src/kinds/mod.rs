//! The kinds of experiment. Each kind is an [`Adapter`] that connects some algorithms to the rest of exp. The rest of
//! exp sees only the type-erased [`Kind`], which deals in cases, trials, named metrics and scenes.

mod adapter;
mod call;
mod catalogue;
mod duel;
mod erased;
mod measures;
mod navmesh;
mod pathfinding;
mod planner_entry;
mod program;
mod routes;
mod siege;
mod towers;
mod trace_recorder;
mod validation;

pub use adapter::{
    Adapter, CaseFile, Detail, KindInfo, MeasureContext, NoSettings, Placeholders, SavedTrial,
};
pub use call::Call;
pub use catalogue::{all, named, register};
pub use erased::{BuiltPlanner, DynMap, DynPrepared, Kind, Solver, kind};
pub use measures::Measures;
pub use pathfinding::{Case, OwnPlanner, Plan, Rule, TracePoint};
pub use planner_entry::{PlannerEntry, PlannerInfo};
pub use validation::{ExperimentMeasures, measures_of, validate_variants};
