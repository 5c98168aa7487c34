//! What `cast` moves along each path, and the flags that choose it.

use std::path::PathBuf;

use hitscan::hull::Builder;
use hitscan::{ConvexHull, Isa, Ray, Shape, Sweep, Transform};

use super::batch::{Batch, Bodies};
use crate::error::Result;
use crate::save::Outputs;
use crate::{flags, open};

#[derive(clap::Args)]
pub struct ShapeFlags {
    /// Sweep a sphere of this radius along each ray, and add the column depth
    #[arg(long, value_name = "R", value_parser = flags::length, allow_negative_numbers = true)]
    radius: Option<f32>,

    /// Sweep a capsule of --radius, whose axis reaches this far each way from its centre
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::offset, allow_hyphen_values = true,
          requires = "radius", conflicts_with_all = ["half_size", "convex"])]
    half_axis: Option<[f32; 3]>,

    /// Sweep a box with these half extents
    #[arg(long = "box", value_name = "HX,HY,HZ", value_parser = flags::lengths,
          allow_hyphen_values = true, conflicts_with_all = ["radius", "convex"])]
    half_size: Option<[f32; 3]>,

    /// Sweep the convex hull of this model, by its own origin; --radius rounds it
    #[arg(long, value_name = "FILE")]
    convex: Option<PathBuf>,

    /// Sweep this model as it is, by its own origin
    #[arg(long, value_name = "FILE",
          conflicts_with_all = ["radius", "half_axis", "half_size", "convex", "all", "cull_back"])]
    body: Option<PathBuf>,
}

pub enum CastShape {
    Ray,
    Sphere { radius: f32 },
    Capsule { half_axis: [f32; 3], radius: f32 },
    Box { half_size: [f32; 3] },
    Hull(ConvexHull),
    Body(Shape, Isa),
}

impl ShapeFlags {
    /// The file of a hull or a body is read with the options of `model`.
    pub fn shape(
        &self,
        model: &open::Source,
        layout: Option<flags::Layout>,
        isa: Isa,
    ) -> Result<CastShape> {
        if let Some(file) = &self.body {
            return Ok(CastShape::Body(
                model.beside(file).open(layout, &Outputs::STANDARD)?.shape,
                isa,
            ));
        }
        Ok(match (&self.convex, self.half_size, self.half_axis, self.radius) {
            (Some(file), .., radius) => {
                let builder = Builder::new().radius(radius.unwrap_or(0.0));
                CastShape::Hull(model.beside(file).hull(builder, &Outputs::STANDARD)?)
            }
            (_, Some(half_size), ..) => CastShape::Box { half_size },
            (.., Some(half_axis), Some(radius)) => CastShape::Capsule { half_axis, radius },
            (.., Some(radius)) => CastShape::Sphere { radius },
            _ => CastShape::Ray,
        })
    }
}

impl CastShape {
    pub fn is_swept(&self) -> bool {
        !matches!(self, Self::Ray)
    }

    /// Whether a rotation changes it.
    pub fn turns(&self) -> bool {
        !matches!(self, Self::Ray | Self::Sphere { .. })
    }

    /// The shape on each of these paths, with its rotation.
    pub fn batch(&self, queries: impl Iterator<Item = (Ray, [f32; 4])>) -> Box<dyn Batch + '_> {
        fn boxed<'a, Q: 'a>(queries: impl Iterator<Item = Q>) -> Box<dyn Batch + 'a>
        where
            Vec<Q>: Batch,
        {
            Box::new(Vec::from_iter(queries))
        }
        match *self {
            Self::Ray => boxed(queries.map(|(path, _)| path)),
            Self::Sphere { radius } => boxed(queries.map(|(path, _)| Sweep::sphere(path, radius))),
            Self::Capsule { half_axis, radius } => boxed(queries.map(|(path, turn)| {
                Sweep::capsule(path, Transform::from_quaternion(turn).vector(half_axis), radius)
            })),
            Self::Box { half_size } => {
                boxed(queries.map(|(path, turn)| Sweep::oriented_box(path, half_size, turn)))
            }
            Self::Body(ref shape, isa) => {
                Box::new(Bodies { shape, isa, queries: queries.collect() })
            }
            Self::Hull(ref hull) => {
                boxed(queries.map(|(path, turn)| Sweep::hull(path, hull, turn)))
            }
        }
    }
}
