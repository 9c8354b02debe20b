//! Checks a folder of models, polygons and images against the measurements in its `expected.tsv`.
//!
//! ```text
//! cargo xtask corpus DIR
//! ```

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;

use daybook_mesh::glam::{DVec2, DVec3, Vec2, Vec3};
use daybook_mesh::{Bounds, Image, Model, polygon_with_holes};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// For areas, and for bounds as a share of their diagonal.
const RELATIVE_TOLERANCE: f64 = 1e-4;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match &arguments[..] {
        [folder] => check_folder(folder),
        _ => Err("usage: corpus DIR".into()),
    };
    if let Err(error) = &outcome {
        eprintln!("error: {error}");
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

fn check_folder(folder: &Path) -> Result {
    let table = folder.join("expected.tsv");
    let text = std::fs::read_to_string(&table).map_err(|e| format!("{}: {e}", table.display()))?;
    let mut lines = text.trim_start_matches('\u{feff}').lines().filter(|l| !l.trim().is_empty());
    let columns = lines.next().unwrap_or_default().split('\t');
    let (mut rows, mut failures) = (0, 0);
    for line in lines {
        let row = Row(columns.clone().zip(line.split('\t')).collect());
        let file = row.text("file")?;
        rows += 1;
        match check_file(&folder.join(file), &row) {
            Ok(()) => println!("ok    {file}"),
            Err(error) => {
                println!("FAIL  {file}: {error}");
                failures += 1;
            }
        }
    }
    println!("{} of {rows} rows hold", rows - failures);
    require(rows > 0, || format!("{} has no rows", table.display()))?;
    require(failures == 0, || format!("{failures} rows do not hold"))
}

/// A row's cells by the names of their columns.
struct Row<'a>(HashMap<&'a str, &'a str>);

impl Row<'_> {
    fn text(&self, column: &str) -> Result<&str> {
        let cell = self.0.get(column).filter(|cell| !cell.is_empty());
        Ok(cell.ok_or_else(|| format!("the row has no {column}"))?)
    }

    fn numbers<T: FromStr, const N: usize>(&self, column: &str) -> Result<[T; N]> {
        let numbers = self.text(column)?.split(',').map(|word| word.parse().ok());
        let numbers = numbers.collect::<Option<Vec<T>>>().and_then(|all| all.try_into().ok());
        Ok(numbers.ok_or_else(|| format!("{column} should hold {N} numbers"))?)
    }

    fn number<T: FromStr>(&self, column: &str) -> Result<T> {
        self.numbers(column).map(|[number]| number)
    }
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Result {
    if holds { Ok(()) } else { Err(problem().into()) }
}

fn check_file(path: &Path, row: &Row) -> Result {
    match row.text("kind")? {
        "obj" | "stl" | "ply" | "gltf" | "glb" => check_model(path, row),
        "polygon" => check_polygon(path, row),
        "png" | "jpeg" => check_image(path, row),
        other => Err(format!("{other:?} is not a kind of file").into()),
    }
}

fn check_model(path: &Path, row: &Row) -> Result {
    let model = Model::load(path)?;
    model.warnings().iter().for_each(|warning| println!("      warning: {warning}"));
    let mesh = model.mesh();
    let baked = mesh.bake()?;
    let (found, expected) = (baked.triangle_count(), row.number::<usize>("triangles")?);
    require(found == expected, || format!("{found} triangles, not {expected}"))?;
    // A face that is not flat has a range of areas, depending on how it is cut.
    check_area(mesh.area()?, row.number("area")?, row.number("area_max")?, RELATIVE_TOLERANCE)?;
    // A mesh's own bounds would cover its morph target too.
    if expected > 0 { check_bounds(&baked.data()?.positions, row, 3) } else { Ok(()) }
}

fn check_polygon(path: &Path, row: &Row) -> Result {
    let rings: Vec<Vec<[f64; 2]>> = serde_json::from_slice(&std::fs::read(path)?)?;
    let mut rings = rings.into_iter().map(|ring| Vec::from_iter(ring.into_iter().map(DVec2::from)));
    let outline = rings.next().ok_or("the file has no outline")?;
    let holes: Vec<Vec<DVec2>> = rings.collect();
    let mesh = polygon_with_holes(outline.clone(), holes.clone());
    let points: Vec<DVec2> = [outline, holes.concat()].concat();
    // These bounds are those of the points: a spike of no area has no triangle to reach its tip.
    check_bounds(&Vec::from_iter(points.iter().map(|point| point.as_vec2().extend(0.0))), row, 2)?;

    // Meshes hold single precision, which is too coarse for the allowed deviation. So each
    // triangle is measured at the points that its corners were rounded from.
    let key = |point: Vec2| point.to_array().map(f32::to_bits);
    let exact: HashMap<_, _> =
        points.into_iter().map(|point| (key(point.as_vec2()), point)).collect();
    let data = mesh.bake()?.data()?;
    let mut area = 0.0;
    for triangle in data.indices.as_chunks::<3>().0 {
        let corners = triangle.map(|index| data.positions[index as usize].truncate());
        let faces_up = signed_area(corners.map(|corner| corner.as_dvec2())) >= 0.0;
        require(faces_up, || format!("the triangle {corners:?} is turned over"))?;
        // Where rings cross, a corner is no point of the polygon.
        area += signed_area(corners.map(|it| *exact.get(&key(it)).unwrap_or(&it.as_dvec2())));
    }
    // Summing rounds once for each triangle.
    let rounding = f64::EPSILON * data.indices.len() as f64 / 3.0;
    let expected = row.number("area")?;
    check_area(area, expected, expected, row.number::<f64>("earcut_deviation")? + rounding)
}

fn signed_area([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a) / 2.0
}

fn check_area(found: f64, least: f64, most: f64, tolerance: f64) -> Result {
    let allowed = least * (1.0 - tolerance)..=most * (1.0 + tolerance);
    require(allowed.contains(&found), || format!("the area is {found}, not in {allowed:?}"))
}

fn check_bounds(points: &[Vec3], row: &Row, dimensions: usize) -> Result {
    let (mut min, mut max) = (DVec3::ZERO, DVec3::ZERO);
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate().take(dimensions) {
        min[axis] = row.number(&format!("min_{name}"))?;
        max[axis] = row.number(&format!("max_{name}"))?;
    }
    let found = Bounds::from_points(points.iter().copied()).ok_or("there are no points")?;
    let tolerance = RELATIVE_TOLERANCE * min.distance(max);
    let holds = found.min.as_dvec3().abs_diff_eq(min, tolerance)
        && found.max.as_dvec3().abs_diff_eq(max, tolerance);
    require(holds, || format!("the bounds are {} to {}, not {min} to {max}", found.min, found.max))
}

fn check_image(path: &Path, row: &Row) -> Result {
    let image = Image::load(path)?;
    let expected: [u32; 2] = [row.number("width")?, row.number("height")?];
    let found = image.size_px();
    require(found.to_array() == expected, || format!("the size is {found}, not {expected:?}"))?;
    // Sixteen bits may be rounded or cut to eight. A PNG's depth is at a fixed place in its header.
    let tolerance = u8::from(std::fs::read(path)?.get(24) == Some(&16));
    for pixel in ["pixel1", "pixel2"] {
        let [x, y] = row.numbers(&format!("{pixel}_xy"))?;
        let expected: [u8; 4] = row.numbers(&format!("{pixel}_rgba"))?;
        let found = image.pixel(x, y).to_array();
        let holds = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance);
        require(holds, || format!("the pixel at {x},{y} is {found:?}, not {expected:?}"))?;
    }
    Ok(())
}
