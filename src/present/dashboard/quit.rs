//! How the dashboard ends, and what that means for the run.

/// The relation between the viewer and the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewerRole {
    /// The viewer started the run, so Ctrl-C stops the run too.
    Owner,
    Spectator,
}

/// Why the dashboard closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuitReason {
    /// The user left. A live run goes on.
    Leave,
    /// The user wants the run stopped.
    Stop,
    /// Ctrl-C or SIGTERM.
    Interrupt,
    /// The terminal was closed, or its connection was lost.
    HungUp,
}
