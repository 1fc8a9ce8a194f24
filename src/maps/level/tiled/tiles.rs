//! The ways in which Tiled encodes the tiles of a layer.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use roxmltree::Node;
use ruzstd::decoding::StreamingDecoder;

use crate::input::printable;

/// The `count` tile IDs in `chunk`, which is `data` or lies in it. No more are unpacked, whatever it holds.
pub fn decode(data: Node, chunk: Node, count: usize) -> Result<Vec<u32>> {
    let text: String = chunk.children().filter(Node::is_text).filter_map(|node| node.text()).collect();
    let ids = match data.attribute("encoding").unwrap_or_default() {
        "" => {
            let tiles = chunk.children().filter(|node| node.has_tag_name("tile"));
            numbers(tiles.map(|tile| tile.attribute("gid").unwrap_or("0")))?
        }
        "csv" => numbers(text.trim_end().split_terminator(',').take(count + 1))?,
        "base64" => {
            let packed = STANDARD.decode(text.split_whitespace().collect::<String>());
            let compression = data.attribute("compression").unwrap_or_default();
            let bytes = unpack(&packed.context("its base64 is damaged")?, compression, 4 * (count + 1))?;
            bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect()
        }
        other => bail!("its encoding `{:.20}` is none of Tiled's", printable(other)),
    };
    ensure!(ids.len() <= count, "it has more tiles than its {count} cells");
    ensure!(ids.len() == count, "it has only {} tiles for its {count} cells", ids.len());
    Ok(ids)
}

fn numbers<'a>(words: impl Iterator<Item = &'a str>) -> Result<Vec<u32>> {
    let id =
        |word: &str| word.parse().ok().with_context(|| format!("`{:.20}` is no tile ID", printable(word)));
    words.map(str::trim).map(id).collect()
}

fn unpack(packed: &[u8], compression: &str, most: usize) -> Result<Vec<u8>> {
    const DAMAGED: &str = "its compressed tiles are damaged";
    let unpacker: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).context(DAMAGED)?),
        other => bail!("its compression `{:.20}` is none of Tiled's", printable(other)),
    };

    let mut bytes = Vec::new();
    unpacker.take(most as u64).read_to_end(&mut bytes).context(DAMAGED)?;
    Ok(bytes)
}
