//! From a run's trials to figures: comparisons, rankings, effects, curves and diffs.
//!
//! [`Findings`] holds everything that a run shows, as numbers. It is computed once, saved as the folder's tables,
//! and put into words and pictures by `present`.

mod analyzed_run;
mod answer;
mod brief_answer;
mod case_result;
mod curves;
mod defaults;
pub mod diff;
mod drift;
mod effects;
mod findings;
mod limits;
mod listing;
mod map_table;
mod map_winners;
mod operators;
mod pareto;
mod preparation;
pub mod profiles;
mod ranking;
mod run_settings;
mod sample;
mod scope;
mod scorer;
mod side_by_side;
mod spec;
mod summary;
mod summary_table;
mod tables;
mod tally;
mod variation;

pub use analyzed_run::Analysis;
pub use answer::{Answer, Conclusion};
pub use brief_answer::{BriefAnswer, ConclusionKind};
pub use case_result::CaseResult;
pub use curves::{CurveRow, Effort, TimeCurveRow};
pub use effects::{EffectRow, ParameterEffect};
pub use findings::{Findings, open_with_cached_findings};
pub use limits::{LimitCheck, limits_of};
pub use listing::{ListedRun, RunDetails, list_runs};
pub use map_table::{MapCell, MapTable};
pub use map_winners::MapWinner;
pub use operators::OperatorRow;
pub use pareto::ParetoPoint;
pub use preparation::{Payoff, PreparationCost};
pub use ranking::RankingRow;
pub use run_settings::RunSetting;
pub use sample::Sample;
pub use scope::Scope;
pub use scorer::Scorer;
pub use side_by_side::{Member, SideBySide};
pub use spec::{AnalysisSpec, Band};
pub use summary::{DetailLevel, Summary, SummaryRow};
pub use tables::{restore_tables, write_tables};
pub use tally::Tally;
pub use variation::{Variation, VariationRow};
