//! Takes baked files apart and forges them, going by `docs/baked-format.md` and not by the library's code.

use hitscan::baked::{BakedError, Buffer};
use hitscan::load::{self, Limits, Loader};
use hitscan::mesh::Layout;
use hitscan::scene::Selection;
use hitscan::{
    Aabb, Collider, ConvexHull, HeightFieldRef, Hit, Mesh, OrientedHull, Ray, Shape, Sphere, convex,
};

use super::words;
use crate::{Rng, workloads};

/// A section's tag and bytes.
pub type Section = ([u8; 4], Vec<u8>);

fn word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(bytes[offset..offset + 4].try_into().unwrap())
}

/// The bytes with the length and the checksum that they need, so that the validator is reached.
pub fn reseal(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let length = bytes.len().max(1).next_multiple_of(64);
    bytes.resize(length, 0);
    bytes[16..32].copy_from_slice(&words(&[length as u32, 0, 0, 0]));
    let mut lanes = [[0_u32; 16]; 2];
    for (index, chunk) in bytes.chunks(4).enumerate() {
        let lane = index % 16;
        lanes[0][lane] = lanes[0][lane].wrapping_add(word(chunk, 0));
        lanes[1][lane] = lanes[1][lane].rotate_left(5).wrapping_add(lanes[0][lane]);
    }
    let fold = |hash: u32, word: u32| hash.wrapping_mul(0x9e37_79b1).rotate_left(13) ^ word;
    bytes[24..32].copy_from_slice(&words(&lanes.map(|lanes| lanes.into_iter().fold(0, fold))));
    bytes
}

/// The sections of a sound file.
pub fn sections(file: &[u8]) -> Vec<Section> {
    let count = word(file, 40) as usize;
    let mut offset = (64 + 16 * count).next_multiple_of(64);
    let section = |entry: &[u8]| {
        let bytes = file[offset..][..word(entry, 8) as usize].to_vec();
        offset += bytes.len().next_multiple_of(64);
        (entry[..4].try_into().unwrap(), bytes)
    };
    file[64..].chunks(16).take(count).map(section).collect()
}

/// A file with the preamble of `like`, and these sections.
pub fn forge(like: &[u8], sections: &[Section]) -> Vec<u8> {
    let mut file = like[..64].to_vec();
    file[40..44].copy_from_slice(&words(&[sections.len() as u32]));
    for (tag, bytes) in sections {
        file.extend(tag.iter().chain(&words(&[0, bytes.len() as u32, 0])));
    }
    for (_, bytes) in sections {
        file.resize(file.len().next_multiple_of(64), 0);
        file.extend(bytes);
    }
    reseal(&file)
}

/// Opens bytes that may be anything and, if they are accepted, runs every kind of query on them.
///
/// # Panics
/// If an accepted mesh or field answers otherwise than a mesh built afresh from its triangles.
// Inlined, so that only the programs that call it pay for compiling every query.
#[inline]
pub fn query_untrusted(bytes: &[u8]) -> Result<Shape, BakedError> {
    let shape = Shape::from_bytes(bytes)?;
    let mut limits = Limits::default();
    limits.placed_triangles = 50_000;
    if let Ok(asset) = Loader::new().format(load::Format::Baked).limits(limits).parse(bytes) {
        assert!(asset.survey().zero_area_triangles <= asset.flatten().triangles.len());
    }
    let near = Aabb::new([-8.0; 3], [8.0; 3]);
    let mut rays = workloads::outside_rays(near, 4, 1);
    rays.extend(workloads::inside_rays(near, 4, 2));
    rays.push(Ray::new([1.0, 1.0, 5.0], [0.0, 0.0, -1.0]));
    let everything = Selection::new().hull_and_shield().invisible().detail(1);
    exercise(&shape, &rays);
    exercise(&shape.select(&everything), &rays[..2]);
    if let Ok(hull) = ConvexHull::from_bytes(bytes) {
        let ground = Mesh::from_soup(&crate::shapes::Q).expect("it is sound");
        let placed = OrientedHull::new(&hull, [0.5, 0.5, -0.5]).with_rotation([1.0, 2.0, 3.0, 4.0]);
        ground.cast_hull(rays[0], &hull, [0.0, 0.0, 0.0, 1.0]);
        for other in [ground.into(), shape.clone()] as [Shape; 2] {
            other.manifolds(placed, 0.5, &mut [convex::Manifold::default(); 4]);
        }
    }
    match &shape {
        Shape::Mesh(mesh) => compare_with_rebuilt(mesh, &rays),
        Shape::CompactMesh(mesh) => compare_with_rebuilt(mesh, &rays),
        _ => {}
    }
    if let Ok(field) = HeightFieldRef::from_bytes(&Buffer::from(bytes)) {
        let mesh = Mesh::from_soup(&Vec::from_iter(field.triangles().map(|t| t.corners))).unwrap();
        let t = |hit: Option<Hit>| hit.map(|hit| hit.t);
        rays.iter().for_each(|&ray| assert_eq!(t(field.cast_ray(ray)), t(mesh.cast_ray(ray))));
    }
    Ok(shape)
}

fn exercise(shape: &impl Collider, rays: &[Ray]) {
    let mut batch = vec![None; rays.len()];
    shape.cast_rays(rays, &mut batch).unwrap();
    for (&ray, batched) in rays.iter().zip(batch) {
        let hit = shape.cast_ray(ray);
        assert_eq!(hit.map(|hit| hit.t), batched.map(|hit| hit.t));
        assert_eq!(hit.is_some(), shape.blocks(ray));
        shape.crossings(ray, &mut [Hit::default(); 4]);
        if let Some(hit) = hit {
            let details = (shape.material(&hit), shape.polygon(&hit), shape.uv(&hit));
            std::hint::black_box((details, shape.in_part_frame(&hit)));
        }
    }
    let point = Rng::new(3).point(4.0);
    shape.cast_sphere(rays[0], 0.5);
    shape.cast_capsule(rays[1], [0.0, 1.0, 0.0], 0.5);
    shape.deepest_overlap(Sphere::new(point, 2.0));
    shape.signed_distance(point, 100.0);
}

fn compare_with_rebuilt<L: Layout>(mesh: &Mesh<L>, rays: &[Ray]) {
    let view = mesh.view();
    let is_seen = |id: u32| view.attributes().masks().get(id as usize) != Some(&0);
    let triangles = view.triangles().filter(|triangle| is_seen(triangle.primitive));
    let rebuilt = Mesh::from_soup(&Vec::from_iter(triangles.map(|t| t.corners))).unwrap();
    for &ray in rays {
        assert_eq!(mesh.cast_ray(ray).map(|hit| hit.t), rebuilt.cast_ray(ray).map(|hit| hit.t));
    }
}
