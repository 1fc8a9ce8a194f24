//! Decoding a JPEG picture.
//!
//! The `image` crate is not used for this, because it fills the rest of a truncated JPEG with grey, and that would be
//! read as floor.

use std::io::{BufRead, Seek};

use anyhow::{Context, Result};
use image::metadata::Orientation;
use image::{DynamicImage, RgbImage, RgbaImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::builder::check_size;

const DAMAGED: &str = "the picture is damaged";

/// Decodes the picture, and turns it as its Exif data says, which is how viewers show it.
pub fn decode(file: impl BufRead + Seek) -> Result<RgbaImage> {
    let options =
        DecoderOptions::default().set_strict_mode(true).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(file, options);
    decoder.decode_headers().context(DAMAGED)?;
    let (width, height) = decoder.dimensions().context(DAMAGED)?;
    check_size(width as u64, height as u64)?;

    let pixels = RgbImage::from_raw(width as u32, height as u32, decoder.decode().context(DAMAGED)?);
    let mut picture = DynamicImage::from(pixels.context(DAMAGED)?);
    if let Some(orientation) = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif)) {
        picture.apply_orientation(orientation);
    }
    Ok(picture.into_rgba8())
}
