//! Tests of reading mesh files, both valid and damaged.

use rand::RngExt;

use crate::algorithms::geometry::Point;
use crate::algorithms::navmesh::tests::{BRIDGE, spot};
use crate::algorithms::navmesh::{Inset, Loaded, Mesh, MeshError};
use crate::algorithms::random::{self, Rng};

/// An L-shaped face with 6 vertices, and a square that fills its notch. The square's far vertex is 0.3
/// higher.
const VERTICES: [[f32; 3]; 7] =
    [[0., 0., 0.], [2., 0., 0.], [2., 1.1, 0.], [1., 1.1, 0.], [1., 2., 0.], [0., 2., 0.], [2., 2., 0.3]];
const FACES: [&[u32]; 2] = [&[0, 1, 2, 3, 4, 5], &[3, 2, 6, 4]];

const OBJ: &str = "# the same, Y up\nv 0 0 0\nv 2 0 0\nv 2 0 -1.1\nv 1 0 -1.1\nv 1 0 -2\nv 0 0 -2\nvn 0 1 0\n\
                   f 6//1 5//1 4//1 3//1 2//1 1//1\nv 2 0.3 -2\nv 2 0 -1.1\nf -2 5 4 -1 # a repeated vertex\n";

fn header(format: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex 7\nproperty float x\nproperty float y\nproperty float z\n\
         property uchar red\nelement face 2\nproperty list uchar uint vertex_indices\nend_header\n"
    )
}

fn ascii_ply() -> String {
    let vertices = VERTICES.map(|[x, y, z]| format!("{x} {y} {z} 255\n")).concat();
    let face =
        |face: &[u32]| face.iter().fold(face.len().to_string(), |line, index| format!("{line} {index}"));
    header("ascii") + &vertices + &FACES.map(|corners| face(corners) + "\n").concat()
}

fn binary_ply() -> Vec<u8> {
    let mut bytes = header("binary_little_endian").into_bytes();
    for vertex in VERTICES {
        bytes.extend(vertex.iter().flat_map(|n| n.to_le_bytes()).chain([255]));
    }

    for face in FACES {
        bytes.extend([face.len() as u8].into_iter().chain(face.iter().flat_map(|n| n.to_le_bytes())));
    }
    bytes
}

fn error_message(loaded: Result<Loaded, MeshError>) -> String {
    loaded.err().expect("the file is refused").to_string()
}

#[test]
fn one_mesh_in_any_format_is_frozen_as_the_same_text() {
    let mesh = Mesh::from_obj(OBJ).unwrap().mesh;
    assert_eq!(mesh.triangles().len(), 6);
    assert!(mesh.sees(spot(&mesh, 0.2, 0.2, 0.0), spot(&mesh, 1.9, 1.9, 0.0)));
    let others = [
        Mesh::from_ply(ascii_ply().as_bytes()),
        Mesh::from_ply(ascii_ply().replace('\n', "\r\n").trim_end().as_bytes()),
        Mesh::from_ply(&binary_ply()),
        Mesh::from_obj(&OBJ.replace('\n', " \r\n")),
        Mesh::from_obj(&OBJ.replace("4//1 ", "4//1 \\\r\n  ").replace("v 2 0 0", "v 2\\\n0 \\ \n0")),
        Mesh::from_obj(&format!("# C:\\meshes\\\ng floor\\\n{}", OBJ.split_once('\n').unwrap().1)),
        Mesh::from_ply(&{
            let mut bytes = binary_ply();
            let third_line = header("binary_little_endian").find("element").unwrap();
            bytes.splice(third_line..third_line, *b"comment cr\xe9\xe9 par\n");
            bytes
        }),
        Mesh::from_obj(&mesh.to_obj()),
    ];
    for other in others {
        assert_eq!(other.unwrap().mesh.to_obj(), mesh.to_obj());
    }
}

#[test]
fn faces_with_no_area_are_skipped_and_counted() {
    let flawed = format!("{OBJ}v 0 5 0\nv 1 0 0\nf 1 1 2\nf 1 10 2\nf 1 2 9\nf 1 7 2 6\n");
    let Loaded { mesh, skipped } = Mesh::from_obj(&flawed).unwrap();
    assert_eq!((mesh.to_obj(), skipped), (Mesh::from_obj(OBJ).unwrap().mesh.to_obj(), 4));
}

