//! The commands on a MagicaVoxel file, and on what it is baked into.

use crate::Folder;

/// A model with colour 9 at (1, 2, 3) and colour 4 at (2, 2, 3).
fn two_voxels() -> Vec<u8> {
    let chunk = |name: &str, content: &[u8], children: &[u8]| {
        let sizes = [content.len(), children.len()].map(|size| (size as u32).to_le_bytes());
        [name.as_bytes(), sizes.as_flattened(), content, children].concat()
    };
    let size = chunk("SIZE", [4_u32.to_le_bytes(); 3].as_flattened(), &[]);
    let voxels = chunk("XYZI", &[2, 0, 0, 0, 1, 2, 3, 9, 2, 2, 3, 4], &[]);
    [&b"VOX \x96\0\0\0"[..], &chunk("MAIN", &[], &[size, voxels].concat())].concat()
}

#[test]
fn vox_file_and_its_baked_form_answer_every_command() {
    let folder = Folder::new()
        .with("two.vox", two_voxels())
        .with("rays.csv", "2.5,2.5,10,0,0,-1\n")
        .with("points.csv", "-2,2.5,3.5\n");
    folder.run_with_notes("bake two.vox -o two.hsb");
    for model in ["two.vox", "two.hsb"] {
        let info = folder.run(&format!("info {model} --json"));
        for entry in [r#""voxels": 2,"#, r#""bounds": [[1, 2, 3], [3, 3, 4]]"#, r#""area": 10,"#] {
            assert!(info.contains(entry), "{info}");
        }
        for (command, row) in [
            (format!("cast {model} rays.csv"), "\n0,1,6,2.5,2.5,4,0,0,1,0,4,"),
            (format!("cast {model} rays.csv --radius 0.25"), "\n0,1,5.75,2.5,2.5,4,0,0,1,0,4,"),
            (format!("nearest {model} points.csv"), "\n0,3,1,2.5,3.5,0,9,"),
        ] {
            let output = folder.run(&command);
            assert!(output.contains(row), "{command}: {output}");
        }
        folder.run_with_notes(&format!("render {model} -o two.png --size 32x32"));
        let picture = folder.picture("two.png");
        assert_ne!(picture[16][16], picture[16][0], "the middle shows only the background");
    }
}

#[test]
fn vox_file_that_is_cut_short_is_refused_with_the_offset() {
    let error = Folder::new().with("cut.vox", &two_voxels()[..30]).fail("info cut.vox");
    assert!(error.contains("cut.vox: offset 20: cut short"), "{error}");
}

#[test]
fn signed_distance_inside_a_voxel_is_negative() {
    let folder = Folder::new().with("two.vox", two_voxels()).with("points.csv", "1.25,2.5,3.5\n");
    let output = folder.run("nearest two.vox points.csv --signed");
    assert!(output.contains("\n0,-0.25,"), "{output}");
}
