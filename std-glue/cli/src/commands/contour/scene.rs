//! From a scene file, or the name of a preset, to a terrain that is ready to be meshed.

use std::path::Path;

use hitscan::Plane;
use hitscan::contour::{Brush, Detail, Edit, Field, Grid, Noise, Terrain};

use crate::entries::{Entries, Positive, Source};
use crate::error::{Error, Result};
use crate::shapes::{capsule, cuboid, plane, sphere};
use crate::table;

const PRESETS: [(&str, &str); 2] =
    [("terrain", include_str!("terrain.toml")), ("planet", include_str!("planet.toml"))];

/// Each shape wraps those before it, and sampling recurses through them all.
const MAX_SHAPES: usize = 200;

type Solid = Box<dyn Field + Send + Sync>;

pub fn read(path: &Path) -> Result<Terrain> {
    let text = match PRESETS.iter().find(|(name, _)| path == Path::new(name)) {
        Some((_, text)) => (*text).to_owned(),
        None => {
            let bytes = std::fs::read(path).map_err(|error| {
                Error::in_file(path, format_args!("{error}; give a TOML file, terrain or planet"))
            })?;
            table::text_of(&bytes).ok_or_else(|| Error::in_file(path, "not a TOML file"))?
        }
    };
    let mut scene = Entries::parse(Source { path, text: &text })?;
    let grid = grid(&mut scene)?;
    let detail = detail(&mut scene, &grid)?;
    let camera = scene.optional("camera")?.unwrap_or([0.0; 3]);
    let (shapes, edits) = (scene.tables("shape")?, scene.tables("edit")?);
    scene.finish()?;

    let no_shape = || scene.error("the scene has no [[shape]]");
    let mut terrain = Terrain::new(solid(shapes)?.ok_or_else(no_shape)?, grid);
    terrain.set_detail(detail)?;
    terrain.set_camera(camera)?;
    for entries in edits {
        terrain.apply(edit(entries)?);
    }
    Ok(terrain)
}

/// The smallest grid that is at least `size` across.
fn grid(scene: &mut Entries) -> Result<Grid> {
    let cell_size = scene.checked("cell_size", |size| Grid::new(size, 0).map(|_| size))?;
    let cell_size = cell_size.unwrap_or(1.0);
    let grid = |depth, cells| Grid::with_chunk_cells(cell_size, depth, cells);
    let cells = scene.checked("chunk_cells", |cells| grid(0, cells).map(|_| cells))?.unwrap_or(64);
    let sized = scene.checked("size", |Positive(size)| {
        let chunks = (f64::from(size) / f64::from(cell_size * cells as f32)).ceil() as u32;
        grid(chunks.checked_next_power_of_two().map_or(32, u32::ilog2), cells)
    })?;
    Ok(sized.map_or_else(|| grid(2, cells), Ok)?)
}

fn detail(scene: &mut Entries, grid: &Grid) -> Result<Detail> {
    let valid = |detail: Detail| detail.check(grid, [0.0; 3]).map(|()| detail);
    let detail = Detail::new();
    let detail = scene.checked("range", |range| valid(detail.range(range)))?.unwrap_or(detail);
    Ok(scene.checked("levels", |levels| valid(detail.levels(levels)))?.unwrap_or(detail))
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Add,
    Subtract,
    Intersect,
}

const OPERATIONS: [(&str, Operation); 3] = [
    ("add", Operation::Add),
    ("subtract", Operation::Subtract),
    ("intersect", Operation::Intersect),
];

fn solid(shapes: Vec<Entries>) -> Result<Option<Solid>> {
    if let Some(extra) = shapes.get(MAX_SHAPES) {
        let cause = format!("there can be {MAX_SHAPES} shapes; make the rest [[edit]]s");
        return Err(extra.error(cause));
    }
    let mut whole: Option<Solid> = None;
    for mut entries in shapes {
        let operation = entries.choice("op", &OPERATIONS, Some(Operation::Add))?;
        let shape = shape(&mut entries)?;
        entries.finish()?;
        whole = Some(match (whole, operation) {
            (None, Operation::Add) => shape,
            (None, _) => return Err(entries.error("the first shape's op must be \"add\"")),
            (Some(whole), Operation::Add) => Box::new(whole.union(shape)),
            (Some(whole), Operation::Subtract) => Box::new(whole.subtraction(shape)),
            (Some(whole), Operation::Intersect) => Box::new(whole.intersection(shape)),
        });
    }
    Ok(whole)
}

type Reader<T> = fn(&mut Entries) -> Result<T>;

fn shape(entries: &mut Entries) -> Result<Solid> {
    let kinds: [(&str, Reader<Solid>); 4] = [
        ("sphere", |entries| Ok(Box::new(sphere(entries)?))),
        ("box", |entries| Ok(Box::new(cuboid(entries)?))),
        ("capsule", |entries| Ok(Box::new(capsule(entries)?))),
        ("plane", |entries| plane(entries).map(|[at, up]| Box::new(Plane::new(at, up)) as Solid)),
    ];
    let mut shape = entries.choice("type", &kinds, None)?(entries)?;
    let layers = entries.tables("noise")?;
    if let Some(extra) = layers.get(8) {
        return Err(extra.error("a shape can have 8 layers of noise"));
    }
    for layer in layers {
        shape = Box::new(shape.displaced(noise(layer)?));
    }
    Ok(Box::new(shape.with_material(entries.optional("material")?.unwrap_or(0))))
}

fn edit(mut entries: Entries) -> Result<Edit> {
    let kinds: [(&str, Reader<Brush>); 3] = [
        ("sphere", |entries| Ok(sphere(entries)?.into())),
        ("box", |entries| Ok(cuboid(entries)?.into())),
        ("capsule", |entries| Ok(capsule(entries)?.into())),
    ];
    let brush = entries.choice("type", &kinds, None)?(&mut entries)?;
    let edit = match entries.choice("op", &OPERATIONS[..2], Some(Operation::Add))? {
        Operation::Add => Edit::add(brush, entries.optional("material")?.unwrap_or(0)),
        _ => Edit::subtract(brush),
    };
    entries.finish()?;
    edit.map_err(|error| entries.error(error))
}

fn noise(mut entries: Entries) -> Result<Noise> {
    let seed = entries.optional("seed")?.unwrap_or(0);
    let Positive(wavelength) = entries.required("wavelength")?;
    let noise = Noise::new(seed, wavelength, entries.required("amplitude")?);
    let noise = entries.optional("octaves")?.map_or(noise, |count| noise.octaves(count));
    let noise = entries.optional("gain")?.map_or(noise, |gain| noise.gain(gain));
    entries.finish()?;
    Ok(noise)
}
