//! The walls that a Tiled map has in its object layers.

use std::collections::hash_map::Entry;
use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::document::{Object, Pixels, Template};
use super::layers::Layer;
use super::outline::Outline;
use super::parse::parse;
use super::projection::Projection;
use super::rect::Rect;
use super::tilesets::{Tilesets, flag};
use crate::algorithms::geometry::Point;
use crate::input::printable;
use crate::maps::level::files::LinkedFiles;
use crate::maps::level::options::LevelOptions;

/// The limit on the corners of all shapes plus the lengths of their outlines in cells.
const MAX_OUTLINE_SIZE: f64 = 1e7;

/// The straight edges in a quarter of an ellipse. They stay within 0.01% of the radius from the true curve.
const EDGES_PER_QUARTER: u32 = 64;

/// The cells that objects block, as parts of rows. Also returns the missing tilesets that those objects use.
pub fn wall_cells(
    layers: &[Layer],
    sources: &ObjectSources,
    files: &mut LinkedFiles,
) -> Result<(Vec<Rect>, Vec<String>)> {
    let ObjectSources { options, projection, .. } = *sources;
    let mut templates = FxHashMap::default();
    let (mut cells, mut missing_tilesets) = (Vec::new(), Vec::new());
    let mut outline_size = 0.0;
    for layer in layers {
        let is_named = layer.is_among(options.walls);
        if !is_named && (options.wall_property.is_none() || !options.walls.is_empty()) {
            continue;
        }

        let mut add_object = |own: &Object| {
            let template = match own.template.as_deref().map(|file| templates.entry(file.to_owned())) {
                Some(Entry::Occupied(known)) => Some(&*known.into_mut()),
                Some(Entry::Vacant(new)) => {
                    let template = LoadedTemplate::read(new.key(), sources, files)?;
                    Some(&*new.insert(template))
                }
                None => None,
            };
            let object = Instance { own, template, map_tilesets: sources.tilesets };
            if !object.is_wall(options.wall_property, is_named)? {
                return Ok(());
            }

            let missing = object.tile().and_then(|(id, tilesets)| tilesets.missing_file(id));
            missing_tilesets.extend(missing.map(String::from));
            let (points, is_polygon) = object.points(projection, layer.offset);
            outline_size += points.len() as f64;
            let outline = Outline::new(points, is_polygon);
            outline_size += outline.as_ref().map_or(0.0, Outline::length);
            ensure!(
                outline_size <= MAX_OUTLINE_SIZE,
                "the shapes exceed the limit of 10 million corners and cells along their outlines"
            );
            cells.extend(outline.iter().flat_map(Outline::blocked_cells));
            Ok(())
        };
        layer
            .content
            .objects
            .iter()
            .try_for_each(&mut add_object)
            .with_context(|| format!("layer {}", layer.label()))?;
    }
    Ok((cells, missing_tilesets))
}

/// What is needed to interpret a map's objects.
pub struct ObjectSources<'a> {
    /// The map's folder.
    pub folder: &'a Path,
    pub tilesets: &'a Tilesets,
    pub projection: Projection,
    pub options: LevelOptions<'a>,
}

struct LoadedTemplate {
    object: Object,
    tilesets: Tilesets,
    /// The value of the wall property, if the template has it.
    is_wall: Option<bool>,
}

impl LoadedTemplate {
    fn read(file: &str, sources: &ObjectSources, files: &mut LinkedFiles) -> Result<Self> {
        let path = sources.folder.join(file);
        let property = sources.options.wall_property;
        let mut read = || {
            let Template { tileset, object } = parse(&files.read(&path)?)?;
            let tilesets =
                Tilesets::read(Vec::from_iter(tileset), &path.with_file_name(""), property, files)?;
            anyhow::Ok(Self { is_wall: flag(&object.properties, property)?, object, tilesets })
        };
        read().with_context(|| format!("template `{:.200}`", printable(file)))
    }
}

/// An object together with its template.
struct Instance<'a> {
    own: &'a Object,
    template: Option<&'a LoadedTemplate>,
    map_tilesets: &'a Tilesets,
}

