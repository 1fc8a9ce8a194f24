//! How Tiled's pixels correspond to cells, in an orthogonal or an isometric map.

use anyhow::{Result, bail, ensure};

use super::document::TiledMap;
use super::rect::Rect;
use super::tilesets::TileStyle;
use crate::algorithms::geometry::Point;
use crate::input::printable;

#[derive(Clone, Copy)]
pub struct Projection {
    /// The width and height of a cell on the screen.
    cell: Point,
    is_isometric: bool,
}

impl Projection {
    pub fn of(map: &TiledMap) -> Result<Self> {
        let is_isometric = match map.orientation.as_deref() {
            None | Some("orthogonal") => false,
            Some("isometric") => true,
            Some(other) => bail!(
                "the map is {:.20}, but only an orthogonal or a plain isometric map can be read as a grid",
                printable(other)
            ),
        };
        ensure!(
            map.tilewidth >= 1.0 && map.tileheight >= 1.0,
            "the map needs a `tilewidth` and a `tileheight` of at least 1; save it from Tiled as a map"
        );
        Ok(Self { cell: Point::new(map.tilewidth, map.tileheight), is_isometric })
    }

    pub fn cell_size(self) -> Point {
        self.cell
    }

    /// Converts a displacement on the screen, such as a layer's offset, to cells.
    pub fn screen_to_cells(self, screen: Point) -> Point {
        let (x, y) = (screen.x / self.cell.x, screen.y / self.cell.y);
        if self.is_isometric { Point::new(y + x, y - x) } else { Point::new(x, y) }
    }

    /// Converts an object's coordinates to the screen. In an isometric map, they run along the grid's axes, and a
    /// cell's height is the unit of both.
    pub fn object_to_screen(self, point: Point) -> Point {
        if !self.is_isometric {
            return point;
        }
        Point::new((point.x - point.y) * self.cell.x / self.cell.y, point.x + point.y) * 0.5
    }

    /// The cells that a tile covers, if it is placed at (0, 0) in a layer with this `offset`.
    pub fn tile_footprint(self, style: &TileStyle, offset: Point) -> Rect {
        let size = style.size.filter(|_| !style.fits_cell).unwrap_or(self.cell);
        let (width, height) = ((size.x / self.cell.x).max(1.0), (size.y / self.cell.y).max(1.0));
        let own_offset = if style.fits_cell { Point::default() } else { style.offset };
        if !self.is_isometric {
            // The bottom left corner of the image is at that of the cell.
            let corner = Point::new(0.0, 1.0) + self.screen_to_cells(offset + own_offset);
            return Rect::covered(corner - Point::new(0.0, height), corner + Point::new(width, 0.0));
        }

        // An isometric tile stands on a square as wide as its image. The image's height and its vertical offset
        // show how high the tile is, not where it is.
        let side = width.round();
        let sideways = if side > 1.0 { own_offset.x + (size.x - self.cell.x) / 2.0 } else { 0.0 };
        let corner = Point::new(1.0, 1.0) + self.screen_to_cells(offset + Point::new(sideways, 0.0));
        Rect::covered(corner - Point::new(side, side), corner)
    }

    /// The ground that a tile object of this `size` covers, on the screen and relative to the object's position.
    pub fn tile_object_footprint(self, style: &TileStyle, size: Point) -> Vec<Point> {
        let anchor = style.anchor.unwrap_or(Point::new(if self.is_isometric { 0.5 } else { 0.0 }, 1.0));
        let natural_size = style.size.unwrap_or(size);
        let offset =
            Point::new(style.offset.x / natural_size.x.max(1.0), style.offset.y / natural_size.y.max(1.0));
        // These corners are fractions of the image's width and height.
        let corners = if self.is_isometric {
            let depth = size.x * self.cell.y / self.cell.x / size.y.max(1.0);
            [(0.5, 1.0), (0.0, 1.0 - depth / 2.0), (0.5, 1.0 - depth), (1.0, 1.0 - depth / 2.0)]
        } else {
            [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
        };
        let shift = if self.is_isometric { Point::new(offset.x, 0.0) } else { offset } - anchor;
        corners.map(|(x, y)| Point::new((x + shift.x) * size.x, (y + shift.y) * size.y)).into()
    }
}
