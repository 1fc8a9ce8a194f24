use std::fs;
use std::io::Write;
use std::path::PathBuf;

use base64::Engine;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use super::*;
use crate::input::{self, yaml};

/// What every file in `tests/levels` shows.
const LEVEL: &str = "......./.@@@@../....@../@@@.@../....@..";

const ROS: &str = "image: l.png\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";

pub(super) struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(file: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write(file, content);
        folder
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    pub fn read(&self, file: &str, keys: &str) -> String {
        outcome_with(&self.path(file), keys)
    }

    /// A folder with one row of pixels in `l.png`, and `description` in `l.yaml`.
    fn with_picture(pixels: &[u32], has_alpha: bool, description: &str) -> Self {
        let folder = Self::with("l.yaml", description);
        let pixel = |x: u32, _| Rgba(pixels[x as usize].to_be_bytes());
        let picture = image::DynamicImage::from(RgbaImage::from_fn(pixels.len() as u32, 1, pixel));
        let picture = if has_alpha { picture } else { picture.into_rgb8().into() };
        picture.save(folder.path("l.png")).unwrap();
        folder
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }
}

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    terrain: Terrain,
    walls: Vec<String>,
    wall_property: Option<String>,
    level: Vec<String>,
}

/// Each level's name and rows, and then any warnings and notes; or the error. `keys` are as in an entry of `maps:`.
fn outcome_with(path: &Path, keys: &str) -> String {
    let Keys { terrain, walls, wall_property, level } =
        &match input::typed(&yaml::parse(&format!("{{{keys}}}")).unwrap()) {
            Ok(keys) => keys,
            Err(problem) => return problem.to_string(),
        };
    let options = LevelOptions { terrain, walls, wall_property: wall_property.as_deref(), levels: level };
    let describe = |Level { map, name, warnings, notes }| {
        let name = name.map(|name| name + ": ").unwrap_or_default();
        let remarks = warnings.into_iter().chain(notes.iter().map(|note| format!("note: {note}")));
        remarks.fold(name + &rows(&map), |said, remark| format!("{said} ! {remark}"))
    };
    match read(path, options) {
        Ok(levels) => Vec::from_iter(levels.into_iter().map(describe).chain(terrain.unused())).join(" ! "),
        Err(why) => format!("{why:#}"),
    }
}

fn outcome(path: &Path, terrain: &str, walls: &[&str]) -> String {
    outcome_with(path, &format!("terrain: {{{terrain}}}, walls: {walls:?}"))
}

/// The map's rows, with each cell's cost as a digit.
fn rows(map: &crate::algorithms::grid::Map) -> String {
    let letters = map.cells().map(|cell| match map.cost(cell) {
        _ if !map.is_free(cell) => "@".into(),
        1.0 => ".".into(),
        cost => cost.to_string(),
    });
    let letters: Vec<String> = letters.collect();
    let rows: Vec<_> = letters.chunks(map.width().into()).map(<[_]>::concat).collect();
    rows.join("/")
}

fn outcome_of_text(file: &str, content: impl AsRef<[u8]>, terrain: &str) -> String {
    outcome(&Folder::with(file, content).path(file), terrain, &[])
}

#[track_caller]
pub(super) fn assert_says(said: &str, words: &str) {
    assert!(said.contains(words), "{said}");
}

fn sample(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/levels").join(file)
}

#[test]
fn a_level_is_the_same_however_tiled_or_a_paint_program_saved_it() {
    let files: Vec<_> = sample("").read_dir().unwrap().flatten().map(|file| file.path()).collect();
    assert!(files.len() > 15);
    for file in files {
        let walls: &[&str] =
            if file.extension().unwrap().to_str().unwrap().starts_with("tm") { &["Walls"] } else { &[] };
        assert_eq!(outcome(&file, "", walls).split(" ! ").next(), Some(LEVEL), "{}", file.display());
    }
}

#[test]
fn letters_read_the_same_however_they_were_typed() {
    for text in [
        "#.#\n..#\n",
        "\u{feff}\r\n#.#  \r\nSE#\r\n\r\n",
        "#.@\r..T",
        "# #\n  #",
        "type octile\nheight 2\nwidth 3\nmap\n@.@\n..@",
    ] {
        assert_eq!(outcome_of_text("l.TXT", text, ""), "@.@/..@", "{text:?}");
    }
    assert_eq!(outcome_of_text("l.txt", "###\n#\n# #", ""), "@@@/@../@.@");
    assert_eq!(outcome_of_text("l.txt", "   \r\n # \r\n   \r\n", "' ': free"), ".../.@./...");
    assert_eq!(outcome_of_text("l.txt", " #\n#.#\n█#", "' ': blocked, █: 2"), "@@@/@.@/2@@");
}

