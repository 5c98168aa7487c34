//! Baked files that are damaged, or made to deceive under a right checksum.

use hitscan::baked::{BakedError, Buffer, File};
use hitscan::mesh::Builder;
use hitscan::scene::ModelError;
use hitscan::{Collider, Mesh, MeshRef, Ray, Shape, TreeError};
use hitscan_tests::files::baked::{Section, forge, query_untrusted, reseal, sections};
use hitscan_tests::files::{floats, ship, words};
use hitscan_tests::shapes;

use crate::asset;

fn square() -> Vec<u8> {
    Mesh::from_soup(&shapes::Q).unwrap().bake().unwrap().to_vec()
}

fn refusal(bytes: &[u8]) -> BakedError {
    Shape::from_bytes(bytes).unwrap_err()
}

/// A file with a change to its sections.
fn with(file: &[u8], change: impl FnOnce(&mut Vec<Section>)) -> Vec<u8> {
    let mut sections = sections(file);
    change(&mut sections);
    forge(file, &sections)
}

fn put(bytes: &mut [u8], offset: usize, word: u32) {
    bytes[offset..offset + 4].copy_from_slice(&word.to_le_bytes());
}

#[test]
fn the_documented_frame_is_the_real_one() {
    let file = square();
    assert_eq!(with(&file, |_| {}), file);
}

#[test]
fn every_cut_and_every_flipped_bit_is_an_error() {
    let file = square();
    for length in 0..file.len() {
        assert!(
            matches!(refusal(&file[..length]), BakedError::CutShort { found, .. } if found == length)
        );
    }
    for bit in 0..8 * file.len() {
        let mut flipped = file.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(File::open(&Buffer::from(&flipped[..])).is_err(), "bit {bit}");
    }
}

#[test]
fn moved_lines_and_paired_sign_flips_change_the_checksum() {
    let file = square();
    for (first, second) in (2..file.len() / 64).flat_map(|b| (1..b).map(move |a| (64 * a, 64 * b)))
    {
        let (mut flipped, mut swapped) = (file.clone(), file.clone());
        flipped[first + 3] ^= 0x80;
        flipped[second + 3] ^= 0x80;
        (0..64).for_each(|byte| swapped.swap(first + byte, second + byte));
        assert_eq!(refusal(&flipped), BakedError::Checksum);
        assert!(swapped == file || refusal(&swapped) == BakedError::Checksum);
    }
}

#[test]
fn what_is_newer_is_refused_unless_it_may_be_ignored() {
    let changed = |offset, word| {
        let mut file = square();
        put(&mut file, offset, word);
        refusal(&reseal(&file))
    };
    assert!(matches!(changed(8, 2), BakedError::Version { version: 2, .. }));
    assert!(matches!(changed(12, 7), BakedError::Unknown { .. }));
    assert!(matches!(changed(32, 7), BakedError::Layout { .. }));
    assert!(matches!(changed(40, u32::MAX), BakedError::Section { offset: 64, .. }));
    let needed = with(&square(), |sections| sections.push((*b"NEXT", vec![1])));
    assert!(matches!(refusal(&needed), BakedError::Unknown { tag, .. } if &tag == b"NEXT"));
    query_untrusted(&with(&square(), |sections| sections.insert(1, (*b"next", vec![1])))).unwrap();
}

/// A mesh of copies of one triangle, whose nodes form a chain: each has seven leaves and then the
/// child that `next` gives.
fn chain(length: u32, next: impl Fn(u32) -> u32) -> Vec<u8> {
    let mut tree = Vec::new();
    for node in 0..length {
        let mut children: Vec<u32> = (0..8).map(|slot| 1 << 31 | (8 * (7 * node + slot))).collect();
        if node + 1 < length {
            children[7] = next(node);
        }
        tree.extend(
            [floats(&[[-9.0; 8], [9.0; 8]].concat().repeat(3)), words(&children), vec![0; 32]]
                .concat(),
        );
    }
    let triangles = 7 * length + 1;
    for id in 0..triangles {
        let rows = (0..3).flat_map(|axis| shapes::T.map(|corner| [corner[axis]; 8]));
        tree.extend([floats(Vec::from_iter(rows).as_flattened()), words(&[id; 8])].concat());
    }
    let header = [floats(&[0.0, 0.0, 0.0, 4.0, 4.0, 0.0]), words(&[triangles, length, triangles])];
    forge(&square(), &[(*b"HEAD", header.concat()), (*b"TREE", tree)])
}

