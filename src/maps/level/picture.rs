//! A picture with a pixel for each cell.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::builder::{MapBuilder, check_size};
use super::jpeg;
use super::options::Level;
use super::terrain::{Symbol, Terrain};
use crate::algorithms::grid::{Ground, Map};

/// A colour counts as grey if its red, green and blue differ by no more than this.
const MAX_GREY_CHROMA: u8 = 32;

/// Red, green, blue and opacity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

const TRANSPARENT: Colour = Colour([0; 4]);
const BLACK: Colour = Colour::grey(0);
const WHITE: Colour = Colour::grey(255);

/// The greys in which ROS saves unexplored space and free space.
pub const UNEXPLORED: Colour = Colour::grey(205);
const EXPLORED: Colour = Colour::grey(254);

impl Colour {
    const fn grey(level: u8) -> Self {
        Self([level, level, level, 255])
    }

    /// The brightness, with the weights of Rec. 601. JPEG and ROS both use these weights.
    pub fn luma(self) -> u8 {
        let [red, green, blue, _] = self.0.map(u32::from);
        ((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8
    }
}

impl Symbol for Colour {
    const NOUN: &str = "colour";
    const EXAMPLE: &str = "\"#2060c0\", in quotes";

    fn from_key(key: &str) -> Option<Self> {
        if key == "transparent" {
            return Some(TRANSPARENT);
        }

        let digits = key.strip_prefix('#').unwrap_or(key);
        let is_colour = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| is_colour)?;
        Some(Self((rgb << 8 | 0xff).to_be_bytes()))
    }

    fn key(self) -> String {
        match self {
            TRANSPARENT => "transparent".into(),
            Self([red, green, blue, _]) => format!("\"#{red:02x}{green:02x}{blue:02x}\""),
        }
    }
}

pub struct Picture {
    pixels: RgbaImage,
    is_jpeg: bool,
}

impl Picture {
    /// Decodes the picture in whatever format it has. A picture that is too large is rejected before any pixel is
    /// decoded.
    pub fn open(path: &Path) -> Result<Self> {
        let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
        let reader = reader.with_context(|| format!("cannot read {}", path.display()))?;
        let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
        let pixels = if is_jpeg { jpeg::decode(reader.into_inner()) } else { decode_lossless(reader) };
        Ok(Self { pixels: pixels.with_context(|| path.display().to_string())?, is_jpeg })
    }

    /// Makes light pixels free and dark pixels walls. A pixel that is less than half opaque counts as
    /// transparent.
    pub fn into_level(mut self, terrain: &Terrain) -> Result<Level> {
        if self.is_jpeg {
            return self.into_level_by_halves(terrain);
        }

        self.recolour(|colour| match colour.0 {
            [.., 0..128] => TRANSPARENT,
            [red, green, blue, _] => Colour([red, green, blue, 255]),
        });
        let is_from_ros = self.has_ros_floor();
        let has_unexplored = is_from_ros || self.has_unexplored_patch();
        let mut warnings = Vec::new();
        if has_unexplored && !is_from_ros && !terrain.lookup()?.contains(UNEXPLORED) {
            let grey = UNEXPLORED.key();
            warnings.push(format!(
                "the grey {grey} is read as a wall, because ROS uses it for unexplored space; to choose, add \
                 `{grey}: free` or `{grey}: blocked` to `terrain`"
            ));
        }
        let default_ground = |colour| match colour {
            UNEXPLORED if has_unexplored => Some(Ground::Blocked),
            _ => ground_by_brightness(colour),
        };
        Ok(Level { warnings, ..self.to_map(default_ground, terrain)?.into() })
    }

    /// Splits the pixels into black and white at mid-grey, because compression blurs every edge.
    fn into_level_by_halves(mut self, terrain: &Terrain) -> Result<Level> {
        let mut warnings = Vec::new();
        if self.has_ros_floor() && self.has_unexplored_patch() {
            let advice = "use the picture that ROS saved, or its YAML file";
            warnings.push(format!(
                "this looks like a ROS map, but a JPEG's light grey is read as free; {advice}"
            ));
        }
        self.recolour(|colour| if colour.luma() < 128 { BLACK } else { WHITE });
        Ok(Level { warnings, ..self.to_map(ground_by_brightness, terrain)?.into() })
    }

    fn recolour(&mut self, change: impl Fn(Colour) -> Colour) {
        for pixel in self.pixels.pixels_mut() {
            pixel.0 = change(Colour(pixel.0)).0;
        }
    }

    fn colours(&self) -> impl Iterator<Item = Colour> {
        self.pixels.pixels().map(|pixel| Colour(pixel.0))
    }

    /// Whether more of the floor has the grey in which ROS saves it than pure white, as a drawing has.
    pub fn has_ros_floor(&self) -> bool {
        let count = |wanted| self.colours().filter(|&colour| colour == wanted).count();
        count(EXPLORED) > count(WHITE)
    }

    /// Whether the grey of unexplored space fills a square of 3 x 3 pixels. The soft edges of a drawing do not.
    fn has_unexplored_patch(&self) -> bool {
        let is_grey = |x, y| self.pixels.get_pixel_checked(x, y).is_some_and(|pixel| pixel.0 == UNEXPLORED.0);
        self.pixels
            .enumerate_pixels()
            .any(|(x, y, _)| (0..9).all(|index| is_grey(x + index % 3, y + index / 3)))
    }

    /// `default_ground` decides the colours that `terrain` does not name.
    pub fn to_map(
        &self,
        default_ground: impl Fn(Colour) -> Option<Ground>,
        terrain: &Terrain,
    ) -> Result<Map> {
        let mut builder = MapBuilder::new(terrain.lookup()?, default_ground);
        builder.extend(self.colours())?;
        let rule = "white or light grey is free and black or dark grey is a wall";
        builder.build(self.pixels.width() as usize, rule)
    }
}

fn decode_lossless(reader: ImageReader<BufReader<File>>) -> Result<RgbaImage> {
    let decoder =
        reader.into_decoder().context("the file is not a valid PNG, PGM or JPEG picture; save it as one")?;
    let (width, height) = decoder.dimensions();
    check_size(width.into(), height.into())?;
    Ok(DynamicImage::from_decoder(decoder).context("the picture is damaged")?.into_rgba8())
}

/// The default meaning of a colour. Only light and dark greys have one, because the rest are ambiguous.
fn ground_by_brightness(colour: Colour) -> Option<Ground> {
    let Colour([red, green, blue, _]) = colour;
    let (min, max) = (red.min(green).min(blue), red.max(green).max(blue));
    match min.midpoint(max) {
        _ if colour == TRANSPARENT => Some(Ground::PLAIN),
        _ if max - min > MAX_GREY_CHROMA => None,
        160.. => Some(Ground::PLAIN),
        ..96 => Some(Ground::Blocked),
        _ => None,
    }
}