impl Instance<'_> {
    fn field(&self, field: fn(&Object) -> Option<f64>) -> Option<f64> {
        field(self.own).or_else(|| field(&self.template?.object))
    }

    /// The global ID of a tile object's tile, and the tilesets that the ID refers to.
    fn tile(&self) -> Option<(u32, &Tilesets)> {
        let of_template =
            || self.template.and_then(|template| Some((template.object.gid?, &template.tilesets)));
        self.own.gid.filter(|&id| id != 0).map(|id| (id, self.map_tilesets)).or_else(of_template)
    }

    /// The object's own wall property decides, and then its tile's. A shape without the property is a wall if `walls`
    /// names its layer.
    fn is_wall(&self, property: Option<&str>, is_in_named_layer: bool) -> Result<bool> {
        let own_flag =
            flag(&self.own.properties, property)?.or(self.template.and_then(|template| template.is_wall));
        match (own_flag, self.tile()) {
            (Some(is_wall), _) => Ok(is_wall),
            (None, Some((id, tilesets))) if property.is_some() => tilesets.has_wall_property(id),
            (None, _) => Ok(is_in_named_layer),
        }
    }

    /// The object's corners in units of cells, and whether they form a polygon.
    fn points(&self, projection: Projection, layer_offset: Point) -> (Vec<Point>, bool) {
        let (on_screen, is_polygon) = self.unrotated_points(projection);
        let position = projection.object_to_screen(Point::new(self.own.x, self.own.y)) + layer_offset;
        let x_axis = Point::from_angle(self.field(|object| object.rotation).unwrap_or(0.0).to_radians());
        let y_axis = Point::new(-x_axis.y, x_axis.x);
        let place = |point: Point| projection.screen_to_cells(position + x_axis * point.x + y_axis * point.y);
        (on_screen.into_iter().map(place).collect(), is_polygon)
    }

    /// The object's corners on the screen, relative to its position. A point or a text has none.
    fn unrotated_points(&self, projection: Projection) -> (Vec<Point>, bool) {
        let (width, height) = (self.field(|object| object.width), self.field(|object| object.height));
        let size = Point::new(width.unwrap_or(0.0), height.unwrap_or(0.0));
        if let Some((id, tilesets)) = self.tile() {
            // Old maps give no size for a tile object that is not scaled.
            let style = tilesets.style(id);
            let size = if size.x == 0.0 || size.y == 0.0 {
                style.size.unwrap_or(projection.cell_size())
            } else {
                size
            };
            return (projection.tile_object_footprint(&style, size), true);
        }

        let shape =
            self.template.filter(|_| is_rectangle(self.own)).map_or(self.own, |template| &template.object);
        let listed = |points: &[Pixels]| points.iter().map(|&point| point.into()).collect();
        let (points, is_polygon) = match shape {
            Object { polygon: Some(points), .. } => (listed(points), true),
            Object { polyline: Some(points), .. } => (listed(points), false),
            Object { ellipse: true, .. } => (rounded_rectangle(size, size * 0.5), true),
            Object { capsule: true, .. } => {
                let radius = size.x.min(size.y) / 2.0;
                (rounded_rectangle(size, Point::new(radius, radius)), true)
            }
            _ if is_rectangle(shape) => {
                (vec![Point::default(), Point::new(size.x, 0.0), size, Point::new(0.0, size.y)], true)
            }
            _ => (Vec::new(), false),
        };
        (points.into_iter().map(|point| projection.object_to_screen(point)).collect(), is_polygon)
    }
}

/// Tiled marks every shape except a rectangle.
fn is_rectangle(object: &Object) -> bool {
    let has_points = object.polygon.is_some() || object.polyline.is_some();
    !(has_points || object.ellipse || object.capsule || object.point || object.text.is_some())
}

/// A rectangle from (0, 0) to `size`, whose corners are quarters of an ellipse with these `radii`.
fn rounded_rectangle(size: Point, radii: Point) -> Vec<Point> {
    let far = size - radii;
    let centres = [far, Point::new(radii.x, far.y), radii, Point::new(far.x, radii.y)];
    let mut points = Vec::new();
    for (quarter, centre) in (0..4).zip(centres) {
        for step in 0..=EDGES_PER_QUARTER {
            let quarters = f64::from(quarter) + f64::from(step) / f64::from(EDGES_PER_QUARTER);
            let direction = Point::from_angle(quarters * FRAC_PI_2);
            points.push(centre + Point::new(direction.x * radii.x, direction.y * radii.y));
        }
    }
    points
}