#[test]
fn a_tree_at_the_stack_bound_opens_and_a_deeper_one_does_not() {
    let deepest = Buffer::from(&chain(9, |node| node + 1)[..]);
    let view = <MeshRef>::from_bytes(&deepest).unwrap();
    let mut hits = 0;
    view.for_each_hit(Ray::new([1.0, 1.0, 5.0], [0.0, 0.0, -1.0]), |_| hits += 1);
    assert_eq!((view.validate(), hits), (Ok(63), 64));
    let too_deep = refusal(&chain(10, |node| node + 1));
    assert!(matches!(too_deep, BakedError::Tree { cause: TreeError::TooDeep { node: 9, .. }, .. }));
}

#[test]
fn cycles_and_stray_children_are_errors() {
    for next in [|_| 0, |node| node, |node| node + 2, |_| 1 << 30] as [fn(u32) -> u32; 4] {
        let error = refusal(&chain(3, next));
        assert!(matches!(
            error,
            BakedError::Tree { cause: TreeError::Shape { .. }, offset: 192, .. }
        ));
    }
}

#[test]
fn unsound_triangles_and_attributes_are_errors() {
    let (first_x, first_id) = (256, 256 + 288);
    for (offset, word) in
        [(first_x, f32::NAN.to_bits()), (first_x, 99_f32.to_bits()), (first_id, 2)]
    {
        let file = with(&square(), |sections| put(&mut sections[1].1, offset, word));
        assert!(matches!(refusal(&file), BakedError::Tree { .. }));
    }
    let short = with(&square(), |sections| sections.push((*b"MATL", words(&[0]))));
    assert!(
        refusal(&short).to_string().contains("`MATL`: it does not have a value for each triangle")
    );
    let lost = with(&square(), |sections| sections[1].1.truncate(256));
    assert!(matches!(refusal(&lost), BakedError::Section { tag, .. } if &tag == b"TREE"));
}

/// An overlap skips each child whose least id cannot win a tie, so one that is too high loses hits.
#[test]
fn a_least_id_that_is_too_high_is_an_error_in_every_slot() {
    let fast = Mesh::from_soup(&shapes::blob(2, 1)).unwrap();
    let compact = fast.rebuilt(Builder::new().compact()).unwrap();
    for (file, width) in [(fast.bake().unwrap(), 8), (compact.bake().unwrap(), 4)] {
        let [(_, header), (_, tree), ..] = &sections(&file)[..] else { panic!("it has a tree") };
        let word =
            |bytes: &[u8], at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap());
        let nodes = word(header, 28) as usize;
        assert!(nodes > 1);
        // Each node has six rows of planes, then one of children and one of least ids.
        let children = (0..nodes)
            .flat_map(|node| (0..width).map(move |slot| 4 * (width * (8 * node + 6) + slot)));
        for child in children.filter(|&child| word(tree, child) != u32::MAX) {
            let at = child + 4 * width;
            let raised = with(&file, |sections| put(&mut sections[1].1, at, word(tree, at) + 1));
            assert!(matches!(refusal(&raised), BakedError::Tree { .. }), "byte {at}");
        }
    }
}

#[test]
fn unsound_parts_and_names_are_errors() {
    let file = asset(ship().bytes(2301)).to_model().unwrap().bake().unwrap();
    let part =
        |offset, word| refusal(&with(&file, |sections| put(&mut sections[0].1, offset, word)));
    assert!(matches!(part(48, 1), BakedError::Model(ModelError::Parent { .. })));
    assert!(matches!(part(64, 99), BakedError::Model(ModelError::Mesh { .. })));
    assert!(matches!(part(0, 0), BakedError::Model(ModelError::Transform { .. })));
    for (offset, word) in [(0, u32::MAX), (4, 999), (16, u32::MAX)] {
        let names = with(&file, |sections| put(&mut sections.last_mut().unwrap().1, offset, word));
        assert!(matches!(refusal(&names), BakedError::Section { tag, .. } if &tag == b"mnam"));
    }
}
