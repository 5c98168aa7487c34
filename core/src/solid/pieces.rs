//! A set as one side of a query between bodies: a piece for each tree, and for each solid in neither.

use super::body::Body;
use super::layout::Pieces;
use super::record::{Named, Record, StoredSolid};
use super::view::SetRef;
use crate::contact::{Polytope, Primitive};
use crate::search::{Collector, Contents, Hit, Options, PieceQuery, Solids, shows_pieces};
use crate::tree::{Nodes, Tree};

shows_pieces!(SetRef<'_>);

impl SetRef<'_> {
    fn show_pieces(&self, query: &PieceQuery, options: &Options, collector: &mut dyn Collector) {
        let Pieces { trees, records, listed } = self.header.pieces(self.lines);
        for &line in listed {
            if let Some(solid) = records.primitive(line, options.mask) {
                query.show_solid(solid, &|hit| records.sign(line, hit), options, collector);
            }
        }
        for nodes in trees.into_iter().filter(|nodes| !nodes.is_empty()) {
            let tree = Tree::new(Nodes::Wide(nodes), self.finite_bounds());
            query.show(tree, Contents::Solids(&records), options, collector);
        }
    }
}

impl Solids for &[Record] {
    fn primitive(&self, line: u32, mask: u32) -> Option<Primitive<'_>> {
        let solid = StoredSolid::at(self, line).filter(|solid| solid.record.mask & mask != 0)?;
        Some(Body::from(solid.form()?).into())
    }

    fn sign(&self, line: u32, hit: Hit) -> Hit {
        StoredSolid::at(self, line).map_or(hit, |solid| solid.sign(hit))
    }
}

impl<'a> From<Body<'a>> for Primitive<'a> {
    fn from(body: Body<'a>) -> Self {
        Primitive::Convex(match body {
            Body::Sphere(sphere) => sphere.into(),
            Body::Capsule(capsule) => capsule.into(),
            Body::Box(cuboid) => cuboid.into(),
            Body::Triangle(triangle) => return Primitive::Triangle(triangle.0, false),
            Body::Hull(hull) => hull.into(),
            Body::Polygon(fan) => Polytope::polygon(fan.0),
            Body::Plane(plane) => return Primitive::Plane(plane),
            Body::InverseSphere(hollow) => return Primitive::Hollow(hollow),
        })
    }
}
