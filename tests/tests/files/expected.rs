//! Real files against values that other readers agree on. `HITSCAN_DATA` names their folder.

use std::collections::HashMap;
use std::path::PathBuf;

use hitscan::load::{self, LoadErrorKind};

type Row<'a> = HashMap<&'a str, &'a str>;

#[test]
#[ignore = "needs the real models in HITSCAN_DATA"]
fn real_files_match_their_known_values() {
    let folder = PathBuf::from(std::env::var_os("HITSCAN_DATA").expect("HITSCAN_DATA is not set"));
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut lines = table.lines().map(|line| line.split('\t'));
    let columns = lines.next().unwrap();
    let rows = lines.map(|cells| columns.clone().zip(cells).collect::<Row>());
    let rows: Vec<Row> = rows.filter(|row| row["voxels"] == "-").collect();
    assert!(!rows.is_empty());
    let mut faults = Vec::new();
    for row in &rows {
        let path = folder.join(row["file"]);
        match load::open(&path) {
            Ok(asset) => {
                faults.extend(differences(row, &asset).map(|d| format!("{}: {d}", row["file"])));
                let bytes = std::fs::read(&path).unwrap();
                assert_eq!(load::Format::detect(&bytes, None), Some(asset.format), "{path:?}");
            }
            Err(error) if error.kind() == LoadErrorKind::Empty && row["triangles"] == "0" => {}
            Err(error) => faults.push(error.to_string()),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn differences(row: &Row, asset: &load::Asset) -> impl Iterator<Item = String> {
    let world = asset.flatten();
    let survey = asset.survey();
    let [min, max] = [world.bounds().min, world.bounds().max].map(|corner| corner.map(f64::from));
    let reach = min.iter().chain(&max).fold(0.0, |reach: f64, value| reach.max(value.abs()));
    let relative = if row["notes"].contains("allow 1.5%") { 0.015 } else { 1e-4 };
    let shield = asset.shield.map_or(0, |mesh| asset.meshes[mesh as usize].triangles.len());
    let measured = [
        ("triangles", world.triangles.len() as f64, 0.0),
        ("min_x", min[0], 1e-5 * reach),
        ("min_y", min[1], 1e-5 * reach),
        ("min_z", min[2], 1e-5 * reach),
        ("max_x", max[0], 1e-5 * reach),
        ("max_y", max[1], 1e-5 * reach),
        ("max_z", max[2], 1e-5 * reach),
        ("area", world.area(), relative * world.area()),
        ("volume", world.volume(), relative * world.volume().abs()),
        ("closed", f64::from(survey.is_closed()), 0.0),
        ("open_edges", survey.open_edges as f64, 0.0),
        ("nonmanifold_edges", survey.nonmanifold_edges as f64, 0.0),
        ("shield_triangles", shield as f64, 0.0),
        ("gun_turrets", asset.turrets.len() as f64, 0.0),
        ("detail0_submodels", asset.parts.len() as f64, 0.0),
    ];
    measured.into_iter().filter_map(|(name, found, tolerance)| {
        let noted = || row["notes"].split(' ').find_map(|word| word.strip_prefix(name)?.get(1..));
        let expected = match row.get(name).copied().or_else(noted)? {
            "-" => return None,
            "yes" => 1.0,
            "no" => 0.0,
            number => number.parse().unwrap(),
        };
        let matches = (found - expected).abs() <= tolerance;
        (!matches).then(|| format!("{name} is {found}, not {expected}"))
    })
}
