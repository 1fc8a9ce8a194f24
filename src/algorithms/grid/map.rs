//! A map: which cells are free, and what each free cell costs.

use super::legend::{BLOCKED, CostError, Legend};
use super::{Cell, Corners};

/// The most cells a map may have along either side.
pub const MAX_SIDE: u16 = 8192;

/// A rectangle of blocked and free cells. The free cells may have [costs](Self::with_costs).
///
/// A map parses from, and displays as, a Moving AI `.map` file. For each cost other than 1, the header has an
/// extra line such as `cost a 2.5`.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    width: u16,
    height: u16,
    /// Each cell's *kind*, row by row. A kind is an index into `costs`.
    kinds: Vec<u8>,
    /// The cost of each kind: 1 for blocked cells, and then the costs of the free cells in increasing order.
    costs: Vec<f64>,
}

/// Equality is reflexive because no cost is NaN.
impl Eq for Map {}

impl Map {
    /// A map whose free cells are those that `is_free` accepts. `None` unless both sides are 1 to 8,192.
    pub fn from_fn(width: u16, height: u16, mut is_free: impl FnMut(Cell) -> bool) -> Option<Self> {
        let fits = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
        let kinds = cells(width, height).map(|cell| u8::from(is_free(cell)));
        fits.then(|| Self { width, height, kinds: kinds.collect(), costs: vec![1.0; 2] })
    }

    /// The same map, in which each free cell has the cost that `cost` returns. Costs run from 0.1 to 100, and
    /// ordinary ground costs 1.
    pub fn with_costs(self, mut cost: impl FnMut(Cell) -> f64) -> Result<Self, CostError> {
        let mut legend = Legend::default();
        let kind = |cell| if self.is_free(cell) { legend.kind_of(cost(cell)) } else { Ok(BLOCKED) };
        let kinds = self.cells().map(kind).collect::<Result<_, _>>()?;
        Ok(Self::from_kinds(self.width, self.height, kinds, legend))
    }

    /// The same map, in which every cell that `keeps` rejects is blocked.
    pub(crate) fn restricted_to(&self, keeps: impl Fn(Cell) -> bool) -> Self {
        let kept = |(cell, &kind)| if keeps(cell) { kind } else { BLOCKED };
        let kinds = self.cells().zip(&self.kinds).map(kept).collect();
        // The costs are numbered again, because the last cell with some cost may now be blocked.
        Self { kinds, costs: self.costs.clone(), ..*self }
            .with_costs(|cell| self.cost(cell))
            .expect("these costs are already in a map")
    }

    pub(crate) fn from_kinds(width: u16, height: u16, mut kinds: Vec<u8>, legend: Legend) -> Self {
        let costs = legend.sort(&mut kinds);
        Self { width, height, kinds, costs }
    }

    /// The number of columns.
    pub fn width(&self) -> u16 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u16 {
        self.height
    }

    /// Whether `cell` is inside the map and not blocked.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.contains(cell) && self.kinds[self.index(cell)] != BLOCKED
    }

    /// The cost per unit of length in `cell`. A blocked cell, or one outside the map, counts as 1.
    pub fn cost(&self, cell: Cell) -> f64 {
        if self.contains(cell) { self.costs[usize::from(self.kinds[self.index(cell)])] } else { 1.0 }
    }

    /// Whether any free cell costs other than 1.
    pub fn has_costs(&self) -> bool {
        self.costs() != [1.0]
    }

    /// The distinct costs of the free cells, in increasing order. Never empty.
    pub(crate) fn costs(&self) -> &[f64] {
        &self.costs[1..]
    }

    /// Each cell's kind, row by row: 0 if the cell is blocked, and otherwise 1 plus its index in
    /// [`costs`](Self::costs).
    pub(crate) fn kinds(&self) -> &[u8] {
        &self.kinds
    }

    pub(super) fn cost_by_kind(&self) -> &[f64] {
        &self.costs
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    pub(crate) fn area(&self) -> usize {
        self.kinds.len()
    }

    /// A cell's index in any array that covers the map row by row.
    pub(crate) fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.width) + usize::from(cell.x)
    }

    /// Every cell, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        cells(self.width, self.height)
    }

    /// Makes a cell free or blocked, in a map without costs. Does nothing for a cell outside the map.
    pub(super) fn set(&mut self, cell: Cell, free: bool) {
        if self.contains(cell) {
            let index = self.index(cell);
            self.kinds[index] = free.into();
        }
    }

    /// Whether walls allow a step between two neighbouring cells.
    pub(crate) fn can_step(&self, from: Cell, to: Cell, corners: Corners) -> bool {
        let sides = || self.is_free(Cell::new(from.x, to.y)) && self.is_free(Cell::new(to.x, from.y));
        self.is_free(from) && self.is_free(to) && (corners == Corners::Cut || sides())
    }
}

fn cells(width: u16, height: u16) -> impl Iterator<Item = Cell> {
    (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
}