#[test]
fn numbers_read_the_same_however_a_spreadsheet_or_script_wrote_them() {
    for text in [
        "1,0,1\n0,0,1\n",
        "1, 0, 1,\r\n0, 0, 1\r\n",
        "\u{feff}sep=;\r\n1;0;1\r\n0;0;1\r\n;;\r\n",
        "1,0;0,0;1,0\r0,0;-0,0;1,0",
        "\"1\"\t\"0\"\t\"1\"\n\"0\"\t\"0\"\t\"1\"",
        ",,,,\n,1,0,1,\n,0,0,1,\n",
        "1.0e+00  0.0e+00  1.0e+00\n0.0e+00  0.0e+00  1.0e+00\n",
    ] {
        assert_eq!(outcome_of_text("l.csv", text, ""), "@.@/..@", "{text:?}");
    }
}

#[test]
fn terrain_gives_costs_and_overrules_the_format() {
    let octile = "type octile\nheight 1\nwidth 6\ncost a 5\nmap\nSWG.ax";
    assert_eq!(outcome_of_text("l.map", octile, "S: 3, W: '8', G: Blocked, other: 2"), "38@.52");
    assert_eq!(outcome_of_text("l.txt", "~#1.", "'~': 4, '#': free, 1: 2"), "4.2.");
    assert_eq!(outcome_of_text("l.csv", "0,1,2.0,-1,7", "1: 1, 2: 6, -1: blocked, other: 9"), "..6@9");
    assert_eq!(outcome_of_text("l.txt", "S.", "s: 3"), ".. ! `terrain` names `s`, which no cell has");

    let folder =
        Folder::with_picture(&[0x2060c0ff, 0xffffffff, 0x12345600, 0x808080ff, 0x2060c0c0], true, "");
    let terrain = "'#2060C0': 8, transparent: blocked, 808080: 2";
    assert_eq!(outcome(&folder.path("l.png"), terrain, &[]), "8.@28");
    assert_says(
        &outcome(&folder.path("l.png"), "", &[]),
        r##""#2060c0" at (0, 0), "#808080" at (3, 0); say"##,
    );
}

