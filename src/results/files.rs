//! The names of a result folder's files.

pub const MANIFEST: &str = "manifest.json";
pub const CASES: &str = "cases.csv";
pub const VARIANTS: &str = "variants.csv";
pub const TRIALS: &str = "trials.csv";
pub const PATHS: &str = "paths.csv";
pub const TRACES: &str = "traces.csv";
pub const TIMES: &str = "timing/trials.csv";
pub const OUTPUT: &str = "timing/output.csv";
pub const TIMED_TRACES: &str = "timing/traces.csv";

/// The subfolder with copies of the files that users' programs list.
pub const PROGRAMS: &str = "programs";
pub const CHANGED_FILES: &str = "changed-files.txt";
pub const LOCATIONS: &str = "timing/programs.json";
pub const STDERR_LOG: &str = "timing/stderr.log";

pub const SUMMARY: &str = "summary.csv";
pub const TIME_SUMMARY: &str = "timing/summary.csv";
pub const RANKING: &str = "ranking.csv";
pub const TIME_RANKING: &str = "timing/ranking.csv";
pub const EFFECTS: &str = "effects.csv";
pub const TIME_EFFECTS: &str = "timing/effects.csv";
pub const PREPARATION: &str = "timing/preparation.csv";
pub const VARIATION: &str = "variation.csv";
pub const CURVES: &str = "curves.csv";
pub const OPERATORS: &str = "operators.csv";
pub const TIME_CURVES: &str = "timing/curves.csv";
pub const FINDINGS: &str = "timing/findings.json";
pub const ANSWER: &str = "timing/answer.json";
pub const CHECKSUMS: &str = "checksums.csv";
pub const TIME_CHECKSUMS: &str = "timing/checksums.csv";

pub const RACE: &str = "race.json";
pub const RACE_TRIALS: &str = "race.csv";
pub const RACE_TIMES: &str = "timing/race.csv";
pub const CANDIDATES: &str = "candidates.csv";
pub const CHANGES: &str = "changes.csv";
pub const BEST: &str = "best.yaml";
/// `CONFIRM`, `TEST` and `UNDONE` are subfolders, and each is a result folder itself.
pub const CONFIRM: &str = "confirm";
pub const TEST: &str = "test";
pub const UNDONE: &str = "undone";

/// The files that a tuning's folder has instead of a run's tables.
pub const TUNING: &[&str] =
    &[RACE, RACE_TRIALS, RACE_TIMES, CANDIDATES, CHANGES, BEST, CONFIRM, TEST, UNDONE];

/// The files that hold the inputs and the measurements of a tuning's race.
pub const RACE_SOURCES: &[&str] = &[MANIFEST, CASES, RACE, RACE_TRIALS, RACE_TIMES];

/// The files that hold the inputs and the measurements.
pub const SOURCES: &[&str] = &[MANIFEST, CASES, VARIANTS, TRIALS, PATHS, TRACES, TIMES, TIMED_TRACES, OUTPUT];

/// The files that are computed from the [`SOURCES`], and so can be written again.
pub const DERIVED: &[&str] = &[
    SUMMARY,
    TIME_SUMMARY,
    RANKING,
    TIME_RANKING,
    EFFECTS,
    TIME_EFFECTS,
    PREPARATION,
    VARIATION,
    CURVES,
    OPERATORS,
    TIME_CURVES,
    FINDINGS,
    ANSWER,
];