#[test]
fn a_faulty_obj_is_refused_with_its_line_and_cause() {
    let faults = [
        ("f 1 2 9", "line 13: the face refers to vertex `9`, but only vertices 1 to 8 are defined so far"),
        ("f 0 1 2", "refers to vertex `0`"),
        ("f 1 2 -9", "refers to vertex `-9`"),
        ("f 1 2", "is the file cut off?"),
        ("v 1 2", "is the file cut off?"),
        ("v 1 nan 2", "a coordinate is NaN"),
        ("v 1 1e300 2", "limit of 1 million"),
        ("v 1,5 0 2", "`1,5` is not a number"),
    ];
    for (line, message) in faults {
        let found = error_message(Mesh::from_obj(&format!("{OBJ}{line}")));
        assert!(found.contains(message), "{found}");
    }
    assert!(error_message(Mesh::from_obj("")).contains("has no faces"));
    assert!(error_message(Mesh::from_obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")).contains("Y as the up axis"));
}

#[test]
fn a_faulty_ply_is_refused_with_its_cause() {
    let faults = [
        ("vertex 7", "vertex 4000000000", "declares 4000000000 `vertex` elements"),
        ("end_header", "element void 9000000000000\nend_header", "`void` elements"),
        ("face 2", "face 3", "cut off or damaged"),
        ("face 2", "face 1", "more data than the header declares"),
        ("4 3 2 6 4", "4 3 2 7 4", "face 1: the face refers to vertex 7, but there are only 7"),
        ("4 3 2 6 4", "4000000000 3 2 6 4", "cut off or damaged"),
        ("float z", "float w", "needs the properties x, y and z"),
        ("ply\n", "", "the PLY header"),
    ];
    for (good, bad, message) in faults {
        let found = error_message(Mesh::from_ply(ascii_ply().replace(good, bad).as_bytes()));
        assert!(found.contains(message), "{found}");
    }

    let mut bytes = binary_ply();
    bytes[header("binary_little_endian").len()..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert!(error_message(Mesh::from_ply(&bytes)).contains("vertex 0: a coordinate is NaN"));
}

#[test]
fn a_ply_that_is_cut_off_anywhere_is_refused() {
    for file in [binary_ply(), ascii_ply().trim_end().into()] {
        assert!((0..file.len()).all(|length| Mesh::from_ply(&file[..length]).is_err()));
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_mesh_that_works() {
    let rng = &mut random::seeded(7);
    let mut loaded = 0;
    let files = [binary_ply(), ascii_ply().into(), OBJ.into(), BRIDGE.into()];
    for round in 0..3000 {
        let mut bytes = files[if round % 30 == 0 { 3 } else { round % 3 }].clone();
        let is_ply = bytes.starts_with(b"ply");
        for _ in 0..=random::index(rng, 3) {
            let at = random::index(rng, bytes.len());
            bytes[at] = *random::pick(rng, b"0123456789012345 -.e/\n\0\x7f\xff");
        }
        if random::chance(rng, 0.1) {
            bytes.truncate(random::index(rng, bytes.len()));
        }
        match if is_ply { Mesh::from_ply(&bytes) } else { Mesh::from_obj(&String::from_utf8_lossy(&bytes)) } {
            Err(why) => assert!(!why.to_string().contains(char::is_control), "{why:?}"),
            Ok(Loaded { mesh, .. }) => {
                assert_eq!(Mesh::from_obj(&mesh.to_obj()).unwrap().mesh.to_obj(), mesh.to_obj());
                assert!(Inset::new(&mesh, 0.1).mesh().faces.iter().all(|face| face.area() > -1e-9));
                loaded += 1;
            }
        }
    }
    assert!(loaded > 100, "only {loaded} files were still meshes");
}

/// A 4 x 4 grid of sloping tiles of side 2 as OBJ text, and the transform from tile to mesh coordinates. Some
/// tiles are cut into strips with their own vertices. All are rotated by `angle`, moved by `offset` and
/// rounded to single precision.
fn tiles(rng: &mut Rng, angle: f64, offset: f64) -> (String, impl Fn(f64, f64) -> Point + use<>) {
    let direction = Point::from_angle(angle);
    let transform =
        move |x, y| direction * x + Point::new(-direction.y, direction.x) * y + Point::new(offset, offset);
    let mut text = String::new();
    for (column, row) in (0..16).map(|n| (f64::from(n % 4) * 2.0, f64::from(n / 4) * 2.0)) {
        let strips = *random::pick(rng, &[1, 2, 3, 7]);
        let is_upright = random::chance(rng, 0.5);
        for strip in 0..strips {
            let [low, high] = [strip, strip + 1].map(|n| 2.0 * f64::from(n) / f64::from(strips));
            for (a, b) in [(low, 0.0), (high, 0.0), (high, 2.0), (low, 2.0)] {
                let (x, y) = if is_upright { (column + a, row + b) } else { (column + b, row + a) };
                let at = transform(x, y)
                    + Point::new(rng.random_range(-2e-5..2e-5), rng.random_range(-2e-5..2e-5));
                text += &format!("v {} {} {}\n", at.x as f32, (x / 3.0) as f32, -at.y as f32);
            }
            text += "f -4 -3 -2 -1\n";
        }
    }
    (text, transform)
}

#[test]
fn tiles_are_joined_along_their_seams_however_they_are_cut_turned_and_rounded() {
    for seed in 0..40 {
        let rng = &mut random::seeded(seed);
        let (angle, offset) = (*random::pick(rng, &[0.0, 0.3, 2.0]), *random::pick(rng, &[0.0, 3000.0]));
        let (text, transform) = tiles(rng, angle, offset);
        let mesh = Mesh::from_obj(&text).unwrap().mesh;

        let walls: f64 = mesh.walls().map(|[a, b]| a.distance(b)).sum();
        let area: f64 = mesh.faces.iter().map(|face| face.area()).sum();
        assert!((walls - 32.0).abs() < 0.002 && (area - 64.0).abs() < 0.01, "{seed}: {walls} round {area}");
        let [start, goal] =
            [transform(0.5, 0.7), transform(7.4, 7.1)].map(|at| mesh.locate(at.into()).unwrap());
        assert!(mesh.trace_route(start, &[start.at, goal.at], 0.45).is_some(), "{seed}");
        assert!(mesh.stitched().is_none() && mesh.find_near_miss().is_none(), "{seed}");
        assert_eq!(
            Mesh::from_obj_unstitched(&mesh.to_obj()).unwrap().mesh.walls().count(),
            mesh.walls().count()
        );
    }
}

/// A square from (0, 0) to (4, 4), and a face that begins at `x`, runs from y = 1 to 6, and has these heights
/// at the two ends.
fn square_and_neighbour(x: f64, [near, far]: [f64; 2]) -> Mesh {
    let square = "v 0 0 0\nv 4 0 0\nv 4 0 -4\nv 0 0 -4\nf 1 2 3 4\n";
    let text = format!("{square}v {x} {near} -1\nv 8 {near} -1\nv 8 {far} -6\nv {x} {far} -6\nf 5 6 7 8\n");
    Mesh::from_obj(&text).unwrap().mesh
}

#[test]
fn only_the_same_floor_is_joined_and_a_near_miss_is_found() {
    let is_joined_and_is_near = |x, heights| {
        let mesh = square_and_neighbour(x, heights);
        (
            mesh.connects(spot(&mesh, 1.0, 1.0, 0.0), spot(&mesh, 7.0, 2.0, 0.0)),
            mesh.find_near_miss().is_some(),
        )
    };
    assert_eq!(is_joined_and_is_near(4.0, [0.0, 0.0]), (true, false));
    assert_eq!(is_joined_and_is_near(4.00005, [0.005, 0.0]), (true, false));
    assert_eq!(is_joined_and_is_near(4.001, [0.0, 0.0]), (false, true), "a crack");
    assert_eq!(is_joined_and_is_near(3.5, [0.0, 0.0]), (false, true), "an overlap");
    assert_eq!(is_joined_and_is_near(4.0, [0.2, 0.2]), (false, true), "a kerb");
    assert_eq!(is_joined_and_is_near(4.0, [0.0, 2.0]), (false, true), "the side of a ramp");
    assert_eq!(is_joined_and_is_near(4.0, [3.0, 3.0]), (false, false), "a balcony");
    assert_eq!(is_joined_and_is_near(5.0, [0.0, 0.0]), (false, false), "an island");
    assert!(Mesh::from_obj_unstitched(BRIDGE).unwrap().mesh.stitched().is_none());
}

#[test]
fn a_sliver_along_a_seam_leaves_no_wall() {
    let left = "v 0 0 -2\nv 4 0 0\nv 3.999998 0 -1\nv 4 0 -4\nf 1 2 3\nf 1 3 4\nf 2 4 3\n";
    let right = "v 3.999995 0 -3\nv 8 0 -2\nf 2 6 5\nf 5 6 4\n";
    let mesh = Mesh::from_obj(&format!("{left}{right}")).unwrap().mesh;
    assert_eq!(mesh.walls().count(), 4);
}
