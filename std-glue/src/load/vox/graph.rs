//! The scene graph of a `.vox` file: which models stand where.

use super::chunks::{File, Kind, Model};
use super::transform::Transform;
use crate::load::error::{LoadError, Location};
use crate::load::limits::{Limits, check};

/// A model and where it stands.
pub(super) struct Instance<'a> {
    pub model: &'a Model<'a>,
    /// Moves the corners of the model's cells into the world.
    pub transform: Transform,
    pub offset: usize,
}

impl Instance<'_> {
    /// The place and colour of each solid cell. Colour 0 is the editor's empty cell.
    pub fn voxels(&self) -> impl Iterator<Item = ([i32; 3], u8)> {
        let solid = self.model.voxels.iter().filter(|voxel| voxel[3] != 0);
        solid.map(|&[x, y, z, colour]| (self.cell([x, y, z]), colour))
    }

    /// Where one of the model's cells lands, held to the range of an `i32`.
    fn cell(&self, cell: [u8; 3]) -> [i32; 3] {
        let corner = self.transform.apply(cell.map(i64::from));
        // Along an axis that is reversed, the cell lies below the corner that was its lowest.
        [0, 1, 2].map(|row| {
            let low = corner[row].saturating_add(self.transform.rows[row].1.min(0));
            low.clamp(i32::MIN.into(), i32::MAX.into()) as i32
        })
    }
}

/// The visible instances, in an order in which a later one replaces an earlier where they overlap.
pub(super) fn instances<'a>(
    file: &'a File,
    limits: &Limits,
) -> Result<Vec<Instance<'a>>, LoadError> {
    if file.nodes.is_empty() {
        // Without a graph, further models are the later frames of an animation.
        let place = |model: &'a Model| Instance {
            model,
            transform: Transform::default(),
            offset: model.offset,
        };
        return Ok(file.models.first().map(place).into_iter().collect());
    }
    let (mut instances, mut reached) = (Vec::new(), 0);
    let mut pending = vec![(0, Transform::default(), 1, 0)];
    while let Some((id, outer, depth, referrer)) = pending.pop() {
        let damaged =
            |cause: String, offset| LoadError::damaged(cause).at(Location::Offset(offset));
        let Some(node) = file.nodes.get(&id) else {
            return Err(damaged(
                format!("the scene graph uses node {id}, which the file lacks"),
                referrer,
            ));
        };
        if depth > file.nodes.len() {
            return Err(damaged(
                format!("the scene graph has a cycle through node {id}"),
                node.offset,
            ));
        }
        check("depth", depth as u64, limits.depth)?;
        let before = pending.len();
        match &node.kind {
            _ if node.hidden => {}
            Kind::Transform { layer, .. } if file.hidden_layers.contains(layer) => {}
            Kind::Transform { child, transform, .. } => {
                pending.push((*child, outer.after(transform), depth + 1, node.offset));
            }
            Kind::Group { children } => {
                pending.extend(
                    children.iter().rev().map(|&child| (child, outer, depth + 1, node.offset)),
                );
            }
            Kind::Shape { model: None } => {}
            &Kind::Shape { model: Some(index) } => {
                let Some(model) = file.models.get(index as usize) else {
                    let count = file.models.len();
                    let cause = format!("node {id} uses model {index}, but the file has {count}");
                    return Err(damaged(cause, node.offset));
                };
                // A graph places a model by the corner of the cell at its middle.
                let centred = Transform {
                    shift: model.size.map(|side| -i64::from(side / 2)),
                    ..Transform::default()
                };
                instances.push(Instance {
                    model,
                    transform: outer.after(&centred),
                    offset: node.offset,
                });
            }
        }
        reached += (pending.len() - before) as u64;
        check("parts", reached, limits.parts)?;
    }
    // MagicaVoxel reversed the order in which it saves a scene.
    if file.version >= 200 {
        instances.reverse();
    }
    Ok(instances)
}
