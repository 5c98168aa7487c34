//! The commands, one to a file. Each has an `Args` and a `run`.

mod bake;
mod cast;
mod contacts;
mod contour;
mod convex_hull;
mod demo;
mod distance;
mod info;
mod nearest;
mod render;

use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Generate a battle, time each kind of query on it, and draw it
    Demo(demo::Args),
    /// Describe a model, and what to mend in it
    Info(info::Args),
    /// Cast the rays of a CSV file at a model, or sweep a shape or a model along them
    Cast(cast::Args),
    /// Find the point of a model that is nearest to each point of a CSV file
    Nearest(nearest::Args),
    /// Find whether two models touch, and how far apart they are, in each pose of a CSV file
    Distance(distance::Args),
    /// List the pairs of spheres in a CSV file that touch
    ///
    /// Prints `a,b`: the numbers, from 0, of two spheres that touch or overlap, sorted. With one
    /// file, each pair comes once and a < b. With two, a is in the first and b in the second.
    Contacts(contacts::Args),
    /// Draw a model, or what it costs to query
    Render(render::Args),
    /// Mesh a distance field, in detail near a camera and coarsely far from it
    Contour(contour::Args),
    /// Write a model's built structure, to be used in place without building
    Bake(bake::Args),
    /// Write the convex hull of a model's vertices as an OBJ file
    ConvexHull(convex_hull::Args),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Demo(args) => demo::run(&args),
            Self::Info(args) => info::run(&args),
            Self::Cast(args) => cast::run(&args),
            Self::Nearest(args) => nearest::run(&args),
            Self::Contacts(args) => contacts::run(&args),
            Self::Distance(args) => distance::run(&args),
            Self::Render(args) => render::run(&args),
            Self::Contour(args) => contour::run(&args),
            Self::Bake(args) => bake::run(&args),
            Self::ConvexHull(args) => convex_hull::run(&args),
        }
    }
}
