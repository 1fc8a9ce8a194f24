//! The costs that a map may have. Each distinct cost gets a number, its *kind*, so that a cell takes one
//! byte.

/// The kind of a blocked cell.
pub const BLOCKED: u8 = 0;

/// What a letter, number, colour or tile of a level stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    Blocked,
    Costs(f64),
}

impl Ground {
    pub const PLAIN: Self = Self::Costs(1.0);

    /// The meaning of a letter in a `.map` file whose header gives it no cost.
    pub fn of_letter(letter: char) -> Option<Self> {
        match letter {
            '.' | 'G' | 'S' | 'E' => Some(Self::PLAIN),
            '@' | 'O' | 'T' | 'W' => Some(Self::Blocked),
            _ => None,
        }
    }
}

/// Why a map cannot have the costs that it was given.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CostError {
    /// This cost is not from 0.1 to 100.
    #[error("a cost of {0} is out of range; costs run from 0.1 to 100")]
    OutOfRange(f64),
    /// There are more than 255 different costs.
    #[error("a map may have at most 255 different costs; round them")]
    TooMany,
}

/// Returns `cost` if it is in the allowed range.
pub fn checked_cost(cost: f64) -> Result<f64, CostError> {
    if (0.1..=100.0).contains(&cost) { Ok(cost) } else { Err(CostError::OutOfRange(cost)) }
}

/// The distinct costs of a map that is being built. Kinds are numbered from 1, in order of first appearance.
#[derive(Default)]
pub struct Legend(Vec<f64>);

impl Legend {
    /// The kind that stands for `cost`. A cost that is new gets the next number.
    pub fn kind_of(&mut self, cost: f64) -> Result<u8, CostError> {
        let index = self.0.iter().position(|&known| known == cost).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(checked_cost(cost)?);
        }
        u8::try_from(index + 1).map_err(|_| CostError::TooMany)
    }

    pub fn kind_of_ground(&mut self, ground: Ground) -> Result<u8, CostError> {
        match ground {
            Ground::Blocked => Ok(BLOCKED),
            Ground::Costs(cost) => self.kind_of(cost),
        }
    }

    /// Renumbers `kinds` in order of increasing cost, so that equal maps are stored identically. Returns the
    /// cost of each kind.
    pub fn sort(self, kinds: &mut [u8]) -> Vec<f64> {
        let mut sorted = if self.0.is_empty() { vec![1.0] } else { self.0.clone() };
        if !sorted.is_sorted() {
            sorted.sort_by(f64::total_cmp);
            let ranks = self.0.iter().map(|cost| sorted.partition_point(|other| other <= cost) as u8);
            let renumbered: Vec<_> = std::iter::once(BLOCKED).chain(ranks).collect();
            for kind in kinds {
                *kind = renumbered[usize::from(*kind)];
            }
        }
        sorted.insert(0, 1.0);
        sorted
    }
}
