//! A map stored as one bit per cell, so that one operation tests a whole run of cells.

use super::{Cell, Direction, Map};

/// The free cells of a map, laid out so that consecutive bits follow one direction of travel.
///
/// A *lane* is a row or a column in that direction, and a *position* is the index of a bit. The map is padded
/// with blocked cells on all four sides. So a scan always stops, and may read one cell to any side without a
/// bounds check.
pub struct BitGrid {
    bytes: Vec<u8>,
    lane_stride: usize,
    /// A cell's position is `origin + x * x_stride + y * y_stride`.
    origin: isize,
    x_stride: isize,
    y_stride: isize,
}

impl BitGrid {
    /// The number of valid low bits in a [`window`](Self::window): 64, less a shift of up to 7.
    pub const WINDOW: u32 = 57;

    pub fn new(map: &Map, travel: Direction) -> Self {
        let (width, height) = (map.width() as isize, map.height() as isize);
        let (dx, dy) = travel.offset();
        let (length, lanes) = if dx != 0 { (width, height) } else { (height, width) };
        let lane_stride = (length + 2 + 7) / 8 * 8;
        let (x_stride, y_stride) =
            if dx != 0 { (dx as isize, lane_stride) } else { (lane_stride, dy as isize) };
        let origin = lane_stride + 1 + if dx + dy < 0 { length - 1 } else { 0 };
        let bytes = vec![0; (lane_stride * (lanes + 2) / 8 + 16) as usize];
        let mut grid = Self { bytes, lane_stride: lane_stride as usize, origin, x_stride, y_stride };
        for cell in map.cells().filter(|&cell| map.is_free(cell)) {
            let position = grid.position(cell);
            grid.bytes[position / 8] |= 1 << (position % 8);
        }
        grid
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub fn position(&self, cell: Cell) -> usize {
        (self.origin + cell.x as isize * self.x_stride + cell.y as isize * self.y_stride) as usize
    }

    /// How much a step in `direction` changes a position.
    #[inline]
    pub fn stride(&self, direction: Direction) -> isize {
        let (dx, dy) = direction.offset();
        dx as isize * self.x_stride + dy as isize * self.y_stride
    }

    /// The difference between the positions of adjacent cells in neighbouring lanes.
    #[inline]
    pub fn lane_stride(&self) -> usize {
        self.lane_stride
    }

    /// The bits of the cells from `position` onwards, with the first cell in the lowest bit. A free cell is a
    /// 1.
    #[inline]
    pub fn window(&self, position: usize) -> u64 {
        let bytes = &self.bytes[position / 8..position / 8 + 8];
        u64::from_le_bytes(bytes.try_into().expect("eight bytes")) >> (position % 8)
    }

    /// Whether all `count` cells from `position` on are free.
    #[inline]
    pub fn are_free(&self, mut position: usize, mut count: u32) -> bool {
        while count > Self::WINDOW {
            if self.window(position).trailing_ones() < Self::WINDOW {
                return false;
            }
            position += Self::WINDOW as usize;
            count -= Self::WINDOW;
        }
        self.window(position).trailing_ones() >= count
    }

    /// The number of consecutive free cells from `position` onwards. Counting may stop once it reaches
    /// `enough`.
    #[inline]
    pub fn free_run(&self, position: usize, enough: u32) -> u32 {
        let mut run = 0;
        loop {
            let free = self.window(position + run as usize).trailing_ones().min(Self::WINDOW);
            run += free;
            if free < Self::WINDOW || run >= enough {
                return run;
            }
        }
    }

    /// How many of the `steps` steps along the lane from `position` have a blocked end.
    #[inline]
    pub fn blocked_steps(&self, mut position: usize, mut steps: u32) -> u32 {
        let mut blocked = 0;
        while steps > 0 {
            let taken = steps.min(Self::WINDOW - 1);
            let window = self.window(position);
            blocked += (!(window & window >> 1) & ((1 << taken) - 1)).count_ones();
            position += taken as usize;
            steps -= taken;
        }
        blocked
    }
}
