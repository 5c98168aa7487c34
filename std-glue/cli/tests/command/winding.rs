//! `nearest --winding`, and the sign of a distance to an open model.

use crate::{CUBE, Folder};

#[test]
fn winding_is_a_last_column_even_where_nothing_is_near() {
    let folder =
        Folder::new().with("cube.obj", CUBE).with("points.csv", "0.5,-0.5,0.75\n0,0,0\n9,0,0\n");
    assert_eq!(
        folder.run("nearest cube.obj points.csv --winding --within 0.5"),
        "query,distance,x,y,z,part,primitive,nx,ny,nz,winding\n\
         0,0.25,0.5,-0.5,1,0,0,0,0,-1,1\n1,,,,,,,,,,1\n2,,,,,,,,,,0\n"
    );
}

#[test]
fn a_triangle_over_an_octant_has_an_eighth_and_no_inside() {
    let octant = "v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n";
    let folder = Folder::new().with("octant.obj", octant).with("points.csv", "0,0,0\n");
    let output = folder.run("nearest octant.obj points.csv --signed --winding");
    let row = output.lines().nth(1).unwrap().split(',');
    let row: Vec<f32> = row.map(|cell| cell.parse().unwrap()).collect();
    assert!(
        (row[1] - 3f32.sqrt().recip()).abs() < 1e-6 && (row[10] - 0.125).abs() < 1e-6,
        "{output}"
    );
}
