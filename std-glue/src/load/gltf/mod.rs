//! glTF 2 and GLB: the default scene at rest, with a part for each node and shared meshes.
//!
//! Only what bears on geometry is read or checked, so a missing image or animation does no harm.
//! Triangles are counted against the limits before any is stored, since a small file can use one
//! accessor in many meshes, and one mesh in many nodes.

mod accessor;
mod attributes;
mod buffers;
mod container;
mod deform;
mod draco;
mod json;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod primitive;
mod support;
mod texture;
mod transform;
mod uri;

use std::collections::hash_map::{Entry, HashMap};

use self::accessor::Data;
use self::buffers::Buffers;
use self::deform::Deformation;
use self::json::Json;
use self::nodes::Scene;
use self::primitive::Primitive;
use super::assemble::Assembler;
use super::asset::{Asset, Material};
use super::context::Context;
use super::error::LoadError;
use super::files::References;
use super::format::Format;
use super::limits::check;

/// The primitives that have triangles, and their total, by the index of their mesh.
type Primitives<'a, 'd> = HashMap<usize, (Vec<Primitive<'a, 'd>>, usize)>;

pub(super) fn parse(
    bytes: &[u8],
    references: References,
    context: &mut Context,
) -> Result<Asset, LoadError> {
    let (document, binary) = container::open(bytes)?;
    let root = Json::root(&document);
    support::check(&root)?;
    let data =
        Data::new(root, Buffers::new(root, binary, references, bytes.len(), context.limits)?)?;
    let scene = Scene::read(&data, &context.limits)?;
    let (primitives, total) = count_triangles(&data, &scene, context)?;
    let named = |material: &Json| Material::named(material.name().to_owned());
    let mut materials: Vec<Material> = data.root.objects("materials")?.iter().map(named).collect();
    let unnamed = Some(materials.len() as u32).filter(|&declared| declared > 0);
    let mut all = primitives.values().flat_map(|(primitives, _)| primitives);
    if unnamed.is_some() && all.any(|primitive| primitive.material.is_none()) {
        materials.push(Material::default());
    }

    let (mut meshes, mut mesh_of_usage, mut done) = (Vec::new(), Vec::new(), 0);
    let mut is_named = vec![false; data.root.list("meshes")?.len()];
    for usage in &scene.usages {
        let mut mesh = Assembler::default();
        for primitive in &primitives[&usage.mesh.index].0 {
            let deformation =
                Deformation::new(&data, usage, &primitive.attributes, &scene.placements)?;
            let material = primitive.material.or(unnamed);
            for triangle in 0..primitive.triangles {
                primitive.add_triangle(triangle, material, &deformation, &mut mesh)?;
                context.advance([0.0, 1.0], done, total);
                done += 1;
            }
        }
        // Only the first copy of a mesh has its name, which may be long.
        if !std::mem::replace(&mut is_named[usage.mesh.index], true) {
            mesh.add_group(usage.mesh.name().to_owned(), 0);
        }
        let is_kept = mesh.triangle_count() > 0;
        mesh_of_usage.push(is_kept.then_some(meshes.len() as u32));
        meshes.extend(is_kept.then(|| mesh.finish()));
    }
    let mut parts = scene.parts;
    for part in &mut parts {
        part.mesh = part.mesh.and_then(|usage| mesh_of_usage[usage as usize]);
    }
    let referenced_files = data.buffers.files.take();
    Ok(Asset { referenced_files, ..Asset::new(Format::Gltf, meshes, parts, materials) })
}

/// Checks the primitives that the scene uses, and returns them with the triangles to be stored.
fn count_triangles<'a, 'd>(
    data: &'a Data<'d>,
    scene: &Scene<'d>,
    context: &mut Context,
) -> Result<(Primitives<'a, 'd>, usize), LoadError> {
    let mut primitives = Primitives::new();
    let mut stored = 0;
    for usage in &scene.usages {
        if let Entry::Vacant(entry) = primitives.entry(usage.mesh.index) {
            let mut list = Vec::new();
            for json in usage.mesh.objects("primitives")? {
                list.extend(Primitive::new(data, json)?);
            }
            let count = list.iter().fold(0, |sum: usize, p| sum.saturating_add(p.triangles));
            entry.insert((list, count));
        }
        let count = primitives[&usage.mesh.index].1;
        context.add_triangles(count)?;
        stored += count;
    }
    let used = scene.parts.iter().filter_map(|part| part.mesh);
    let placed = used.map(|usage| primitives[&scene.usages[usage as usize].mesh.index].1 as u64);
    check("placed_triangles", placed.sum(), context.limits.placed_triangles)?;
    Ok((primitives, stored))
}
