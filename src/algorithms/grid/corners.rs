//! The corner-cutting rule.

/// Whether a diagonal step may cut the corner of a blocked cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Corners {
    /// A diagonal step needs both cells beside it free.
    #[default]
    Solid,
    /// A diagonal step needs only its two ends free.
    Cut,
}
