//! Tests of where tiles and objects are placed. Every cell is 16 pixels wide and high, unless the map is isometric.

use serde_json::json;

use crate::maps::level::tests::{Folder, assert_says};

const FLOOR: &str = "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1";

/// A map of 5 x 4 cells.
fn tmx(content: &str) -> String {
    format!("<map width='5' height='4' tilewidth='16' tileheight='16'>{content}</map>")
}

fn layer(attributes: &str, tiles: &str) -> String {
    format!("<layer {attributes}><data encoding='csv'>{tiles}</data></layer>")
}

/// A layer named `W`, whose only tile is at (1, 2).
fn one_tile(id: u32, attributes: &str) -> String {
    layer(&format!("name='W' {attributes}"), &format!("0,0,0,0,0, 0,0,0,0,0, 0,{id},0,0,0, 0,0,0,0,0"))
}

fn read(text: &str, keys: &str) -> String {
    Folder::with("l.tmx", text).read("l.tmx", keys)
}

fn objects(objects: &str) -> String {
    let tileset = "<tileset firstgid='1' tilewidth='32' tileheight='16'/>\
                   <tileset firstgid='5' tilewidth='16' tileheight='16' objectalignment='center'/>";
    read(&tmx(&format!("{tileset}<objectgroup name='W'>{objects}</objectgroup>")), "walls: W")
}

#[test]
fn a_shape_blocks_the_cells_whose_centres_it_covers() {
    for (object, expected) in [
        ("x='14' y='12' width='38' height='22'>", "...../.@@../...../....."),
        ("x='-32' y='48' width='64' height='64'>", "...../...../...../@@..."),
        ("x='32' y='0' width='48' height='16' rotation='90'>", ".@.../.@.../.@.../....."),
        ("x='40' y='0' width='34' height='34' rotation='45'>", "..@../.@@@./..@../....."),
        ("x='0' y='0' width='64' height='64'><ellipse/>", ".@@../@@@@./@@@@./.@@.."),
        ("x='0' y='0' width='80' height='64'><capsule/>", ".@@@./@@@@@/@@@@@/.@@@."),
        ("x='16' y='0'><polygon points='0,0 52,0 0,52'/>", ".@@@./.@@../.@.../....."),
        ("><polygon points='0,0 48,0 48,48 32,48 32,16 16,16 16,48 0,48'/>", "@@@../@.@../@.@../....."),
        ("gid='1' x='16' y='32'>", "...../.@@../...../....."),
        ("gid='2147483649' x='16' y='32' width='16' height='32'>", ".@.../.@.../...../....."),
        ("gid='1' x='16' y='16' rotation='90'>", "...../.@.../.@.../....."),
        ("gid='5' x='32' y='32' width='32' height='32'>", "...../.@@../.@@../....."),
    ] {
        assert_eq!(objects(&format!("<object {object}</object>")), expected, "{object}");
    }
}

#[test]
fn a_thin_shape_blocks_the_cells_that_it_crosses() {
    for (object, expected) in [
        ("x='28' y='0' width='4' height='48'>", ".@.../.@.../.@.../....."),
        ("x='30' y='0' width='4' height='20'>", ".@@../.@@../...../....."),
        ("x='0' y='16' width='32' height='0'>", "...../@@.../...../....."),
        ("x='8' y='8'><polyline points='0,0 48,0 48,32'/>", "@@@@./...@./...@./....."),
        ("x='4' y='4'><polyline points='0,0 64,32'/>", "@@.../.@@@./...@@/....."),
    ] {
        assert_eq!(objects(&format!("<object {object}</object>")), expected, "{object}");
    }

    // The border covers centres outside the map, so it is not thin. Points and texts are not walls.
    let idle = "<object x='-30' width='32' height='64'/><object x='8' y='8'><point/></object><object x='8' y='8'/>\
                <object width='32' height='32'><text>Exit</text></object>";
    assert_says(&objects(idle), "...../...../...../..... ! no cell is a wall");
}