#[test]
fn a_file_that_is_unclear_or_wrong_gets_its_cause_and_the_fix() {
    let wide = "0,".repeat(8193);
    let tall = ".\n".repeat(8193);
    for (file, text, terrain, expected) in [
        ("l.txt", "#.#\n#.", "", "line 2 has 2 letters and the longest has 3"),
        ("l.txt", "#.#\n\n#.#", "", "line 2 has 0 letters"),
        ("l.txt", "# . #", "", "also has \" \" at (1, 0)"),
        ("l.txt", "#\u{1b}#", "", r#""\U0000001b" at (1, 0)"#),
        ("l.txt", " \n", "", "the map has no cells"),
        ("l.txt", &tall, "", "1 x 8193 cells, over the limit"),
        ("l.txt", "..", "water: 3", "`terrain` names `water`, but each cell here has a letter"),
        ("l.txt", "..", "S: 0", "S: a cost of 0 is out of range"),
        ("l.txt", "..", "S: slow", "S: expected a number from 0.1 to 100, `blocked` or `free`, but found"),
        ("l.txt", "..", "S: '1,5'", "write 1.5"),
        ("l.csv", "0,1\n3,2\n2,0", "", "also has 2 at (1, 1), 3 at (0, 1); say whether each number is"),
        ("l.txt", "1 0\n0 1", "0: free, 1: blocked", "rename it to .csv"),
        ("l.txt", "   \n # \n   ", "", "spaces around its edge"),
        ("l.csv", "0,0\n,\n0,1", "", "line 2 is an empty row"),
        ("l.csv", "0,1,2,3,4\n0,0,0,0,0", "other: 2", "line 1 numbers the columns"),
        ("l.csv", "a,b\n0,1", "", "line 1, column 1: `a` is not a number"),
        ("l.csv", "1,,1", "", "line 1, column 2: the cell is empty"),
        (
            "l.csv",
            "0,1,0\n0,1",
            "",
            "line 2 has numbers in columns 1 to 2, but the first row has them in 1 to 3",
        ),
        ("l.csv", ",0,1\n0,0,1\n1,1,0", "", "leave out headings"),
        ("l.csv", &wide, "", "over the limit"),
        ("l.csv", "", "", "the map has no cells"),
        ("l.csv", "2", "2: 3, 2.0: 4", "names the number 2 twice"),
        ("l.png", "GIF89a", "", "not a valid PNG, PGM or JPEG"),
        ("l.pgm", "P5 8193 9 255 ", "", "8193 x 9 cells, over the limit"),
        ("l.pgm", "P5 9 9 255 ", "", "the picture is damaged"),
        ("l.yaml", "maps: [a.map]", "", "map_server: `image` is missing"),
        ("l.yaml", ROS, "", "image: cannot read"),
        ("l.yaml", &ROS.replace("0.196", "20"), "", "free_thresh: "),
        ("l.tmx", "<map>", "", "not valid TMX"),
        ("l.tmx", "<tileset/>", "", "contains no <map>"),
        ("l.tmj", "{\"width\": 5,", "", "not JSON as Tiled saves it"),
        ("l.json", "{\"board\": 5}", "", "save it from Tiled as a map"),
        ("l.csv", &"0,".repeat(600_000), "", "limit of 1 MiB"),
        ("l.csv", "1", "5..3: 2", "is backwards"),
        ("l.csv", "1", "1..3: 2, 3..4: 5", "two ranges in `terrain` include 3"),
        ("l.txt", "#o.", "", "also has o at (1, 0)"),
        ("l.tmx", "<map orientation='staggered'/>", "", "only an orthogonal or a plain isometric map"),
        (
            "l.tmx",
            "<map tilewidth='8' tileheight='8' width='9000' height='1'/>",
            "",
            "9000 x 1 cells, over the limit",
        ),
        ("l.tmx", "<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", "", "declares XML entities"),
        ("l.xlsx", "PK", "", "save a grid map as .map, .txt, .csv"),
    ] {
        assert_says(&outcome_of_text(file, text, terrain), expected);
    }
}

#[test]
fn a_ros_map_follows_its_thresholds_and_mode() {
    let greys = [255, 206, 205, 100, 50, 49, 0].map(|grey| u32::from_be_bytes([grey, grey, grey, 255]));
    let read = |pixels: &[u32], has_alpha, description: &str, terrain| {
        outcome(&Folder::with_picture(pixels, has_alpha, description).path("l.yaml"), terrain, &[])
    };
    assert_eq!(read(&greys, false, ROS, ""), "..@@@@@");
    assert_eq!(read(&greys, false, ROS, "'#646464': 4"), "..@4@@@");
    assert_eq!(read(&greys, false, &ROS.replace("negate: 0", "negate: true"), ""), "@@@@@..");
    assert_eq!(read(&greys, false, &format!("{ROS}mode: raw"), ""), "@@@@...");
    assert_eq!(read(&greys, false, &format!("{ROS}mode: scale"), ""), "....@@@");
    assert_eq!(read(&[0xccccccff, 0xcbcbcbff], false, &ROS.replace("0.196", "0.2"), ""), ".@");

    let lax = ROS.replace("0.196", "0.25");
    assert_eq!(read(&greys, false, &lax, ""), "..@@@@@");
    assert_eq!(read(&greys, false, &lax, "'#cdcdcd': free"), "...@@@@");

    let translucent = [0xffffffff, 0xc8c8c8ff, 0xfffffff0, 0xffffff00];
    assert_eq!(read(&translucent, true, ROS, ""), ".@@@");
    assert_eq!(read(&translucent, true, &format!("{ROS}mode: scale"), ""), "..@@");
}

#[test]
fn walls_name_layers_or_groups_and_a_wrong_name_gets_the_list() {
    let read = |walls: &[&str]| outcome(&sample("csv.tmx"), "", walls);
    for walls in ["Walls", "Castle", "Castle/Walls"] {
        assert_eq!(read(&[walls]).split(" ! note").next(), Some(LEVEL));
    }
    assert!(read(&["Walls", "Ground"]).starts_with(&LEVEL.replace('.', "@")));
    assert_says(&read(&[]), "layers are `Ground`, `Castle/Walls`, `Castle/Spawns` (objects); say which");
    assert_says(&read(&["walls"]), "did you mean `Walls`?");
    assert_says(&read(&["Spawns"]), "no cell is a wall");
    assert_says(&outcome(&sample("infinite-zlib.tmx"), "", &["Walls"]), "is the tile at (-3, -2) in Tiled");
    assert_says(&outcome(&sample("grey.png"), "", &["Walls"]), "is not a Tiled map");
}

/// Reads a Tiled map of 5 x 1 cells. Each of `layers` is the text between `<data ` and `</data>`.
fn tiled(layers: &[&str], terrain: &str, walls: &[&str]) -> String {
    let layer = |(number, data)| format!("<layer name='L{number}'><data {data}</data></layer>");
    let layers: String = layers.iter().enumerate().map(layer).collect();
    let text = format!(
        "<!DOCTYPE map SYSTEM 'map.dtd'><map tilewidth='8' tileheight='8' width='5' height='1'>{layers}</map>"
    );
    outcome(&Folder::with("l.tmx", text).path("l.tmx"), terrain, walls)
}

#[test]
fn the_highest_tile_that_terrain_names_decides_unless_there_is_a_wall() {
    let layers =
        ["encoding='csv'>0,0,0,9,0", "encoding='csv'>1,1,1,1,0", "encoding='csv'>0,2147483650,3,2,0"];
    assert_eq!(tiled(&layers, "1: 8, 2: 2", &["L0"]), "828@@");
    assert_eq!(tiled(&layers, "2..3: 4, 3: 6", &["L0"]), ".46@@");
    assert_eq!(tiled(&layers, "2: free, 0: blocked, other: 5", &[]), "5.5.@");
}

#[test]
fn a_layer_is_unpacked_only_as_far_as_its_cells() {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&[0; 1 << 20]).unwrap();
    let mut bomb = packer.finish().unwrap();
    // Unpacking it all would fail at this damaged checksum.
    *bomb.last_mut().unwrap() ^= 1;
    let bomb = base64::engine::general_purpose::STANDARD.encode(bomb);
    for (data, expected) in [
        (&*format!("encoding='base64' compression='zlib'>{bomb}"), "more tiles than its 5 cells"),
        ("encoding='csv'>1,1", "layer `L0`: the layer has only 2 tiles for its 5 cells"),
        ("encoding='base64' compression='zstd'>AAAA", "compressed tiles are damaged"),
        ("encoding='base64' compression='lzma'>AAAA", "`lzma` is not a compression that Tiled uses"),
    ] {
        assert_says(&tiled(&[data], "", &["L0"]), expected);
    }

    let layers = "<layer name='L'><data/></layer>".repeat(9);
    let many = format!("<map tilewidth='8' tileheight='8' width='8192' height='8192'>{layers}</map>");
    assert_says(&outcome_of_text("l.tmx", many, "1: 2"), "8 layers of 8,192 x 8,192");
    let chunk = |x| format!("<chunk x='{x}' y='0' width='16' height='16'/>");
    let far = format!(
        "<map tilewidth='8' tileheight='8' infinite='1'><layer><data>{}{}</data></layer></map>",
        chunk(i32::MIN),
        chunk(i32::MAX)
    );
    assert_says(&outcome_of_text("l.tmx", far, "1: 2"), "over the limit");
}

