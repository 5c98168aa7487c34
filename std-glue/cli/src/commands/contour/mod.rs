//! `hitscan contour`: the surface of a distance field, in detail near a camera.

mod estimate;
mod export;
mod picture;
mod scene;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hitscan::contour::{Budget, Terrain};
use hitscan_kernels::Vec3;

use self::export::{Format, Surface};
use self::scene::Scene;
use crate::error::{Error, Result};
use crate::limits::LimitFlags;
use crate::picture::Picture;
use crate::save::{Content, Outputs};
use crate::toml_file::entries::File;
use crate::{flags, output, progress, text};

const PRESETS: [(&str, &str); 2] =
    [("terrain", include_str!("terrain.toml")), ("planet", include_str!("planet.toml"))];

#[derive(clap::Args)]
pub struct Args {
    /// A TOML file of shapes and edits, or a preset: terrain or planet
    scene: PathBuf,

    /// The mesh to write: OBJ or PLY, by its extension
    #[arg(short, long, value_name = "OUT.obj")]
    output: PathBuf,

    /// Where the detail is finest [default: the scene's camera]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = flags::point)]
    camera: Option<Vec3<f64>>,

    /// Also draw the surface, coloured by level
    #[arg(long, value_name = "OUT.png")]
    picture: Option<PathBuf>,

    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1024x768", requires = "picture",
          value_parser = flags::picture_size)]
    size: [u32; 2],

    #[command(flatten)]
    machine: flags::Machine,

    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: &Args) -> Result {
    let isa = args.machine.start()?;
    let paths: Vec<_> = [&*args.output].into_iter().chain(args.picture.as_deref()).collect();
    let outputs = Outputs::new(&paths)?;
    outputs.protect(&args.scene)?;
    let format = Format::of(&args.output)?;
    let picture = args.picture.as_deref().map(|path| Picture::for_file(path, args.size));
    let mut picture = picture.transpose()?;
    let mut scene = read(&args.scene)?;
    scene.camera = args.camera.map_or(scene.camera, |point| point.narrow().to_array());
    estimate::check_size(&scene, &args.scene, args.limits.get().triangles)?;
    let mut terrain = scene.into_terrain()?;

    let start = Instant::now();
    mesh(&mut terrain).map_err(|error| Error::in_file(&args.scene, error))?;
    let seconds = start.elapsed().as_secs_f64();
    let surface = Surface::of(&terrain);
    if surface.triangles.is_empty() {
        let cause = "no surface was found: the shapes are outside the grid, fill it, or are \
                     smaller than its cells; change size, cell_size or the camera";
        return Err(Error::in_file(&args.scene, cause));
    }
    picture.iter_mut().for_each(|picture| picture::by_level(&terrain, isa, picture));
    let mesh: Content = &|out| surface.write(format, out);
    match &picture {
        Some(picture) => outputs.write(&[mesh, &|out| picture.write_png(out)])?,
        None => outputs.write(&[mesh])?,
    }

    let mut levels = BTreeMap::<u8, usize>::new();
    surface.triangles.iter().for_each(|triangle| *levels.entry(triangle.level).or_default() += 1);
    for (level, triangles) in levels {
        output::note(format_args!("level {level}: {triangles} triangles"));
    }
    let (vertices, triangles) = (surface.vertices.len(), surface.triangles.len());
    output::note(format_args!("{vertices} vertices and {triangles} triangles in {seconds:.2} s"));
    Ok(())
}

/// The scene in a file, or the preset that `path` names.
fn read(path: &Path) -> Result<Scene> {
    if let Some((_, text)) = PRESETS.iter().find(|(name, _)| path == Path::new(name)) {
        return Scene::parse(File { path, text });
    }
    let bytes = std::fs::read(path).map_err(|error| {
        Error::in_file(path, format_args!("{error}; give a TOML file, terrain or planet"))
    })?;
    let text = &text::decode(&bytes).ok_or_else(|| Error::in_file(path, "not a TOML file"))?;
    Scene::parse(File { path, text })
}

fn mesh(terrain: &mut Terrain) -> std::result::Result<(), hitscan::contour::ContourError> {
    let bar = progress::bar("contouring", 1);
    loop {
        let changes = terrain.update_within(Budget::new().time(Duration::from_millis(100)))?;
        if changes.waiting == 0 {
            return Ok(());
        }
        bar.set_length(bar.position() + (changes.meshed + changes.waiting) as u64);
        bar.inc(changes.meshed as u64);
    }
}
