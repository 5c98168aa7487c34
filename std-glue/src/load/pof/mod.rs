//! FreeSpace POF, versions 1900 to 2301.
//!
//! The parts are the root of the first detail level and its descendants, wrecks among them. The
//! other levels become their coarser meshes, and debris is left out. Coordinates stay as stored.

mod chunks;
mod geometry;
mod movement;
mod names;

use std::collections::HashMap;

use hitscan_core::Transform;

use self::chunks::{Chunks, Submodel};
use self::names::Levels;
use super::asset::{Asset, Material, PartData};
use super::context::Context;
use super::encoding;
use super::error::{LoadError, Location};
use super::format::Format;
use super::limits::{Limits, check};
use super::mesh_data::MeshData;

pub(super) fn parse(bytes: &[u8], context: &mut Context) -> Result<Asset, LoadError> {
    let Chunks { submodels, root, textures, shield, turrets } = Chunks::read(bytes, context)?;
    let untextured = textures.len() as u32;
    // Every submodel is read, since damage to one that is not used still shows an unsound file.
    let mut meshes = Meshes::default();
    for (done, submodel) in submodels.iter().enumerate() {
        meshes.read.push((geometry::read(submodel.geometry, untextured, context)?, None));
        context.advance([0.0, 1.0], done + 1, submodels.len());
    }
    let mut parts = hierarchy(&submodels, root, &context.limits)?;
    apply_conventions(&mut parts, &submodels);
    let levels = Levels::new(&submodels);
    for part in &mut parts {
        part.mesh = meshes.keep(part.source as usize);
        if part.mesh.is_some() {
            let coarser = levels.coarser(part.source as usize);
            part.coarser =
                coarser.into_iter().map(|index| meshes.keep_even_if_empty(index)).collect();
        }
    }
    let shield = shield.map(|chunk| geometry::read_shield(chunk, context)).transpose()?;
    meshes.read.push((shield.unwrap_or_default(), None));
    let shield = meshes.keep(submodels.len());

    let material = |name: String| Material { invisible: names::is_invisible(&name), name };
    let mut materials: Vec<Material> = textures.into_iter().map(material).collect();
    // Those of polygons with no texture, and with one that is not in the list.
    let unnamed = [false, true].map(|invisible| Material { name: String::new(), invisible });
    let last_used = meshes.kept.iter().flat_map(|mesh| &mesh.materials).max();
    let count = last_used.map_or(0, |last| (last + 1).saturating_sub(untextured));
    materials.extend_from_slice(&unnamed[..count as usize]);

    let part_of_submodel = parts.iter().map(|part| part.source).zip(0..).collect();
    let mut asset = Asset { shield, ..Asset::new(Format::Pof, meshes.kept, parts, materials) };
    for (chunk, fires_missiles) in turrets {
        match movement::read_turrets(chunk, fires_missiles, &part_of_submodel) {
            Ok(turrets) => asset.turrets.extend(turrets),
            Err(_) => context
                .warn(Location::Offset(chunk.offset), "a damaged list of turrets is left out"),
        }
    }
    Ok(asset)
}

#[derive(Default)]
struct Meshes {
    /// Each submodel's mesh, until it moves to `kept` and leaves its index there.
    read: Vec<(MeshData, Option<u32>)>,
    kept: Vec<MeshData>,
}

impl Meshes {
    /// The asset's index for a submodel's mesh, unless that is empty.
    fn keep(&mut self, submodel: usize) -> Option<u32> {
        let (mesh, index) = &self.read[submodel];
        let has_triangles =
            !index.map_or(mesh, |index| &self.kept[index as usize]).triangles.is_empty();
        has_triangles.then(|| self.keep_even_if_empty(submodel))
    }

    fn keep_even_if_empty(&mut self, submodel: usize) -> u32 {
        let (mesh, index) = &mut self.read[submodel];
        *index.get_or_insert_with(|| {
            self.kept.push(std::mem::take(mesh));
            self.kept.len() as u32 - 1
        })
    }
}

/// The parts under `root`, or under the first submodel without a parent, placed but without meshes.
fn hierarchy(
    submodels: &[Submodel],
    root: Option<usize>,
    limits: &Limits,
) -> Result<Vec<PartData>, LoadError> {
    let mut children = vec![Vec::new(); submodels.len()];
    let mut rooted = Vec::new();
    for (index, submodel) in submodels.iter().enumerate() {
        submodel.parent.map_or(&mut rooted, |parent| &mut children[parent]).push(index);
    }
    let root = root.or(rooted.first().copied());
    let mut is_rooted = vec![false; submodels.len()];
    while let Some(index) = rooted.pop() {
        is_rooted[index] = true;
        rooted.extend(&children[index]);
    }
    if let Some(index) = is_rooted.iter().position(|&rooted| !rooted) {
        let cause = format!("the parents of submodel {index} form a cycle");
        return Err(LoadError::damaged(cause).at(submodels[index].location));
    }

    let mut parts = Vec::new();
    let mut pending = Vec::from_iter(root.map(|root| (root, None, 1)));
    while let Some((index, parent, depth)) = pending.pop() {
        check("depth", depth, limits.depth)?;
        let part = Some(parts.len() as u32);
        pending.extend(children[index].iter().rev().map(|&child| (child, part, depth + 1)));
        let name = encoding::decode_name(submodels[index].name);
        let Submodel { rotation, translation, .. } = submodels[index];
        let mut part = PartData {
            name,
            source: index as u32,
            parent,
            rotation,
            translation,
            ..PartData::new(None)
        };
        // The root's frame is the model's, whatever offset it has.
        if parent.is_some() {
            part.transform = Transform::from_translation(submodels[index].pivot);
        }
        parts.push(part);
    }
    Ok(parts)
}

/// Sets which parts collide, and which are wrecks.
fn apply_conventions(parts: &mut [PartData], submodels: &[Submodel]) {
    let submodel = |part: &PartData| &submodels[part.source as usize];
    let names = parts.iter().map(|part| submodel(part).name.to_ascii_lowercase());
    let by_name: HashMap<Vec<u8>, u32> = names.zip(0..).collect();
    let mut disabled: Vec<bool> = Vec::with_capacity(parts.len());
    for part in parts {
        let submodel = submodel(part);
        let intact = submodel.wreck_of().map(|name| by_name.get(&name).copied());
        part.wreck_of = intact.flatten();
        // The wreck of something that the model lacks can never appear.
        let off = intact == Some(None)
            || submodel.disables_subtree()
            || part.parent.is_some_and(|parent| disabled[parent as usize]);
        disabled.push(off);
        part.collides = !off && !submodel.disables_itself();
        part.collide_invisible = submodel.collides_invisible();
    }
}