#[test]
fn other_reaches_lower_case_letters_that_a_map_file_would_read_as_capitals() {
    let octile = "type octile\nheight 1\nwidth 3\nmap\nsoO";
    assert_eq!(outcome_of_text("l.map", octile, ""), ".@@");
    assert_eq!(outcome_of_text("l.map", octile, "other: 2"), "22@");
}

#[test]
fn a_sheet_may_hold_costs_or_ranges_and_is_warned_of_only_if_it_looks_inverted() {
    let read = |text: &str, keys| Folder::with("l.csv", text).read("l.csv", keys);
    assert_eq!(read("1,3,0,-2,inf,Infinity", "terrain: costs"), ".3@@@@");
    assert_says(&read("1\n255", "terrain: costs"), "line 2: a cost of 255 is out of range");
    assert_says(&Folder::with("l.txt", ".").read("l.txt", "terrain: costs"), "is for a spreadsheet");
    assert_eq!(read("0,2,2.5,3,4,-1", "terrain: {2..3: 5, 3: 7, -9..-1: blocked, other: free}"), ".557.@");

    assert_says(&read("1,1,1,1\n1,0,0,1\n1,1,1,1", ""), "looks inverted");
    assert_eq!(read("1,1,1,1\n1,0,0,1\n1,1,1,1", "terrain: {1: blocked}"), "@@@@/@..@/@@@@");
    assert_eq!(read("1,1,1,1,1\n1,0,0,0,1\n1,0,1,0,1\n1,1,1,1,1", ""), "@@@@@/@...@/@.@.@/@@@@@");
}

