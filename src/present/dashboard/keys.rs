//! Every key, in one table. The help screen and the hints at the bottom are drawn from it.

use crossterm::event::KeyCode::{
    self, BackTab, Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Up,
};

use super::QuitReason;

use crate::model::terms::Terms;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Overview,
    Cases,
    Map,
    Sweep,
    Curves,
}

impl Tab {
    pub const ALL: [Self; 5] = [Self::Overview, Self::Cases, Self::Map, Self::Sweep, Self::Curves];

    pub fn name(self, terms: Terms) -> String {
        if self == Self::Map && !terms.has_maps() {
            "Output".into()
        } else {
            terms.reword(&format!("{self:?}"))
        }
    }
}

/// What a key does. A number is a count of steps, and is negative for steps back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Open(Tab),
    Tab(isize),
    Variant(isize),
    Map(isize),
    Case(isize),
    /// Moves along the tab's own list: the cases if it shows cases, and otherwise the variants.
    Jump(isize),
    /// Goes from a variant to its cases, or from a case to its map.
    DrillDown,
    Sort,
    Metric,
    Axes,
    Filter,
    Pin,
    Zoom(i8),
    Pan(i8, i8),
    WholeMap,
    NextRepeat,
    OverlayRepeats,
    Replay,
    Frame(isize),
    Pause,
    Errors,
    Help,
    Leave,
}

pub struct Binding {
    pub label: &'static str,
    pub help: &'static str,
    /// A word for the bottom line of the screen. If it is empty, the key is listed only in the help.
    pub hint: &'static str,
    pub tabs: &'static [Tab],
    pub keys: &'static [(KeyCode, Action)],
}

impl Binding {
    /// Whether the key does anything in a run with these terms. Output can be scrolled, but it is no picture.
    pub fn applies_to(&self, terms: Terms) -> bool {
        let needs_a_map =
            matches!(self.keys[0].1, Action::Zoom(_) | Action::Replay | Action::Frame(_) | Action::Axes);
        terms.has_maps() || !needs_a_map
    }
}

const ANY: &[Tab] = &Tab::ALL;
const LISTS: &[Tab] = &[Tab::Overview, Tab::Sweep, Tab::Curves];
const CASES: &[Tab] = &[Tab::Cases, Tab::Map];
const MAP: &[Tab] = &[Tab::Map];

const fn bind(
    label: &'static str,
    help: &'static str,
    hint: &'static str,
    tabs: &'static [Tab],
    keys: &'static [(KeyCode, Action)],
) -> Binding {
    Binding { label, help, hint, tabs, keys }
}

#[rustfmt::skip]
pub const BINDINGS: &[Binding] = &[
    bind("1 2 3 4 5 Tab", "go to a tab, or the next one", "", ANY, &[
        (Char('1'), Action::Open(Tab::Overview)), (Char('2'), Action::Open(Tab::Cases)),
        (Char('3'), Action::Open(Tab::Map)), (Char('4'), Action::Open(Tab::Sweep)),
        (Char('5'), Action::Open(Tab::Curves)), (KeyCode::Tab, Action::Tab(1)), (BackTab, Action::Tab(-1)),
    ]),
    bind("↑↓", "previous or next variant", "variant", ANY,
        &[(Up, Action::Variant(-1)), (Down, Action::Variant(1))]),
    bind("←→", "previous or next map", "map", LISTS, &[(Left, Action::Map(-1)), (Right, Action::Map(1))]),
    bind("←→", "previous or next case", "case", CASES, &[(Left, Action::Case(-1)), (Right, Action::Case(1))]),
    bind("[ ]", "previous or next map", "", ANY, &[(Char('['), Action::Map(-1)), (Char(']'), Action::Map(1))]),
    bind("PgUp PgDn Home End", "move by 10, or to the first or the last", "", ANY, &[
        (PageUp, Action::Jump(-10)), (PageDown, Action::Jump(10)),
        (Home, Action::Jump(isize::MIN)), (End, Action::Jump(isize::MAX)),
    ]),
    bind("Enter", "open a variant's cases, or one case", "open",
        &[Tab::Overview, Tab::Cases, Tab::Sweep], &[(Enter, Action::DrillDown)]),
    bind("s", "sort by the next metric, or by rank", "sort", &[Tab::Overview], &[(Char('s'), Action::Sort)]),
    bind("s", "sort the cases worst first, or by number", "worst first", &[Tab::Cases], &[(Char('s'), Action::Sort)]),
    bind("m", "next metric", "metric", &[Tab::Cases, Tab::Sweep, Tab::Curves], &[(Char('m'), Action::Metric)]),
    bind("x", "next pair of swept parameters", "axes", &[Tab::Sweep], &[(Char('x'), Action::Axes)]),
    bind("x", "plot against path length or map size", "axis", &[Tab::Curves], &[(Char('x'), Action::Axes)]),
    bind("p", "pin or unpin this variant's curves", "pin", &[Tab::Curves], &[(Char('p'), Action::Pin)]),
    bind("/", "filter the variants by name", "filter", ANY, &[(Char('/'), Action::Filter)]),
    bind("r", "start or end the trial's replay", "replay", MAP, &[(Char('r'), Action::Replay)]),
    bind(", .", "pause the replay; step back or forward", "", MAP,
        &[(Char(','), Action::Frame(-1)), (Char('.'), Action::Frame(1))]),
    bind("+ - 0", "zoom in, out, or to the whole map", "zoom", MAP, &[
        (Char('+'), Action::Zoom(1)), (Char('='), Action::Zoom(1)), (Char('-'), Action::Zoom(-1)),
        (Char('0'), Action::WholeMap),
    ]),
    bind("hjkl", "pan left, down, up, right", "pan", MAP, &[
        (Char('h'), Action::Pan(-1, 0)), (Char('j'), Action::Pan(0, 1)),
        (Char('k'), Action::Pan(0, -1)), (Char('l'), Action::Pan(1, 0)),
    ]),
    bind("n o", "next repeat; overlay all repeats", "repeats", MAP,
        &[(Char('n'), Action::NextRepeat), (Char('o'), Action::OverlayRepeats)]),
    bind("space", "pause or continue the run", "pause", ANY, &[(Char(' '), Action::Pause)]),
    bind("e", "list the trials that ended in error", "", ANY, &[(Char('e'), Action::Errors)]),
    bind("?", "show this help", "help", ANY, &[(Char('?'), Action::Help)]),
    bind("q", "leave; asks whether to stop a live run", "leave", ANY, &[(Char('q'), Action::Leave), (Esc, Action::Leave)]),
];

/// What a key means when the user is asked what to do with a live run. `None` cancels leaving.
pub fn quit_choice(key: KeyCode) -> Option<QuitReason> {
    match key {
        Char('k' | 'q') | Enter => Some(QuitReason::Leave),
        Char('s') => Some(QuitReason::Stop),
        _ => None,
    }
}

pub fn action(key: KeyCode, tab: Tab) -> Option<Action> {
    let mut keys =
        BINDINGS.iter().filter(|binding| binding.tabs.contains(&tab)).flat_map(|binding| binding.keys);
    keys.find(|(bound, _)| *bound == key).map(|&(_, action)| action)
}
