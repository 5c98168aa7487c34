//! A set as one side of a query between bodies: a piece for each tree, and for each solid in neither.

use super::layout::Sections;
use super::record::{Record, SolidSource, StoredSolid};
use super::shape::ExactShape;
use super::view::SetRef;
use crate::contact::{PairPrimitive, Polytope};
use crate::search::{Collector, Contents, Hit, Options, PieceQuery, Solids, shows_pieces};
use crate::tree::{Nodes, Tree};

shows_pieces!(SetRef<'_>);

impl SetRef<'_> {
    fn show_pieces(&self, query: &PieceQuery, options: &Options, collector: &mut dyn Collector) {
        let Sections { trees, records, listed } = self.header.sections(self.lines);
        for &line in listed {
            if let Some(solid) = records.primitive(line, options.mask) {
                query.show_solid(solid, &|hit| records.identify(line, hit), options, collector);
            }
        }
        for nodes in trees.into_iter().filter(|nodes| !nodes.is_empty()) {
            let tree = Tree::new(Nodes::Wide(nodes), self.finite_bounds());
            query.show(tree, Contents::Solids(&records), options, collector);
        }
    }
}

impl Solids for &[Record] {
    fn primitive(&self, line: u32, mask: u32) -> Option<PairPrimitive<'_>> {
        let solid = StoredSolid::at(self, line).filter(|solid| solid.record.mask & mask != 0)?;
        Some(ExactShape::from(solid.form()?).into())
    }

    fn identify(&self, line: u32, hit: Hit) -> Hit {
        StoredSolid::at(self, line).map_or(hit, |solid| solid.identify(hit))
    }
}

impl<'a> From<ExactShape<'a>> for PairPrimitive<'a> {
    fn from(solid: ExactShape<'a>) -> Self {
        PairPrimitive::Convex(match solid {
            ExactShape::Sphere(sphere) => sphere.into(),
            ExactShape::Capsule(capsule) => capsule.into(),
            ExactShape::Box(cuboid) => cuboid.into(),
            ExactShape::Triangle(triangle) => return PairPrimitive::Triangle(triangle.0, false),
            ExactShape::Hull(hull) => hull.into(),
            ExactShape::Polygon(fan) => Polytope::polygon(fan.0),
            ExactShape::Plane(plane) => return PairPrimitive::Plane(plane),
            ExactShape::InverseSphere(sphere) => return PairPrimitive::InverseSphere(sphere),
        })
    }
}
