//! What the user has chosen to look at.

use super::canvas::Camera;
use super::keys::Tab;
use crate::model::metric::MetricId;

use super::ViewerRole;
use crate::analysis::Scope;
use crate::present::Repeats;
use crate::results::Manifest;

#[derive(Clone, Debug, PartialEq)]
pub struct UiState {
    pub role: ViewerRole,
    pub tab: Tab,
    pub scope: Scope,
    pub variant: usize,
    /// Until the user chooses a variant, the best contender is the chosen one.
    pub follows_best: bool,
    /// Variants whose curves stay beside the chosen one's.
    pub pinned: Vec<usize>,
    /// Only the variants whose names match it are listed.
    pub filter: String,
    pub is_typing_filter: bool,
    /// On the Cases, Sweep and Curves tabs.
    pub metric: MetricId,
    /// The metric that orders the variants; without one, they go by rank.
    pub sort: Option<MetricId>,
    pub worst_first: bool,
    /// A map and a case on it; without one, the latest.
    pub case: Option<(usize, usize)>,
    pub repeat: usize,
    pub repeats: Repeats,
    pub camera: Camera,
    /// Counts through the choices of axes.
    pub axes: usize,
    pub overlay: Option<Overlay>,
    /// Shown until the next key.
    pub notice: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Help,
    Errors,
    /// Asks what is to become of a live run.
    Leaving,
}

impl UiState {
    pub fn new(manifest: &Manifest, objective: MetricId, role: ViewerRole) -> Self {
        Self {
            role,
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
