//! `hitscan bake`: the built structure as a file, which programs query in place.

use std::io::Write;
use std::path::PathBuf;

use hitscan::baked::{Buffer, Named};
use hitscan::{Collider, Shape};

use crate::error::Result;
use crate::open::{self, Opened};
use crate::save::Outputs;
use crate::{flags, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: open::Source,

    /// The file to write
    #[arg(short, long, value_name = "OUT.hsb")]
    output: PathBuf,

    /// How meshes lie in memory [default: fast, or that of a baked model]
    #[arg(long, value_enum)]
    layout: Option<flags::Layout>,
}

pub fn run(args: &Args) -> Result {
    let outputs = Outputs::new(&[&args.output])?;
    let Opened { shape, asset, .. } = args.model.open_with_asset(args.layout, &outputs)?;
    // A model has its names, but a mesh knows only its materials' numbers.
    let materials = asset.iter().flat_map(|asset| &asset.materials);
    let materials: Vec<&str> = materials.map(|material| material.name.as_str()).collect();
    let baked = match &shape {
        Shape::Mesh(mesh) => Buffer::bake(&Named::new(mesh.view(), &[], &materials))?,
        Shape::CompactMesh(mesh) => Buffer::bake(&Named::new(mesh.view(), &[], &materials))?,
        _ => shape.bake()?,
    };
    outputs.write(&[&|out| out.write_all(&baked)])?;
    output::note(format_args!("wrote {} ({} bytes)", args.output.display(), baked.len()));
    Ok(())
}
