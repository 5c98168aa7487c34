//! Turns the nodes of a glTF scene into parts, and lists the meshes that they need.

use std::collections::HashMap;

use super::accessor::{Accessor, Data};
use super::json::Json;
use crate::load::asset::PartData;
use crate::load::error::LoadError;
use crate::load::limits::{Limits, check};
use crate::load::placement::Placement;

/// A node with several parents becomes a part under each. Its name is cut to this many characters
/// in all but the first, so that repeating it cannot fill the memory.
const REPEATED_NAME: usize = 64;

/// A glTF mesh as some parts need it.
pub(super) struct Usage<'a> {
    pub mesh: Json<'a>,
    /// The node or mesh whose `weights` blend the morph targets.
    pub weights: Json<'a>,
    pub skin: Option<Json<'a>>,
    /// A map that flattens the mesh, which no part's transform may do.
    pub flattening: Option<Placement>,
}

/// The parts, whose `mesh` is an index into `usages`.
pub(super) struct Scene<'a> {
    pub parts: Vec<PartData>,
    pub usages: Vec<Usage<'a>>,
    /// Each node's place in the world, if it is in the scene.
    pub placements: Vec<Option<Placement>>,
}

/// Where a part hangs.
#[derive(Clone, Copy)]
struct Anchor {
    parent: Option<u32>,
    depth: u64,
    /// The parent's place in the world, as the file has it.
    world: Placement,
    /// What was left out of the ancestors' transforms, and so applies to all below.
    flattening: Option<Placement>,
}

const ROOT: Anchor =
    Anchor { parent: None, depth: 0, world: Placement::IDENTITY, flattening: None };

#[expect(clippy::large_enum_variant, reason = "most steps on the stack are the large kind")]
enum Step<'a> {
    Enter(Json<'a>, Anchor),
    Leave(usize),
}

/// The mesh, any node with weights of its own, the skin and the flattening of a [`Usage`].
type UsageKey = (usize, Option<usize>, Option<usize>, Option<[[u64; 3]; 4]>);

struct Walk<'a, 'b> {
    data: &'b Data<'a>,
    limits: &'b Limits,
    scene: Scene<'a>,
    known: HashMap<UsageKey, u32>,
    skinned: Vec<Json<'a>>,
}

impl<'a> Scene<'a> {
    pub fn read(data: &Data<'a>, limits: &Limits) -> Result<Self, LoadError> {
        let root = &data.root;
        let placements = vec![None; root.list("nodes")?.len()];
        let mut is_open = vec![false; placements.len()];
        let scene = Self { parts: Vec::new(), usages: Vec::new(), placements };
        let mut walk = Walk { data, limits, scene, known: HashMap::new(), skinned: Vec::new() };
        let roots = roots(root)?.into_iter().rev();
        let mut steps: Vec<Step> = roots.map(|node| Step::Enter(node, ROOT)).collect();
        while let Some(step) = steps.pop() {
            match step {
                Step::Leave(node) => is_open[node] = false,
                Step::Enter(node, anchor) => {
                    if std::mem::replace(&mut is_open[node.index], true) {
                        return Err(node.fault("it is its own ancestor: the nodes form a cycle"));
                    }
                    let below = walk.add_node(node, anchor)?;
                    steps.push(Step::Leave(node.index));
                    for child in node.indices("children")?.into_iter().rev() {
                        steps.push(Step::Enter(root.entry("nodes", child, &node)?, below));
                    }
                }
            }
        }
        // Joints place a skinned mesh in the world, whatever its node's transform.
        for node in std::mem::take(&mut walk.skinned) {
            let mesh = root.follow(&node, "mesh", "meshes")?;
            walk.add_part(&node, node.name(), Placement::IDENTITY, ROOT, mesh)?;
        }
        if is_open.is_empty() {
            for index in 0..root.list("meshes")?.len() {
                let mesh = root.entry("meshes", index, root)?;
                walk.add_part(&mesh, mesh.name(), Placement::IDENTITY, ROOT, Some(mesh))?;
            }
        }
        Ok(walk.scene)
    }
}

/// The nodes of the default scene, or else of the first, or else all that have no parent.
fn roots<'a>(root: &Json<'a>) -> Result<Vec<Json<'a>>, LoadError> {
    let first = (!root.list("scenes")?.is_empty()).then_some(0);
    if let Some(index) = root.whole("scene")?.or(first) {
        let scene = root.entry("scenes", index, root)?;
        return scene
            .indices("nodes")?
            .into_iter()
            .map(|i| root.entry("nodes", i, &scene))
            .collect();
    }
    let nodes = (0..root.list("nodes")?.len()).map(|index| root.entry("nodes", index, root));
    let mut nodes = nodes.collect::<Result<Vec<_>, _>>()?;
    let mut has_parent = vec![false; nodes.len()];
    for node in &nodes {
        for child in node.indices("children")? {
            has_parent[root.entry("nodes", child, node)?.index] = true;
        }
    }
    if !nodes.is_empty() && !has_parent.contains(&false) {
        return Err(nodes[0].fault("every node has a parent: the nodes form a cycle"));
    }
    nodes.retain(|node| !has_parent[node.index]);
    Ok(nodes)
}

