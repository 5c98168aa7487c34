//! Takes the triangles back out of a baked mesh or model, to be inspected or built another way.

use hitscan_core::baked::{BakedError, File, Kind};
use hitscan_core::mesh::{Compact, Fast, Layout, MeshRef};
use hitscan_core::scene::{Part, PartState};

use super::assemble::{Assembler, Polygon};
use super::asset::{Asset, Material, PartData};
use super::context::Context;
use super::error::{LoadError, LoadErrorKind};
use super::format::Format;
use super::limits::check;
use super::mesh_data::MeshData;
use crate::baked::with_file;

impl From<BakedError> for LoadError {
    fn from(error: BakedError) -> Self {
        let kind = match error {
            BakedError::Version { .. }
            | BakedError::Unknown { .. }
            | BakedError::Kind { .. }
            | BakedError::Layout { .. }
            | BakedError::BigEndian => LoadErrorKind::Unsupported,
            _ => LoadErrorKind::Damaged,
        };
        Self::new(kind, error.to_string())
    }
}

pub(super) fn parse(bytes: &[u8], context: &mut Context) -> Result<Asset, LoadError> {
    with_file(bytes, |file| match file.has_layout::<Compact>() {
        true => unbake::<Compact>(file, context),
        false => unbake::<Fast>(file, context),
    })
}

fn unbake<L: Layout>(file: &File, context: &mut Context) -> Result<Asset, LoadError> {
    let mut views = vec![MeshRef::<L>::EMPTY; file.mesh_count()];
    let mut asset = Asset::from_mesh(Format::Baked, MeshData::default(), Vec::new());
    let mut invisible: &[u32] = &[];
    let single;
    let views = if file.kind() == Kind::Model {
        let model = file.model(&mut views)?;
        check("parts", model.parts().len() as u64, context.limits.parts)?;
        let mut parts = model.parts();
        if let [hull @ .., last] = parts
            && let Some(mesh) = last.mesh_at(0)
            && *last == Part::new().mesh(mesh).shield()
            && hull.iter().all(|part| part.replaces() != Some(hull.len() as u32))
        {
            (parts, asset.shield) = (hull, Some(mesh));
        }
        asset.parts = part_data(parts, file)?;
        invisible = model.invisible_materials();
        model.meshes()
    } else {
        single = [file.mesh()?];
        &single[..]
    };
    asset.meshes = views.iter().map(|view| mesh_data(view, context)).collect::<Result<_, _>>()?;

    // A mesh made in code may number its materials in any way, and have no names for them.
    let names = file.material_names()?;
    let used = asset.meshes.iter().flat_map(|mesh| &mesh.materials).max();
    let count = used.map_or(0, |&last| u64::from(last) + 1).max(names.len() as u64);
    if count > names.len() as u64 + UNNAMED_MATERIALS {
        asset.meshes.iter_mut().for_each(|mesh| mesh.materials.clear());
        return match invisible {
            [] => Ok(asset),
            _ => Err(LoadError::unsupported("its materials are numbered too high to be listed")),
        };
    }
    let material = |index: u32| Material {
        name: names.get(index as usize).unwrap_or_default().to_owned(),
        invisible: invisible.binary_search(&index).is_ok(),
    };
    asset.materials = (0..count as u32).map(material).collect();
    Ok(asset)
}

/// The most materials without a name that are listed. Beyond that, triangles lose their materials.
const UNNAMED_MATERIALS: u64 = 1 << 16;

fn part_data(parts: &[Part], file: &File) -> Result<Vec<PartData>, LoadError> {
    let names = file.part_names()?;
    let mut data = Vec::new();
    let mut is_subtree_off: Vec<bool> = Vec::new();
    for (source, part) in (0..).zip(parts) {
        let is_off = part.rest_state() == PartState::OffWithDescendants
            || part.parent().is_some_and(|parent| is_subtree_off[parent as usize]);
        is_subtree_off.push(is_off);
        let mut levels: Vec<u32> =
            (0..Part::LEVELS).map_while(|level| part.mesh_at(level)).collect();
        while levels.len() > 1 && levels[levels.len() - 1] == levels[levels.len() - 2] {
            levels.pop();
        }
        data.push(PartData {
            name: names.get(source as usize).unwrap_or_default().to_owned(),
            source,
            parent: part.parent(),
            transform: part.rest_transform(),
            coarser: levels.into_iter().skip(1).collect(),
            wreck_of: part.replaces(),
            collides: !is_off && part.rest_state() == PartState::On && !part.is_shield(),
            collide_invisible: part.collides_invisible(),
            ..PartData::new(part.mesh_at(0))
        });
    }
    Ok(data)
}

fn mesh_data<L: Layout>(view: &MeshRef<L>, context: &mut Context) -> Result<MeshData, LoadError> {
    context.add_triangles(view.triangle_count())?;
    let mut soup = vec![None; view.triangle_count()];
    view.triangles()
        .for_each(|triangle| soup[triangle.primitive as usize] = Some(triangle.corners));
    let mut mesh = Assembler::default();
    let attributes = view.attributes();
    for (index, corners) in soup.into_iter().enumerate() {
        let corners =
            corners.ok_or_else(|| LoadError::damaged(format!("triangle {index} is missing")))?;
        let corners = corners.map(|corner| mesh.vertex(corner));
        let uvs = attributes.uvs().get(index).map_or(&[][..], |uvs| uvs);
        let material = attributes.materials().get(index).copied();
        mesh.add(Polygon { corners: &corners, uvs, material });
    }
    Ok(MeshData { polygons: attributes.polygons().to_vec(), ..mesh.finish() })
}
