//! Baked fields, and height maps.

use hitscan::baked::{BakedError, Buffer};
use hitscan::load::{Format, Limits, LoadErrorKind, Loader};
use hitscan::{Collider, HeightField, HeightFieldRef, Shape, include_baked};
use hitscan_tests::Rng;
use hitscan_tests::files::baked::{forge, query_untrusted, sections};
use hitscan_tests::files::height_samples;
use hitscan_tests::files::maps::{SHADES, grey_images, load_untrusted, png};
use png::{BitDepth, ColorType};

use crate::ground::Ground;

#[test]
fn a_baked_field_answers_in_place_and_bakes_the_same_again() {
    for seed in 0..22 {
        let (ground, rng) = (Ground::random(seed), &mut Rng::new(seed));
        let file = ground.field.bake().unwrap();
        let in_place = HeightFieldRef::from_bytes(&file).unwrap();
        for ray in (0..20).map(|_| ground.ray(rng)) {
            assert_eq!(in_place.cast_ray(ray), ground.field.cast_ray(ray));
        }
        assert!(*Buffer::bake(&in_place).unwrap() == *file);
        assert!(*Shape::from_bytes(&file).unwrap().bake().unwrap() == *file);
    }
}

#[test]
fn the_files_of_version_1_open() {
    let files: [&[u8]; 2] = [
        include_baked!("../../fixtures/v1/heights/whole.hsb"),
        include_baked!("../../fixtures/v1/heights/float.hsb"),
    ];
    for (file, source) in files.into_iter().zip(height_samples()) {
        let field = HeightFieldRef::from_bytes(file).unwrap();
        assert_eq!(
            [[1.0, 0.5], [-0.75, 0.25]].map(|[x, z]| field.height_at(x, z)),
            [Some(1.25), None]
        );
        assert!(*source.bake().unwrap() == *file);
    }
    assert_eq!(HeightField::<f32>::from_bytes(files[0]).unwrap_err(), BakedError::SampleType);
}

#[test]
fn a_forged_file_is_refused_or_answers_as_its_samples_do() {
    for file in height_samples().map(|shape| shape.bake().unwrap()) {
        let (sound, mut refused) = (sections(&file), 0);
        for (section, (_, bytes)) in sound.iter().enumerate() {
            for at in (0..bytes.len()).step_by(if section == 0 { 1 } else { 7 }) {
                let mut forged = sound.clone();
                forged[section].1[at] ^= [0x01, 0xff, 0x40][at % 3];
                refused += usize::from(query_untrusted(&forge(&file, &forged)).is_err());
            }
            let mut short = sound.clone();
            short[section].1.truncate(bytes.len().saturating_sub(64).max(4));
            assert!(Shape::from_bytes(&forge(&file, &short)).is_err());
        }
        assert!(refused > 100, "only {refused} were refused");
    }
}

#[test]
fn grey_images_give_their_shades_however_they_are_saved() {
    for file in grey_images() {
        let field = Loader::new().cell_size(2.0).height_scale(0.5).parse_heights(&file).unwrap();
        assert_eq!(field.samples(), SHADES.map(u16::from));
        assert_eq!(
            [field.height_at(4.0, 0.0), field.height_at(4.0, 2.0)],
            [Some(100.0), Some(4.5)]
        );
        for length in 0..file.len() - 12 {
            assert!(Loader::new().parse_shape(&file[..length]).is_err(), "cut to {length}");
        }
    }
}

/// An image whose chunk of `length` bytes at `start` has the right checksum again.
fn resealed(mut file: Vec<u8>, start: usize, length: usize) -> Vec<u8> {
    let step = |sum: u32, _| (sum >> 1) ^ ((sum & 1) * 0xEDB8_8320);
    let add = |sum, &byte: &u8| (0..8).fold(sum ^ u32::from(byte), step);
    let sum = !file[start + 4..][..4 + length].iter().fold(u32::MAX, add);
    file[start + 8 + length..][..4].copy_from_slice(&sum.to_be_bytes());
    file
}

/// The quick form of the fuzz target.
#[test]
fn a_forged_image_gives_sound_ground_or_an_error() {
    for file in grey_images() {
        let (mut start, mut refused) = (8, 0);
        while let Some(&length) = file[start..].first_chunk() {
            let length = u32::from_be_bytes(length) as usize;
            assert_eq!(resealed(file.clone(), start, length), file);
            for bit in 0..8 * (4 + length) {
                let mut forged = file.clone();
                forged[start + 4 + bit / 8] ^= 1 << (bit % 8);
                let loaded = load_untrusted(Format::Png, &resealed(forged, start, length));
                refused += usize::from(loaded.is_err());
            }
            start += 12 + length;
        }
        assert!(refused > 100, "only {refused} were refused");
        load_untrusted(Format::Png, &file).unwrap();
    }
}

#[test]
fn raw_samples_load_whatever_they_happen_to_look_like() {
    let raw = Loader::new().path("hills.R16");
    // A text format, a gzip archive, and a binary STL of no triangles.
    for (start, columns) in
        [(&b"solid \n"[..], 2), (b"{", 2), (b"\x1f\x8b\x08\x8b", 2), (b"\x01", 21)]
    {
        let mut file = start.to_vec();
        file.resize(4 * columns, 0);
        let field = raw.clone().columns(columns).parse_heights(&file).unwrap();
        assert_eq!(field.samples()[0], u16::from_le_bytes([file[0], file[1]]));
    }
    assert_eq!(
        raw.parse_shape(&[1; 18]).unwrap().as_heights().unwrap().height_at(2.0, 2.0),
        Some(257.0)
    );
}

#[test]
fn bad_maps_are_refused_with_the_cause() {
    let (raw, any) = (Loader::new().format(Format::R16), Loader::new());
    let mut limits = Limits::default();
    limits.grid_bytes = 1000;
    let eight = |color, size, pixels: &[u8]| png(color, BitDepth::Eight, size, pixels);
    for (loader, file, cause) in [
        (&raw, vec![0; 20], "wrong size: 20 bytes are not a square"),
        (&raw, vec![0; 19], "wrong size"),
        (&raw, vec![0; 2], "at least 2 x 2"),
        (&raw, b"\x1f\x8b\x08 and so on".to_vec(), "gzip"),
        (&raw.clone().columns(3), vec![0; 20], "not whole rows of 3"),
        (&raw.clone().columns(0), vec![0; 20], "not whole rows of 0"),
        (&raw.clone().cell_size(-1.0), vec![0; 8], "cell size"),
        (&raw.clone().height_scale(1e12), vec![9; 8], "column 0, row 0"),
        (&any, eight(ColorType::Indexed, [2, 2], &[0, 1, 2, 0]), "in colour at column 0, row 1"),
        (
            &any,
            eight(ColorType::GrayscaleAlpha, [2, 2], &[1, 255, 1, 0, 1, 0, 1, 0]),
            "transparency at column 1, row 0",
        ),
        (&any, eight(ColorType::Grayscale, [5, 1], &[0; 5]), "this has 5 x 1"),
        (&any, eight(ColorType::Grayscale, [40_000, 2], &[0; 80_000]), "40000 x 2"),
        (
            &any.clone().limits(limits),
            eight(ColorType::Grayscale, [30, 30], &[0; 900]),
            "grid_bytes",
        ),
    ] {
        let error = loader.parse_shape(&file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(raw.parse(&[0; 8]).unwrap_err().kind(), LoadErrorKind::Unsupported);
}
