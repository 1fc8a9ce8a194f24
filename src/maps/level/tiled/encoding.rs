//! The ways in which Tiled encodes the tiles of a layer.

use std::borrow::Cow;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::document::{Layer, ListOr, TileData};
use crate::input::printable;

/// Decodes the `count` tile IDs in `data`, which is all of `layer` or one of its chunks.
/// Decompression stops just after `count` IDs, so a small file cannot fill the memory.
pub fn decode<'a>(layer: &Layer, data: &'a TileData, count: usize) -> Result<Cow<'a, [u32]>> {
    let ids: Cow<[u32]> = match (data, layer.encoding.as_str()) {
        (ListOr::List(ids), _) => ids.into(),
        (ListOr::Other(text), "csv") => {
            parse_ids(text.trim_end().split_terminator(',').take(count + 1))?.into()
        }
        (ListOr::Other(text), "base64") => {
            let compressed = STANDARD.decode(text.split_whitespace().collect::<String>());
            let bytes = decompress(
                &compressed.context("the base64 data is damaged")?,
                &layer.compression,
                4 * (count + 1),
            )?;
            bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect()
        }
        (_, other) => bail!("`{:.20}` is not an encoding that Tiled uses", printable(other)),
    };
    ensure!(ids.len() <= count, "the layer has more tiles than its {count} cells");
    ensure!(ids.len() == count, "the layer has only {} tiles for its {count} cells", ids.len());
    Ok(ids)
}

fn parse_ids<'a>(words: impl Iterator<Item = &'a str>) -> Result<Vec<u32>> {
    let id =
        |word: &str| word.parse().ok().with_context(|| format!("`{:.20}` is not a tile ID", printable(word)));
    words.map(str::trim).map(id).collect()
}

fn decompress(compressed: &[u8], compression: &str, max_bytes: usize) -> Result<Vec<u8>> {
    const DAMAGED: &str = "the compressed tiles are damaged";
    let decoder: Box<dyn Read> = match compression {
        "" => Box::new(compressed),
        "zlib" => Box::new(ZlibDecoder::new(compressed)),
        "gzip" => Box::new(GzDecoder::new(compressed)),
        "zstd" => Box::new(StreamingDecoder::new(compressed).context(DAMAGED)?),
        other => bail!("`{:.20}` is not a compression that Tiled uses", printable(other)),
    };

    let mut bytes = Vec::new();
    decoder.take(max_bytes as u64).read_to_end(&mut bytes).context(DAMAGED)?;
    Ok(bytes)
}
