//! A bounding volume hierarchy (BVH): a binary tree of bounding boxes that finds the faces or walls near a
//! point.

use crate::algorithms::geometry::Point;

/// The maximum number of boxes in a leaf.
const MAX_LEAF_SIZE: usize = 8;

/// An axis-aligned bounding box.
#[derive(Clone, Copy)]
pub struct BoundingBox {
    pub min: Point,
    pub max: Point,
}

impl BoundingBox {
    const EMPTY: Self = Self { min: Point::new(f64::MAX, f64::MAX), max: Point::new(f64::MIN, f64::MIN) };

    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, |Self { min, max }, p| Self {
            min: Point::new(min.x.min(p.x), min.y.min(p.y)),
            max: Point::new(max.x.max(p.x), max.y.max(p.y)),
        })
    }

    fn is_near(self, point: Point, radius: f64) -> bool {
        (self.min.x - radius..=self.max.x + radius).contains(&point.x)
            && (self.min.y - radius..=self.max.y + radius).contains(&point.y)
    }
}

/// The tree, stored in an array. Node 0 covers all the box indices in `order`. The children of node `n` are
/// `2n + 1` and `2n + 2`, and each covers half of its parent's range.
pub struct Bvh {
    nodes: Vec<BoundingBox>,
    order: Vec<u32>,
}

impl Bvh {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.order[..])
    }

    /// Builds the tree. Queries identify a box by its index in `boxes`.
    pub fn new(boxes: &[BoundingBox]) -> Self {
        let mut order: Vec<_> = (0..boxes.len() as u32).collect();
        let mut nodes = vec![BoundingBox::EMPTY; 2 * boxes.len().div_ceil(MAX_LEAF_SIZE).next_power_of_two()];
        build_subtree(boxes, &mut nodes, 0, &mut order);
        Self { nodes, order }
    }

    pub fn bounds(&self) -> BoundingBox {
        self.nodes[0]
    }

    /// Calls `visit` with the index of every box within `radius` of `point`, in no particular order. It also
    /// visits the other boxes of the same leaves, so the caller must test each one.
    pub fn near(&self, point: Point, radius: f64, visit: &mut impl FnMut(u32)) {
        self.descend(0, &self.order, point, radius, visit);
    }

    fn descend(&self, node: usize, ids: &[u32], point: Point, radius: f64, visit: &mut impl FnMut(u32)) {
        if !self.nodes[node].is_near(point, radius) {
            return;
        }
        if ids.len() <= MAX_LEAF_SIZE {
            for &id in ids {
                visit(id);
            }
            return;
        }

        let (low, high) = ids.split_at(ids.len() / 2);
        self.descend(2 * node + 1, low, point, radius, visit);
        self.descend(2 * node + 2, high, point, radius, visit);
    }
}

/// Builds the subtree at `node`, splitting `ids` at the median of the longer axis.
fn build_subtree(boxes: &[BoundingBox], nodes: &mut [BoundingBox], node: usize, ids: &mut [u32]) {
    nodes[node] =
        BoundingBox::around(ids.iter().flat_map(|&id| [boxes[id as usize].min, boxes[id as usize].max]));
    if ids.len() > MAX_LEAF_SIZE {
        let size = nodes[node].max - nodes[node].min;
        let half = ids.len() / 2;
        let key = |&id: &u32| {
            let BoundingBox { min, max } = boxes[id as usize];
            if size.x > size.y { min.x + max.x } else { min.y + max.y }
        };
        ids.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)));
        let (low, high) = ids.split_at_mut(half);
        build_subtree(boxes, nodes, 2 * node + 1, low);
        build_subtree(boxes, nodes, 2 * node + 2, high);
    }
}
