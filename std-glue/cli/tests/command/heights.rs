//! The commands on height maps, and on what they are baked into.

use crate::Folder;

/// 3 × 2 samples: a slope that rises by 400 a column.
const SLOPE: [u16; 6] = [0, 400, 800, 0, 400, 800];

fn png(color: png::ColorType, depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 2);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

#[test]
fn height_maps_and_their_baked_form_answer_every_command() {
    let image = png(
        png::ColorType::Grayscale,
        png::BitDepth::Sixteen,
        SLOPE.map(u16::to_be_bytes).as_flattened(),
    );
    let folder = Folder::new()
        .with("slope.png", image)
        .with("slope.r16", SLOPE.map(u16::to_le_bytes).as_flattened())
        .with("rays.csv", "6,50,1,0,-1,0\n")
        .with("points.csv", "-2,0,3\n");
    let sizes = "--cell-size 4 --height-scale 0.0075";
    let [image, raw] = [format!("slope.png {sizes}"), format!("slope.r16 --columns 3 {sizes}")];
    folder.run_with_notes(&format!("bake {image} -o slope.hsb"));
    for model in [&image, &raw, "slope.hsb"] {
        let info = folder.run(&format!("info {model} --json"));
        for entry in [r#""triangles": 4,"#, r#""bounds": [[0, 0, 0], [8, 6, 4]]"#, r#""area": 40,"#]
        {
            assert!(info.contains(entry), "{info}");
        }
        for (command, row) in [
            (format!("cast {model} rays.csv"), "\n0,1,45.5,6,4.5,1,-0.6,0.8,0,0,3,"),
            (format!("cast {model} rays.csv --radius 1"), "\n0,1,44.25,"),
            (format!("nearest {model} points.csv"), "\n0,2,0,0,3,"),
        ] {
            let output = folder.run(&command);
            assert!(output.contains(row), "{command}: {output}");
        }
        folder.run_with_notes(&format!("render {model} -o seen.png --size 32x32 --camera 4,30,12"));
        let picture = folder.picture("seen.png");
        assert!(picture.iter().any(|row| row[16] != row[0]), "it shows only the background");
    }
    let (_, notes) = folder.run_with_notes("info slope.hsb --cell-size 2");
    assert!(notes.contains("only to a PNG or .r16"), "{notes}");
}

#[test]
fn a_wrong_size_and_an_image_in_colour_are_refused() {
    let pixels: [u8; 18] = std::array::from_fn(|at| at as u8);
    let folder = Folder::new()
        .with("photo.png", png(png::ColorType::Rgb, png::BitDepth::Eight, &pixels))
        .with("wide.r16", [0; 12]);
    for (command, cause) in [
        ("info photo.png", "photo.png: the image is in colour"),
        ("info wide.r16", "wide.r16: wrong size: 12 bytes"),
        ("info wide.r16", "--columns"),
        ("info wide.r16 --columns 4", "not whole rows of 4"),
    ] {
        let error = folder.fail(command);
        assert!(error.contains(cause), "{error}");
    }
}
