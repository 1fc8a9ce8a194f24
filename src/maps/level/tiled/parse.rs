//! Parsing a map, a tileset or a template. Tiled saves each of them as either XML or JSON.

use anyhow::{Result, anyhow, ensure};
use roxmltree::{Document, ParsingOptions};
use serde::de::DeserializeOwned;

use super::tmx::FromXml;
use crate::input::printable;
use crate::maps::level::files::parse_json;

/// Tiled's XML encoding uses 2 nodes for each cell of each layer.
const MAX_XML_NODES: u32 = 10_000_000;

/// The limit on the objects and lists in a JSON file. An empty one is 2 bytes long, but takes much more memory.
const MAX_JSON_CONTAINERS: usize = 2_000_000;

pub fn parse<T: FromXml + DeserializeOwned>(text: &str) -> Result<T> {
    let text = text.trim_start();
    ensure!(!text.is_empty(), "the file is empty");
    if text.starts_with('{') {
        ensure!(
            text.matches(['{', '[']).count() <= MAX_JSON_CONTAINERS,
            "the file exceeds the limit of 2 million JSON objects and lists"
        );
        return parse_json(text, "Tiled");
    }

    let document = parse_xml(text)?;
    let root = document.root_element();
    ensure!(root.has_tag_name(T::TAG), "the file contains no <{0}>; save it from Tiled as a {0}", T::TAG);
    T::from_xml(root)
}

fn parse_xml(text: &str) -> Result<Document<'_>> {
    // Old maps have a DOCTYPE, so one is allowed. Entities are not, because they could expand to fill the
    // memory.
    ensure!(!text.contains("<!ENTITY"), "the file declares XML entities, which Tiled never does");
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_XML_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|why| match why {
        roxmltree::Error::NodesLimitReached => {
            anyhow!("the file exceeds the limit of 10 million XML nodes; in Tiled, set the Tile Layer Format to CSV")
        }
        _ => anyhow!("the file is not valid TMX: {:.200}", printable(&why.to_string())),
    })
}
