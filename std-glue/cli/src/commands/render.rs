//! `hitscan render`: a picture of a model, shaded or coloured by cost.

use std::path::PathBuf;

use hitscan::{Aabb, Collider, Counters, Scene, Transform};
use hitscan_kernels::Vec3;

use crate::draw::{self, Camera};
use crate::error::{Error, Result};
use crate::picture::Picture;
use crate::save::Outputs;
use crate::{flags, open, solids};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: open::Source,

    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,

    /// Colour each pixel by what its ray costs, with a legend
    #[arg(long)]
    heat: bool,

    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1024x768", value_parser = flags::picture_size)]
    size: [u32; 2],

    /// The axis that points up in the picture [default: y, or z for voxels]
    #[arg(long, value_enum)]
    up: Option<Up>,

    /// Look from this point [default: from outside, so that the model fills the picture]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = flags::point)]
    camera: Option<Vec3<f64>>,

    /// Look at this point [default: the middle of the model]
    #[arg(long, value_name = "X,Y,Z", requires = "camera",
          allow_hyphen_values = true, value_parser = flags::point)]
    target: Option<Vec3<f64>>,

    /// See through faces from behind, as into a level from outside
    #[arg(long)]
    cull_back: bool,

    #[command(flatten)]
    parts: flags::Parts,

    #[command(flatten)]
    machine: flags::Machine,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Up {
    X,
    Y,
    Z,
}

pub fn run(args: &Args) -> Result {
    let outputs = Outputs::new(&[&args.output])?;
    let mut picture = Picture::for_file(&args.output, args.size)?;
    let isa = args.machine.start()?;
    let shape = args.model.open(None, &outputs)?.shape;
    let selection = args.parts.selection(&shape, &args.model)?;
    // MagicaVoxel models stand along z.
    let up = args.up.unwrap_or(if shape.as_voxels().is_some() { Up::Z } else { Up::Y });
    let finite = shape.as_solids().map(solids::finite_bounds).transpose()?;
    let camera = camera(args, up, finite.unwrap_or_else(|| shape.select(&selection).bounds()))?;
    let shape = solids::seen_from(shape, camera.eye().narrow().to_array())?;

    // As an instance, the model is searched by code that the demo needs anyway.
    let mut scene = Scene::new();
    scene.edit().insert(shape, Transform::IDENTITY).map_err(|e| Error::in_file(&args.model, e))?;
    let selected = scene.select(&selection);
    let model = selected.query().isa(isa);
    let model = if args.cull_back { model.cull_back_faces() } else { model };

    if args.heat {
        draw::heat(&mut picture, &|x, y| {
            let counters = Counters::new();
            model.count(&counters).cast_ray(camera.ray(x, y));
            counters.nodes() + counters.primitives()
        });
    } else {
        draw::paint(&mut picture, &|x, y| match model.cast_ray(camera.ray(x, y)) {
            Some(hit) => {
                let own = model.material(&hit).or(finite.map(|_| hit.primitive));
                let tint = draw::tint(hit.part.wrapping_add(own.unwrap_or(0)));
                tint * draw::shade(&model, &camera, &hit)
            }
            None => draw::background(y),
        });
    }
    outputs.write(&[&|out| picture.write_png(out)])
}

fn camera(args: &Args, up: Up, bounds: Aabb) -> Result<Camera> {
    // From above and to one side, so that no wall or floor is seen edge-on.
    let (up, direction) = match up {
        Up::X => ([1.0, 0.0, 0.0], [-0.45, -0.6, -0.8]),
        Up::Y => ([0.0, 1.0, 0.0], [-0.6, -0.45, -0.8]),
        Up::Z => ([0.0, 0.0, 1.0], [-0.6, 0.8, -0.45]),
    };
    let aspect = f64::from(args.size[0]) / f64::from(args.size[1]);
    let Some(eye) = args.camera else {
        return Ok(Camera::framing(bounds, direction.into(), up.into(), aspect));
    };
    let middle = if bounds.is_empty() { [0.0; 3] } else { bounds.center() };
    match args.target.unwrap_or(Vec3::from(middle).widen()) {
        target if target == eye => Err(Error::new("the camera is at its target; give a --target")),
        target => Ok(Camera::looking(eye, target, up.into(), aspect)),
    }
}