#[test]
fn a_thin_slanting_wall_has_no_gaps() {
    for (rotation, thickness) in [(10, 2), (30, 4), (37, 6), (60, 3), (75, 5)] {
        let wall = format!("<object x='-4' y='-4' width='900' height='{thickness}' rotation='{rotation}'/>");
        let text = tmx(&format!("<objectgroup name='W'>{wall}</objectgroup>"))
            .replace("'5' height='4'", "'30' height='30'");
        let rows = read(&text, "walls: W");
        let map =
            format!("type octile\nheight 30\nwidth 30\nmap\n{}", rows.replace('/', "\n")).parse().unwrap();
        assert_eq!(crate::maps::MapSummary::of_grid(&map).regions, 2, "{rotation}: {rows}");
    }
}

#[test]
fn a_tile_covers_the_cells_under_its_image() {
    let tileset = |attributes, inside| format!("<tileset firstgid='1' {attributes}>{inside}</tileset>");
    let wide = "tilewidth='48' tileheight='32'";
    let collection = "<tile id='0'><image width='16' height='48'/></tile>";
    for (tileset, layer, expected) in [
        (tileset(wide, ""), one_tile(1, ""), "...../.@@@./.@@@./....."),
        (tileset(wide, ""), one_tile(1 | 1 << 29, ""), ".@@../.@@../.@@../....."),
        (tileset(wide, "<tileoffset x='-32' y='16'/>"), one_tile(1, ""), "...../...../@@.../@@..."),
        (tileset(wide, collection), one_tile(1, ""), ".@.../.@.../.@.../....."),
        (
            tileset("tilewidth='48' tileheight='48' tilerendersize='grid'", ""),
            one_tile(1, ""),
            "...../...../.@.../.....",
        ),
        (tileset("tilewidth='8' tileheight='20'", ""), one_tile(1, "offsetx='3'"), "...../...../.@.../....."),
        (
            String::new(),
            format!("<group offsety='-16'>{}</group>", one_tile(1, "offsetx='30'")),
            "...../...@./...../.....",
        ),
    ] {
        assert_eq!(read(&tmx(&(tileset + &layer)), "walls: W"), expected, "{layer}");
    }
}

#[test]
fn an_isometric_map_is_read_along_its_own_axes() {
    let read = |content: &str| {
        read(
            &tmx(content).replacen("tilewidth='16'", "orientation='isometric' tilewidth='32'", 1),
            "walls: W",
        )
    };
    let tall = "<tileset firstgid='1' tilewidth='32' tileheight='64'><tileoffset y='16'/></tileset>";
    let wide = "<tileset firstgid='1' tilewidth='64' tileheight='64'><tileoffset x='-16'/></tileset>";
    let object = |attributes| format!("{tall}<objectgroup name='W'><object {attributes}/></objectgroup>");
    assert_eq!(read(&(tall.to_owned() + &one_tile(1, ""))), "...../...../.@.../.....");
    assert_eq!(read(&(wide.to_owned() + &one_tile(1, ""))), "...../@@.../@@.../.....");
    assert_eq!(read(&one_tile(1, "offsetx='32'")), "...../..@../...../.....");
    assert_eq!(read(&object("x='16' y='32' width='48' height='16'")), "...../...../.@@@./.....");
    assert_eq!(read(&object("gid='1' x='32' y='48'")), "...../...../.@.../.....");
}

#[test]
fn the_void_is_blocked_only_beside_a_painted_floor() {
    let walls = layer("name='W'", "0,0,0,2,0, 0,0,0,2,0, 0,0,0,2,0, 0,0,0,2,0");
    let with_floor = |floor: &str, keys| read(&tmx(&(layer("", floor) + &walls)), keys);
    let left = "1,1,1,0,0, 1,1,1,0,0, 1,1,1,0,0, 1,1,0,0,0";
    assert_eq!(with_floor(left, "walls: W"), "...@@/...@@/...@@/...@@");
    assert_eq!(with_floor(left, "walls: W, terrain: {0: free}"), "...@./...@./...@./...@.");
    let one_coin = "0,0,0,0,9, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0";
    assert_eq!(with_floor(one_coin, "walls: W"), "...@./...@./...@./...@.");
}

const TILESET: &str = "<tileset tilewidth='16' tileheight='16'>\
    <tile id='1'><properties><property name='collides' type='bool' value='true'/></properties></tile>\
    <tile id='2'><properties><property name='collides' type='bool' value='false'/></properties></tile></tileset>";

