//! Everything that one frame of a run's dashboard is drawn from.

use crate::model::trial::Variant;
use crate::present::dashboard::player::Player;
use crate::present::dashboard::theme::Theme;
use crate::present::dashboard::ui_state::UiState;
use crate::present::dashboard::watched::WatchedRun;
use crate::present::views::ScopedAnalysis;
use crate::present::wording::ShortNames;
use crate::results::{Manifest, TrialId};

pub struct Snapshot<'a> {
    pub watched: &'a WatchedRun,
    pub ui: &'a UiState,
    pub player: &'a Player,
    /// The findings in the selected scope.
    pub analysis: ScopedAnalysis<'a>,
    pub names: ShortNames<'a>,
    pub theme: Theme,
}

impl<'a> Snapshot<'a> {
    pub fn new(watched: &'a WatchedRun, ui: &'a UiState, player: &'a Player, theme: Theme) -> Self {
        let names = ShortNames::of(&watched.run.manifest);
        Self { watched, ui, player, analysis: watched.analysis(ui), names, theme }
    }

    pub fn manifest(&self) -> &'a Manifest {
        self.analysis.manifest()
    }

    /// The trial that is drawn on the map: the selected variant's trial on the selected case or, if no case
    /// is selected, on the latest case.
    pub fn trial(&self) -> TrialId {
        self.watched.trial(self.ui)
    }

    pub fn baseline(&self) -> &Variant {
        &self.manifest().variants[self.analysis.baseline()]
    }

    /// The selected variant.
    pub fn variant(&self) -> &Variant {
        &self.manifest().variants[self.ui.variant]
    }
}
