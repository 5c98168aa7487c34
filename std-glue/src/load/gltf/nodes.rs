//! Turns the nodes of a glTF scene into parts, and lists the meshes that they need.

use std::collections::HashMap;

use hitscan_kernels::Vec3;

use super::accessor::Data;
use super::json::Json;
use super::transform::{instances, local_placement};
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
    pub flattening: Option<Flattening>,
}

/// A linear map that is too nearly flat to be a part's transform, and so is applied to vertices.
#[derive(Clone, Copy)]
pub(super) struct Flattening {
    pub map: Placement,
    /// Whether an odd number of its factors mirror. Its own determinant may be rounding error.
    pub is_mirrored: bool,
}

/// The parts, whose `mesh` is an index into `usages`.
pub(super) struct Scene<'a> {
    pub parts: Vec<PartData>,
    pub usages: Vec<Usage<'a>>,
    /// Each node's place in the world, if it is in the scene.
    pub placements: Vec<Option<Placement>>,
}

/// A part that is about to be added.
#[derive(Clone, Copy)]
struct NewPart<'a> {
    node: Json<'a>,
    name: &'a str,
    local: Placement,
    mesh: Option<Json<'a>>,
}

impl<'a> NewPart<'a> {
    fn unmoved(node: Json<'a>, mesh: Option<Json<'a>>) -> Self {
        Self { node, name: node.name(), local: Placement::IDENTITY, mesh }
    }
}

/// What a part inherits from its parent.
#[derive(Clone, Copy)]
struct Inherited {
    parent: Option<u32>,
    depth: u64,
    /// The parent's place in the world, as the file has it.
    world: Placement,
    /// What was left out of the ancestors' transforms, and so applies to all below.
    flattening: Option<Flattening>,
    /// Whether an ancestor is scaled to nothing, which is how exporters hide a node.
    is_hidden: bool,
}

const ROOT: Inherited = Inherited {
    parent: None,
    depth: 0,
    world: Placement::IDENTITY,
    flattening: None,
    is_hidden: false,
};

#[expect(clippy::large_enum_variant, reason = "most steps on the stack are the large kind")]
enum Step<'a> {
    Enter(Json<'a>, Inherited),
    Leave(usize),
}

/// The mesh, any node with weights of its own, the skin and the flattening of a [`Usage`].
type UsageKey = (usize, Option<usize>, Option<usize>, Option<([[u64; 3]; 4], bool)>);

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
                Step::Enter(node, inherited) => {
                    if std::mem::replace(&mut is_open[node.index], true) {
                        return Err(node.fault("it is its own ancestor: the nodes form a cycle"));
                    }
                    let below = walk.add_node(node, inherited)?;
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
            walk.add_instances(NewPart::unmoved(node, mesh), ROOT)?;
        }
        if is_open.is_empty() {
            for index in 0..root.list("meshes")?.len() {
                let mesh = root.entry("meshes", index, root)?;
                walk.add_part(NewPart::unmoved(mesh, Some(mesh)), ROOT)?;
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
    /// Adds a node's part and those of its instances, and returns what its children inherit.
    fn add_node(&mut self, node: Json<'a>, inherited: Inherited) -> Result<Inherited, LoadError> {
        let mut mesh = self.data.root.follow(&node, "mesh", "meshes")?;
        let is_repeat = self.scene.placements[node.index].is_some();
        if node.whole("skin")?.is_some() && mesh.take().is_some() && !is_repeat {
            self.skinned.push(node);
        }
        let cut = node.name().char_indices().nth(REPEATED_NAME).filter(|_| is_repeat);
        let name = cut.map_or(node.name(), |(end, _)| &node.name()[..end]);
        let part = NewPart { node, name, local: local_placement(&node)?, mesh };
        let below = self.add_instances(part, inherited)?;
        self.scene.placements[node.index].get_or_insert(below.world);
        Ok(below)
    }

    /// Adds a part or, if its node has instances, an empty part with a child for each.
    fn add_instances(
        &mut self,
        part: NewPart<'a>,
        inherited: Inherited,
    ) -> Result<Inherited, LoadError> {
        let instances = if part.mesh.is_some() { instances(self.data, &part.node)? } else { None };
        let Some(instances) = instances else { return self.add_part(part, inherited) };
        let below = self.add_part(NewPart { mesh: None, ..part }, inherited)?;
        for local in instances {
            self.add_part(NewPart { name: "", local, ..part }, below)?;
        }
        Ok(below)
    }

    fn add_part(
        &mut self,
        part: NewPart<'a>,
        inherited: Inherited,
    ) -> Result<Inherited, LoadError> {
        let NewPart { node, name, local, mesh } = part;
        let index = self.scene.parts.len();
        check("parts", index as u64 + 1, self.limits.parts)?;
        check("depth", inherited.depth + 1, self.limits.depth)?;
        let world = inherited.world.after(&local);
        let is_hidden = inherited.is_hidden || local.is_collapsed() || world.is_collapsed();
        let is_mirrored = inherited.flattening.is_some_and(|above| above.is_mirrored)
            != (local.determinant() < 0.0);
        let mut local = inherited.flattening.map_or(local, |above| above.map.after(&local));
        if !(world.is_finite() && local.is_finite()) {
            return Err(node.fault("its transform is not finite"));
        }
        let mut flattening = None;
        if inherited.flattening.is_some() || local.is_flat() || world.is_flat() {
            let [x, y, z, origin] = local.0;
            flattening =
                Some(Flattening { map: Placement([x, y, z, Vec3::splat(0.0)]), is_mirrored });
            local = Placement::IDENTITY;
            local.0[3] = origin;
        }
        let mesh = mesh.filter(|_| !is_hidden);
        let mesh = mesh.map(|mesh| self.usage(&node, mesh, flattening)).transpose()?;
        self.scene.parts.push(PartData {
            name: name.to_owned(),
            source: node.index as u32,
            parent: inherited.parent,
            transform: local.to_columns().into(),
            ..PartData::new(mesh)
        });
        Ok(Inherited {
            parent: Some(index as u32),
            depth: inherited.depth + 1,
            world,
            flattening,
            is_hidden,
        })
    }

    fn usage(
        &mut self,
        node: &Json<'a>,
        mesh: Json<'a>,
        flattening: Option<Flattening>,
    ) -> Result<u32, LoadError> {
        let weighted = Some(*node).filter(|node| node.list("weights").is_ok_and(|w| !w.is_empty()));
        let skin = self.data.root.follow(node, "skin", "skins")?;
        let bits = flattening.map(|Flattening { map, is_mirrored }| {
            (map.0.map(|column| column.to_array().map(f64::to_bits)), is_mirrored)
        });
        let key = (mesh.index, weighted.map(|node| node.index), skin.map(|skin| skin.index), bits);
        let usages = &mut self.scene.usages;
        Ok(*self.known.entry(key).or_insert_with(|| {
            usages.push(Usage { mesh, weights: weighted.unwrap_or(mesh), skin, flattening });
            usages.len() as u32 - 1
        }))
    }
}
