//! A picture with a pixel for each cell.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};

use super::builder::{MapBuilder, check_size};
use super::terrain::{Symbol, Terrain};
use crate::algorithms::grid::{Ground, Map};

/// A colour counts as grey if its red, green and blue differ by no more than this.
const MAX_GREY_CHROMA: u8 = 32;

/// Red, green, blue and opacity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

const TRANSPARENT: Colour = Colour([0; 4]);

/// The grey that ROS uses for unexplored space.
const UNEXPLORED: Colour = Colour([205, 205, 205, 255]);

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
    pub has_alpha: bool,
}

impl Picture {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::decode(file).with_context(|| path.display().to_string())
    }

    /// Rejects a picture that is too large before any pixel is decoded.
    fn decode(file: File) -> Result<Self> {
        let reader = ImageReader::new(BufReader::new(file)).with_guessed_format()?;
        let decoder =
            reader.into_decoder().context("the file is not a valid PNG or PGM picture; save it as one")?;
        let (width, height) = decoder.dimensions();
        check_size(width.into(), height.into())?;

        let decoded = DynamicImage::from_decoder(decoder).context("the picture is damaged")?;
        Ok(Self { has_alpha: decoded.color().has_alpha(), pixels: decoded.into_rgba8() })
    }

    /// Makes light pixels free and dark pixels walls. A pixel that is less than half opaque counts as
    /// transparent.
    pub fn into_map_by_brightness(mut self, terrain: &Terrain, warnings: &mut Vec<String>) -> Result<Map> {
        for pixel in self.pixels.pixels_mut() {
            pixel.0 = match pixel.0 {
                [.., 0..128] => TRANSPARENT.0,
                [red, green, blue, _] => [red, green, blue, 255],
            };
        }
        self.to_map(ground_by_brightness, terrain, warnings)
    }

    /// `default_ground` decides the colours that `terrain` does not name.
    pub fn to_map(
        &self,
        default_ground: impl Fn(Colour) -> Option<Ground>,
        terrain: &Terrain,
        warnings: &mut Vec<String>,
    ) -> Result<Map> {
        let mut builder = MapBuilder::new(terrain.lookup()?, default_ground);
        builder.extend(self.pixels.pixels().map(|pixel| Colour(pixel.0)))?;
        if builder.has_free_by_default(UNEXPLORED) {
            let grey = UNEXPLORED.key();
            warnings.push(format!(
                "the grey that ROS uses for unknown space is read as free; add `terrain: {{{grey}: blocked}}`, \
                 or use `free` there to confirm that it is free"
            ));
        }
        let rule = "white or light grey is free and black or dark grey is a wall";
        builder.build(self.pixels.width() as usize, rule)
    }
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
