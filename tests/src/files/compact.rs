//! The compact files of `tests/fixtures`, which the portable scenarios query.

use crate::scenarios::mesh::Ground;
use crate::shapes;
use hitscan::mesh::{Builder, Soup};
use hitscan::scene::Part;
use hitscan::{Mesh, Model, Pose, Shape};

pub(super) fn ground() -> Shape {
    Mesh::build_with(Builder::new().compact(), &Ground).unwrap().into()
}

pub(super) fn outpost() -> Shape {
    let builder = Builder::new().compact();
    let block = Mesh::build_with(builder, &Soup::new(&shapes::cuboid([2.0, 1.0, 1.0])));
    let meshes = vec![Mesh::build_with(builder, &Ground).unwrap(), block.unwrap()];
    let parts = vec![
        Part::new().mesh(0),
        Part::new().child_of(0).at([6.0, 6.0, 1.0]).mesh(1),
        Part::new().child_of(1).at([0.0, 0.0, 2.0]).mesh(1),
    ];
    Pose::new(Model::new(parts, meshes).unwrap()).unwrap().into()
}