#[test]
fn a_patch_of_unexplored_grey_in_a_drawing_is_blocked_with_a_warning() {
    let picture = [&b"P5 4 3 255 "[..], &[205, 205, 205, 255].repeat(3)].concat();
    assert_says(
        &outcome_of_text("l.pgm", &picture, ""),
        "@@@./@@@./@@@. ! the grey \"#cdcdcd\" is read as a wall",
    );
    assert_eq!(outcome_of_text("l.pgm", &picture, "'#cdcdcd': free"), "..../..../....");
}

#[test]
fn a_jpeg_that_is_cut_off_is_refused() {
    let whole = fs::read(sample("../field/jpeg/plan.jpg")).unwrap();
    for length in [100, whole.len() - 40, whole.len() - 10] {
        assert_says(&outcome_of_text("l.jpg", &whole[..length], ""), "the picture is damaged");
    }
}

/// An LDtk level of one row. Each of `layers` is a name with its values.
fn ldtk_level(name: &str, layers: &[(&str, [u32; 4])]) -> Value {
    let layer = |(name, values): &(&str, _)| json!({"__identifier": name, "__type": "IntGrid", "__cWid": 4, "__cHei": 1, "intGridCsv": values});
    json!({"identifier": name, "layerInstances": Vec::from_iter(layers.iter().map(layer))})
}

#[test]
fn terrain_names_the_values_of_an_ldtk_layer_by_number_or_by_name() {
    let names = json!([{"value": 2, "identifier": "water"}, {"value": 1, "identifier": null}]);
    let project = json!({
        "jsonVersion": "1.5.3",
        "defs": {"layers": [{"identifier": "Walls", "intGridValues": names}]},
        "levels": [ldtk_level("Yard", &[("Mud", [3, 3, 3, 0]), ("Walls", [0, 1, 2, 2])])],
    });
    let folder = Folder::with("l.json", project.to_string());
    for (keys, expected) in [
        ("walls: Walls, terrain: {water: 4, 1: blocked}", ".@44"),
        ("walls: Walls, terrain: {2: free, other: blocked}", "@@.."),
        ("walls: Walls, terrain: {0: blocked, other: 2}", "@222"),
        ("walls: [Walls, Mud], terrain: {1: blocked, 2: 4, 3: 5}", "5@54"),
    ] {
        assert_eq!(folder.read("l.json", keys), expected, "{keys}");
    }
    assert_says(
        &folder.read("l.json", "walls: Walls"),
        ".@@@ ! the values 1, 2 (water) are all read as walls",
    );
    assert_says(
        &folder.read("l.json", "walls: Walls, terrain: {water: 4}"),
        ".@44 ! the value 1 is read as a wall",
    );
    assert_says(&folder.read("l.json", ""), "the IntGrid layers are `Mud`, `Walls`; say which");
    assert_says(&folder.read("l.json", "walls: Wall"), "but `walls` names `Wall`");
    assert_says(&folder.read("l.json", "wall_property: solid"), "not a Tiled map");
}

#[test]
fn each_level_of_an_ldtk_project_is_a_map_wherever_it_is_saved() {
    let separate = json!({"identifier": "B", "layerInstances": null, "externalRelPath": "l/B.ldtkl"});
    let levels = json!([ldtk_level("A", &[("W", [1, 0, 0, 0])]), separate]);
    let folder = Folder::with("l.ldtk", json!({"levels": levels}).to_string());
    assert_says(&folder.read("l.ldtk", "walls: W"), "level `B`: cannot read");
    assert_eq!(folder.read("l.ldtk", "walls: W, level: A"), "A: @...");

    folder.write("l/B.ldtkl", ldtk_level("B", &[("W", [0, 1, 0, 0])]).to_string());
    assert_eq!(folder.read("l.ldtk", "walls: W"), "A: @... ! B: .@..");
    assert_eq!(folder.read("l/B.ldtkl", "walls: W"), ".@..");
    assert_says(&folder.read("l.ldtk", "walls: W, level: C"), "unknown level `C`; the choices are A, B");

    let worlds = ["Up", "Down"].map(|name| json!({"identifier": name, "levels": levels}));
    folder.write("l.ldtk", json!({"levels": [], "worlds": worlds}).to_string());
    assert_eq!(
        folder.read("l.ldtk", "walls: W, level: [A, Down-B]"),
        "Up-A: @... ! Down-A: @... ! Down-B: .@.."
    );
}
