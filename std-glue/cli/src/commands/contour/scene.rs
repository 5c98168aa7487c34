//! The TOML file of a distance field.

use hitscan::Plane;
use hitscan::contour::{Brush, Detail, Edit, Field, Grid, Noise, Terrain};

use crate::error::Result;
use crate::toml_file::entries::{Entries, File, Tables};
use crate::toml_file::shapes::{capsule, cuboid, plane, sphere};
use crate::toml_file::values::Positive;

/// Each shape wraps those before it, and sampling recurses through them all.
const MAX_SHAPES: usize = 200;
const MAX_NOISE_LAYERS: usize = 8;

type Solid = Box<dyn Field + Send + Sync>;

/// What to mesh, and how finely.
pub struct Scene {
    pub field: Solid,
    pub edits: Vec<Edit>,
    pub grid: Grid,
    pub detail: Detail,
    pub camera: [f32; 3],
}

impl Scene {
    pub fn parse(file: File) -> Result<Self> {
        file.read(|mut scene| {
            let grid = grid(&mut scene)?;
            let detail = detail(&mut scene, &grid)?;
            let camera = scene.optional("camera")?.unwrap_or([0.0; 3]);
            let (shapes, edit_tables) = (scene.tables("shape"), scene.tables("edit"));
            scene.finish()?;

            let field = solid(shapes)?.ok_or_else(|| scene.error("the scene has no [[shape]]"))?;
            let mut edits = Vec::new();
            edit_tables.for_each(&mut |entries| edit(entries).map(|edit| edits.push(edit)))?;
            Ok(Self { field, edits, grid, detail, camera })
        })
    }

    /// A terrain that is ready to be meshed.
    pub fn into_terrain(self) -> Result<Terrain> {
        let mut terrain = Terrain::new(self.field, self.grid);
        terrain.set_detail(self.detail)?;
        terrain.set_camera(self.camera)?;
        self.edits.into_iter().for_each(|edit| terrain.apply(edit));
        Ok(terrain)
    }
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

fn solid(shapes: Tables) -> Result<Option<Solid>> {
    let (mut whole, mut count) = (None::<Solid>, 0);
    shapes.for_each(&mut |mut entries| {
        count += 1;
        if count > MAX_SHAPES {
            let cause = format!("there can be {MAX_SHAPES} shapes; make the rest [[edit]]s");
            return Err(entries.error(cause));
        }
        let operation = entries.choice("op", &OPERATIONS, Some(Operation::Add))?;
        let shape = shape(&mut entries)?;
        entries.finish()?;
        whole = Some(match (whole.take(), operation) {
            (None, Operation::Add) => shape,
            (None, _) => return Err(entries.error("the first shape's op must be \"add\"")),
            (Some(whole), Operation::Add) => Box::new(whole.union(shape)),
            (Some(whole), Operation::Subtract) => Box::new(whole.subtraction(shape)),
            (Some(whole), Operation::Intersect) => Box::new(whole.intersection(shape)),
        });
        Ok(())
    })?;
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
    let shape = entries.choice("type", &kinds, None)?(entries)?;
    let mut layers = Vec::new();
    entries.tables("noise").for_each(&mut |layer| match layers.len() {
        MAX_NOISE_LAYERS => {
            Err(layer.error(format_args!("a shape can have {MAX_NOISE_LAYERS} layers of noise")))
        }
        _ => noise(layer).map(|noise| layers.push(noise)),
    })?;
    let shape = layers.into_iter().fold(shape, |shape, noise| Box::new(shape.displaced(noise)));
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