#[test]
fn a_wall_property_comes_from_a_tileset_in_any_form() {
    let tiles = layer("name='A'", FLOOR)
        + &layer("name='B'", "2,3,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0")
        + &one_tile(2, "");
    let folder = Folder::with("l.tmx", tmx(&format!("<tileset firstgid='1' source='set'/>{tiles}")));
    assert_says(
        &folder.read("l.tmx", "wall_property: collides"),
        "needs the tileset `set`, which is missing",
    );
    assert_says(&folder.read("l.tmx", "walls: W"), "note: the tileset `set` is missing");

    let properties = json!([{"name": "tags", "value": [1]}, {"name": "collides", "value": true}]);
    for tileset in [
        TILESET.into(),
        json!({"tiles": [{"id": 1, "properties": properties}]}).to_string(),
        json!({"tileproperties": {"1": {"collides": "true"}}, "tiles": {"1": {"terrain": [0]}}}).to_string(),
    ] {
        folder.write("set", &tileset);
        assert_eq!(folder.read("l.tmx", "wall_property: collides"), "@..../...../.@.../.....", "{tileset}");
        assert_eq!(folder.read("l.tmx", "wall_property: collides, walls: B"), "@..../...../...../.....");
    }
    assert_says(&folder.read("l.tmx", "wall_property: colides"), "did you mean `collides`?");
    folder.write("set", TILESET.replace("'false'", "'top'"));
    assert_says(&folder.read("l.tmx", "wall_property: collides"), "tile 2: the property `collides` is `top`");
}

#[test]
fn an_object_takes_what_it_lacks_from_its_template_and_its_tile() {
    let off = "<properties><property name='collides' value='false'/></properties>";
    let objects = format!(
        "<objectgroup name='W'><object template='t/rock.tx' y='16'/><object template='t/rock.tx' x='32' y='16'>{off}</object>\
         <object template='t/bar.tj' y='32' width='48'/></objectgroup>"
    );
    let folder = Folder::with("l.tmx", tmx(&objects));
    assert_says(&folder.read("l.tmx", "walls: W"), "layer `W`: template `t/rock.tx`: cannot read");

    folder.write("set.tsx", TILESET);
    folder.write(
        "t/rock.tx",
        "<template><tileset firstgid='1' source='../set.tsx'/><object gid='2'/></template>",
    );
    folder.write("t/bar.tj", json!({"object": {"width": 16, "height": 16}}).to_string());
    assert_eq!(folder.read("l.tmx", "walls: W"), "@.@../...../@@@../.....");
    assert_eq!(folder.read("l.tmx", "walls: W, wall_property: collides"), "@..../...../@@@../.....");
    assert_eq!(folder.read("l.tmx", "wall_property: collides"), "@..../...../...../.....");
}

#[test]
fn an_infinite_map_reaches_as_far_as_its_tiles_and_shapes() {
    let map = json!({"infinite": true, "tilewidth": 16, "tileheight": 16, "layers": [
        {"type": "tilelayer", "offsetx": -16, "chunks": [{"x": 0, "y": 0, "width": 2, "height": 1, "data": [1, 0]}]},
        {"type": "imagelayer"},
        {"type": "objectgroup", "name": "W", "objects": [{"x": 16, "y": 16, "width": 16, "height": 16}]},
    ]});
    let said = Folder::with("l.json", map.to_string()).read("l.json", "walls: W");
    assert_eq!(said, ".../..@ ! the map's cell (0, 0) is the tile at (-1, 0) in Tiled");
}

#[test]
fn a_map_beyond_a_limit_is_refused() {
    assert_says(&objects("<object width='1e12' height='16'/>"), "limit of 10 million corners");
    assert_says(&objects("<object width='NaN' height='16'/>"), "limit of 10 million corners");
    assert_says(&objects("<object x='1,5'/>"), "line 1: `1,5` is not a valid `x`");
    assert_says(&read(&tmx(&"<group/>".repeat(1001)), "walls: W"), "limit of 1,000 layers");
    assert_says(
        &read(&tmx(&("<tileset/>".repeat(1001) + &one_tile(1, ""))), "walls: W"),
        "limit of 1,000 tilesets",
    );
    assert_says(
        &read(&format!("{{\"layers\": [{}", "{},".repeat(2_000_000)), ""),
        "limit of 2 million JSON objects",
    );
}
