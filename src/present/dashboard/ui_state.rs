//! What the user has selected in a run's dashboard.

use super::ViewerRole;
use super::canvas::Camera;
use super::keys::Tab;
use crate::analysis::Scope;
use crate::model::metric::MetricId;
use crate::present::Repeats;
use crate::results::Manifest;

#[derive(Clone, Debug, PartialEq)]
pub struct UiState {
    pub role: ViewerRole,
    /// Whether the run was opened from the race of its tuning.
    pub is_follow_up: bool,
    pub tab: Tab,
    pub scope: Scope,
    pub variant: usize,
    /// Whether the selection follows the best contender. It does until the user selects a variant.
    pub follows_best: bool,
    /// The variants whose curves stay on screen beside the selected variant's.
    pub pinned: Vec<usize>,
    /// Only the variants whose names match this pattern are listed.
    pub filter: String,
    pub is_typing_filter: bool,
    /// The metric that the Cases, Sweep and Curves tabs show.
    pub metric: MetricId,
    /// The metric that orders the variants. `None` orders them by rank.
    pub sort: Option<MetricId>,
    pub worst_first: bool,
    /// The selected map and case. `None` follows the latest case.
    pub case: Option<(usize, usize)>,
    pub repeat: usize,
    pub repeats: Repeats,
    pub camera: Camera,
    /// How often the user has switched axes. Each chart takes this modulo its number of choices.
    pub axes: usize,
    pub overlay: Option<Overlay>,
    /// A message that is shown until the next key.
    pub notice: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Help,
    Errors,
    /// Asks whether to stop a live run.
    ConfirmQuit,
}

impl UiState {
    pub fn new(manifest: &Manifest, objective: MetricId, role: ViewerRole) -> Self {
        Self {
            role,
            is_follow_up: false,
            tab: Tab::Overview,
            scope: Scope::widest(manifest),
            variant: usize::from(manifest.variants.len() > 1),
            follows_best: true,
            pinned: Vec::new(),
            filter: String::new(),
            is_typing_filter: false,
            metric: objective,
            sort: None,
            worst_first: false,
            case: None,
            repeat: 0,
            repeats: Repeats::One,
            camera: Camera::default(),
            axes: 0,
            overlay: None,
            notice: None,
        }
    }
}
