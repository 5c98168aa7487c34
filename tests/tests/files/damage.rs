//! The quick, seeded form of the fuzz targets in `tests/fuzz`.

use hitscan::load::{Format, LoadErrorKind};
use hitscan_tests::Rng;
use hitscan_tests::files::baked::{query_untrusted, reseal};
use hitscan_tests::files::{load_untrusted, samples};

const PARSED: [Format; 5] = [Format::Obj, Format::Stl, Format::Ply, Format::Gltf, Format::Pof];

/// A copy with up to three changes, of the kinds that upset parsers.
fn mutated(file: &[u8], keep_length: bool, rng: &mut Rng) -> Vec<u8> {
    const WORDS: [u32; 8] = [0, 1, 8, 0x7fff_ffff, 0x8000_0000, u32::MAX, 0x7f80_0000, 0x7f7f_ffff];
    const TEXTS: [&str; 8] = ["0", "-1", "4294967295", "1e39", "\n", " ", "\\", "[]"];
    let mut file = file.to_vec();
    for _ in 0..=rng.below(3) {
        let at = rng.below(file.len() - 8);
        match rng.below(if keep_length { 4 } else { 7 }) {
            0 => file[at] ^= 1 << rng.below(8),
            1 => file[at & !3..][..4].copy_from_slice(&WORDS[rng.below(8)].to_le_bytes()),
            2 => {
                let from = rng.below(file.len() - 8) & !3;
                file.copy_within(from..from + 4, at & !3);
            }
            3 => {
                let digit = file[at..].iter_mut().find(|byte| byte.is_ascii_digit());
                digit.into_iter().for_each(|digit| *digit = b'0' + rng.below(10) as u8);
            }
            4 => drop(file.splice(at..=at, TEXTS[rng.below(8)].bytes())),
            5 => drop(file.drain(at..at + rng.below(8))),
            _ => drop(file.splice(at..at, file[rng.below(at + 1)..at].to_vec())),
        }
    }
    file
}

#[test]
fn mutated_files_give_a_sound_asset_or_an_error() {
    let mut rng = Rng::new(6);
    for format in PARSED {
        for sample in samples(format) {
            load_untrusted(format, &sample).unwrap();
            let load = |round| load_untrusted(format, &mutated(&sample, round % 2 == 0, &mut rng));
            let refused = (0..400).map(load).filter(Result::is_err).count();
            assert!((1..400).contains(&refused), "{format}: {refused} were refused");
        }
    }
}

#[test]
fn mutated_baked_files_are_refused_or_answer_queries() {
    let mut rng = Rng::new(7);
    for sample in samples(Format::Baked) {
        query_untrusted(&sample).unwrap();
        let open = |_| query_untrusted(&reseal(&mutated(&sample, true, &mut rng)));
        let refused = (0..300).map(open).filter(Result::is_err).count();
        assert!((1..300).contains(&refused), "{refused} were refused");
    }
}

/// OBJ is left out: it has no counts and no end mark, so a cut between lines cannot show.
#[test]
fn a_file_cut_short_never_loses_triangles_in_silence() {
    for format in [Format::Stl, Format::Ply, Format::Gltf, Format::Pof] {
        for sample in samples(format) {
            // What follows the end of a solid, or a POF's last submodel, is optional.
            let find = |mark: &[u8]| sample.windows(mark.len()).position(|word| word == mark);
            let needed = find(b"endsolid").or(find(b"TXTR")).unwrap_or(sample.len() - 2);
            for length in (1..needed).step_by(1 + needed / 300) {
                let error = load_untrusted(format, &sample[..length]).unwrap_err();
                assert_eq!(error.kind(), LoadErrorKind::Damaged, "{format} at {length}: {error}");
                assert!(error.location().is_some(), "{format} at {length}: {error}");
            }
        }
    }
}