impl<'a> Walk<'a, '_> {
    /// Adds a node's part and those of its instances, and returns where its children hang.
    fn add_node(&mut self, node: Json<'a>, anchor: Anchor) -> Result<Anchor, LoadError> {
        let mut mesh = self.data.root.follow(&node, "mesh", "meshes")?;
        let is_repeat = self.scene.placements[node.index].is_some();
        if node.whole("skin")?.is_some() && mesh.take().is_some() && !is_repeat {
            self.skinned.push(node);
        }
        let cut = node.name().char_indices().nth(REPEATED_NAME).filter(|_| is_repeat);
        let name = cut.map_or(node.name(), |(end, _)| &node.name()[..end]);
        let instancing = node.extension("EXT_mesh_gpu_instancing")?.filter(|_| mesh.is_some());
        let own_mesh = mesh.filter(|_| instancing.is_none());
        let below = self.add_part(&node, name, local_placement(&node)?, anchor, own_mesh)?;
        self.scene.placements[node.index].get_or_insert(below.world);
        if let Some(instancing) = instancing {
            let attributes = node.need("attributes", instancing.object("attributes")?)?;
            let data = self.data;
            let translations = data.accessor(&attributes, "TRANSLATION")?;
            let rotations = data.accessor(&attributes, "ROTATION")?;
            let scales = data.accessor(&attributes, "SCALE")?;
            let count = length(&translations).max(length(&rotations)).max(length(&scales));
            check("parts", count as u64, self.limits.parts)?;
            for i in 0..count {
                let (translation, scale) = (element(&translations, i)?, element(&scales, i)?);
                let local = compose(translation, element(&rotations, i)?, scale);
                self.add_part(&node, "", local, below, mesh)?;
            }
        }
        Ok(below)
    }

    fn add_part(
        &mut self,
        node: &Json<'a>,
        name: &str,
        local: Placement,
        anchor: Anchor,
        mesh: Option<Json<'a>>,
    ) -> Result<Anchor, LoadError> {
        let index = self.scene.parts.len();
        check("parts", index as u64 + 1, self.limits.parts)?;
        check("depth", anchor.depth + 1, self.limits.depth)?;
        let world = anchor.world.after(&local);
        let mut local = anchor.flattening.map_or(local, |flattening| flattening.after(&local));
        if !(world.is_finite() && local.is_finite()) {
            return Err(node.fault("its transform is not finite"));
        }
        // Exporters hide a node with a scale of zero, and press a box into a sheet with one.
        let mut flattening = None;
        if anchor.flattening.is_some() || local.is_flat() || world.is_flat() {
            let [x, y, z, origin] = local.0;
            flattening = Some(Placement([x, y, z, [0.0; 3]]));
            local = Placement::IDENTITY;
            local.0[3] = origin;
        }
        let mesh = mesh.map(|mesh| self.usage(node, mesh, flattening)).transpose()?;
        self.scene.parts.push(PartData {
            name: name.to_owned(),
            source: node.index as u32,
            parent: anchor.parent,
            transform: local.to_columns().into(),
            ..PartData::new(mesh)
        });
        Ok(Anchor { parent: Some(index as u32), depth: anchor.depth + 1, world, flattening })
    }

    fn usage(
        &mut self,
        node: &Json<'a>,
        mesh: Json<'a>,
        flattening: Option<Placement>,
    ) -> Result<u32, LoadError> {
        let weighted = Some(*node).filter(|node| node.list("weights").is_ok_and(|w| !w.is_empty()));
        let skin = self.data.root.follow(node, "skin", "skins")?;
        let bits = flattening.map(|map| map.0.map(|column| column.map(f64::to_bits)));
        let key = (mesh.index, weighted.map(|node| node.index), skin.map(|skin| skin.index), bits);
        let usages = &mut self.scene.usages;
        Ok(*self.known.entry(key).or_insert_with(|| {
            usages.push(Usage { mesh, weights: weighted.unwrap_or(mesh), skin, flattening });
            usages.len() as u32 - 1
        }))
    }
}

fn length<const N: usize>(accessor: &Option<Accessor<N>>) -> usize {
    accessor.as_ref().map_or(0, |accessor| accessor.count)
}

fn element<const N: usize>(
    accessor: &Option<Accessor<N>>,
    index: usize,
) -> Result<Option<[f64; N]>, LoadError> {
    accessor.as_ref().map(|accessor| accessor.get(index)).transpose()
}

fn local_placement(node: &Json) -> Result<Placement, LoadError> {
    Ok(match node.numbers("matrix")? {
        Some(matrix) => from_matrix(matrix),
        None => {
            compose(node.numbers("translation")?, node.numbers("rotation")?, node.numbers("scale")?)
        }
    })
}

/// The affine part of a matrix that is stored column by column.
pub(super) fn from_matrix(matrix: [f64; 16]) -> Placement {
    Placement([0, 4, 8, 12].map(|start| [matrix[start], matrix[start + 1], matrix[start + 2]]))
}

/// Scales, rotates by a quaternion of any length, and translates.
fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> Placement {
    let [x, y, z, w] = rotation.unwrap_or_default();
    let norm = x * x + y * y + z * z + w * w;
    let s = if norm == 0.0 { 0.0 } else { 2.0 / norm };
    let axes = [
        [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
        [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)],
        [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)],
    ];
    let scale = scale.unwrap_or([1.0; 3]);
    let [x, y, z] = [0, 1, 2].map(|axis| axes[axis].map(|value| value * scale[axis]));
    Placement([x, y, z, translation.unwrap_or_default()])
}
