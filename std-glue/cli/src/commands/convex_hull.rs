//! `hitscan convex-hull`: the convex hull of a model's vertices, as an OBJ file.

use std::io::{self, Write};
use std::path::PathBuf;

use hitscan::HullRef;
use hitscan::hull::Builder;

use crate::error::{Error, Result};
use crate::output::Float;
use crate::save::Outputs;
use crate::{open, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: open::Source,

    /// The file to write
    #[arg(short, long, value_name = "OUT.obj")]
    output: PathBuf,

    /// Have no more corners than this, and still hold every vertex
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(4..))]
    max_corners: Option<u32>,
}

pub fn run(args: &Args) -> Result {
    let outputs = Outputs::new(&[&args.output])?;
    if args.output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("obj")) {
        return Err(Error::in_file(
            &args.output,
            "the hull is written as OBJ; end the name in .obj",
        ));
    }
    let builder =
        args.max_corners.into_iter().fold(Builder::new(), |it, n| it.max_corners(n as usize));
    let hull = args.model.hull(builder, &outputs)?;
    let hull = hull.view();
    outputs.write(&[&|out| write_obj(hull, out)])?;
    let (corners, faces) = (hull.corners().len(), hull.faces().count());
    output::note(format_args!(
        "wrote {} (corners: {corners}, faces: {faces})",
        args.output.display()
    ));
    Ok(())
}

/// Faces are cut into triangles, which every program reads alike.
fn write_obj(hull: HullRef, out: &mut impl Write) -> io::Result<()> {
    for corner in hull.corners() {
        let [x, y, z] = corner.map(Float);
        writeln!(out, "v {x} {y} {z}")?;
    }
    for face in hull.faces() {
        for pair in face.corners[1..].windows(2) {
            let [a, b, c] = [face.corners[0], pair[0], pair[1]].map(|corner| corner + 1);
            writeln!(out, "f {a} {b} {c}")?;
        }
    }
    // A model needs a triangle, so a point or a segment gets one with no area.
    match hull.corners().len() {
        last @ ..=2 => writeln!(out, "f 1 {last} {last}"),
        _ => Ok(()),
    }
}
