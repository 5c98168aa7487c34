//! Tables whose rows could be lost or shifted.

use crate::{CUBE, Folder};

#[test]
fn row_that_starts_with_an_error_is_not_a_comment() {
    let rays = "0,0,5,0,0,-1\n#ERROR!,0,5,0,0,-1\n9,0,5,0,0,-1\n";
    let error =
        Folder::new().with("cube.obj", CUBE).with("r.csv", rays).fail("cast cube.obj r.csv");
    assert!(error.starts_with("hitscan: r.csv:2: ox: \"#ERROR!\" is not a number"), "{error}");
}

#[test]
fn quoted_name_between_blanks_is_one_cell() {
    let rays = "name ox oy oz dx dy dz t_max\n\"shot 1\" 0.5 0 5 0 0 -1\n";
    let folder = Folder::new().with("cube.obj", CUBE).with("r.csv", rays);
    let (output, notes) = folder.run_with_notes("cast cube.obj r.csv");
    assert!(output.contains("\n0,1,4,0.5,0,1,"), "{output}");
    assert_eq!(notes, "hitscan: r.csv: ignoring columns: name\n");
}

#[test]
fn each_of_two_joined_files_keeps_its_header() {
    let folder =
        Folder::new().with("cube.obj", CUBE).with("p.csv", "# x,y,z\n5,0,0\n# z,y,x\n7,0,0\n");
    let output = folder.run("nearest cube.obj p.csv");
    assert!(output.contains("\n0,4,1,0,0,") && output.contains("\n1,6,0,0,1,"), "{output}");
}

#[test]
fn table_of_comments_gets_a_warning_and_a_workbook_an_error() {
    let folder = Folder::new().with("a.csv", "# 0,0,0,1\n").with("b.csv", "PK\x03\x04\0\0");
    let (output, notes) = folder.run_with_notes("contacts a.csv");
    assert_eq!([output, notes], ["a,b\n", "hitscan: a.csv: there are no rows, only comments\n"]);
    assert!(folder.fail("contacts b.csv").contains("b.csv:1: not a text file"));
}
