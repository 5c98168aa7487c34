//! What must hold of any load, whatever bytes it was given.

use std::collections::HashSet;

use hitscan::load::{Asset, Format, Limits, LoadError, Loader, MeshData};

/// Loads bytes that may be anything, and panics unless they give a sound asset or a one-line error.
pub fn load_untrusted(format: Format, bytes: &[u8]) -> Result<Asset, LoadError> {
    let mut limits = Limits::default();
    (limits.triangles, limits.placed_triangles, limits.parts) = (50_000, 50_000, 5_000);
    limits.bytes = 1 << 26;
    Format::detect(bytes, None);
    let loaded = Loader::new().format(format).limits(limits).parse(bytes);
    match &loaded {
        Ok(asset) => assert_sound(asset),
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
    loaded
}

/// Panics unless an asset keeps every promise of its documentation.
pub fn assert_sound(asset: &Asset) {
    assert!(asset.meshes.iter().any(|mesh| !mesh.triangles.is_empty()));
    assert!(asset.turrets.iter().all(|t| (t.base.max(t.barrel) as usize) < asset.parts.len()));
    for mesh in &asset.meshes {
        assert_sound_mesh(mesh, asset.materials.len());
    }
    let mut ancestors = Vec::new();
    for (index, part) in (0..).zip(&asset.parts) {
        while ancestors.last().copied() != part.parent {
            assert!(ancestors.pop().is_some(), "part {index} is not in depth-first order");
        }
        ancestors.push(index);
        let mut meshes = part.mesh.iter().chain(&part.coarser).chain(&asset.shield);
        assert!(meshes.all(|&mesh| (mesh as usize) < asset.meshes.len()));
        assert!(part.wreck_of.is_none_or(|of| of != index && (of as usize) < asset.parts.len()));
        assert!(part.transform.columns().as_flattened().iter().all(|entry| entry.is_finite()));
    }
    let (world, measures) = (asset.flatten(), asset.measure());
    assert!(asset.survey().zero_area_triangles <= world.triangles.len());
    assert_eq!(measures.triangles, world.triangles.len());
    if world.area().is_finite() {
        assert_eq!(measures.bounds, world.bounds());
    }
}

fn assert_sound_mesh(mesh: &MeshData, materials: usize) {
    let count = mesh.triangles.len();
    for column in [mesh.materials.len(), mesh.polygons.len(), mesh.uvs.len()] {
        assert!(column == 0 || column == count);
    }
    let used: HashSet<u32> = mesh.triangles.iter().flatten().copied().collect();
    assert_eq!(used, (0..mesh.vertices.len() as u32).collect());
    let bits = |vertex: &[f32; 3]| vertex.map(|coordinate| (coordinate + 0.0).to_bits());
    assert_eq!(mesh.vertices.iter().map(bits).collect::<HashSet<_>>().len(), used.len());
    let uvs = mesh.uvs.as_flattened().as_flattened();
    assert!(mesh.vertices.as_flattened().iter().chain(uvs).all(|value| value.is_finite()));
    assert!(mesh.materials.iter().all(|&material| (material as usize) < materials));
    assert!(mesh.polygons.is_sorted());
    assert!(mesh.groups.iter().all(|group| group.triangles.end as usize <= count));
}
