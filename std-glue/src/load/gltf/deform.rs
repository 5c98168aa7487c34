//! The rest shape of a glTF primitive: its default blend of morph targets, posed by its skin.

use hitscan_kernels::Vec3;
use serde_json::Value;

use super::accessor::{Accessor, Data};
use super::attributes::Attributes;
use super::json::{self, Json};
use super::nodes::{Flattening, Usage};
use super::transform::from_matrix;
use crate::load::error::LoadError;
use crate::load::placement::Placement;

/// The most morph targets and sets of four joints that are read, which bounds a vertex's cost.
const TARGETS: usize = 1024;
const JOINT_SETS: usize = 8;

pub(super) struct Deformation<'a> {
    /// The displacements whose weight is not zero.
    targets: Vec<(f64, Accessor<'a, 3>)>,
    skin: Option<Skin<'a>>,
    flattening: Option<Flattening>,
}

struct Skin<'a> {
    json: Json<'a>,
    joints: &'a [Value],
    inverse_binds: Option<Accessor<'a, 16>>,
    /// Four joints of each vertex, and their weights.
    influences: Vec<[Accessor<'a, 4>; 2]>,
    placements: &'a [Option<Placement>],
}

impl<'a> Deformation<'a> {
    pub fn new<'d>(
        data: &'a Data<'d>,
        usage: &Usage<'d>,
        attributes: &Attributes<'a, 'd>,
        placements: &'a [Option<Placement>],
    ) -> Result<Self, LoadError> {
        let (primitive, weights) = (attributes.primitive, usage.weights.list("weights")?);
        if weights.len().min(primitive.list("targets")?.len()) > TARGETS {
            let cause = format!("it has over {TARGETS} morph targets: export it without them");
            return Err(primitive.blame(LoadError::unsupported(cause)));
        }
        let mut targets = Vec::new();
        if !weights.is_empty() {
            for (weight, target) in weights.iter().zip(primitive.objects("targets")?) {
                let wrong = || usage.weights.fault("`weights` must be numbers");
                let weight = weight.as_f64().ok_or_else(wrong)?;
                if weight != 0.0 {
                    targets
                        .extend(data.accessor(&target, "POSITION")?.map(|moves| (weight, moves)));
                }
            }
        }
        let skin = usage.skin.map(|json| Skin::new(data, json, attributes, placements));
        Ok(Self { targets, skin: skin.transpose()?, flattening: usage.flattening })
    }

    /// Where a vertex rests, and the handedness of the map that took it there: positive if it keeps
    /// winding, negative if it mirrors, and zero if a skin flattens it.
    #[inline]
    pub fn apply(
        &self,
        vertex: usize,
        mut position: Vec3<f64>,
    ) -> Result<(Vec3<f64>, f64), LoadError> {
        for (weight, moves) in &self.targets {
            position = position + Vec3::from(moves.get(vertex)?) * *weight;
        }
        let mut handedness = 1.0;
        if let Some(skin) = &self.skin {
            (position, handedness) = skin.apply(vertex, position)?;
        }
        Ok(match self.flattening {
            Some(Flattening { map, is_mirrored }) => {
                (map.point(position), if is_mirrored { -handedness } else { handedness })
            }
            None => (position, handedness),
        })
    }
}

impl<'a> Skin<'a> {
    fn new<'d>(
        data: &'a Data<'d>,
        json: Json<'d>,
        attributes: &Attributes<'a, 'd>,
        placements: &'a [Option<Placement>],
    ) -> Result<Self, LoadError> {
        let mut influences = Vec::new();
        for set in 0..JOINT_SETS {
            let joints = attributes.get(&format!("JOINTS_{set}"))?;
            let weights = attributes.get(&format!("WEIGHTS_{set}"))?;
            let Some(pair) = joints.zip(weights) else { break };
            influences.push(pair.into());
        }
        let inverse_binds = data.accessor(&json, "inverseBindMatrices")?;
        Ok(Self { json, joints: json.list("joints")?, inverse_binds, influences, placements })
    }

    /// Blends the position and the handedness that each joint gives.
    fn apply(&self, vertex: usize, position: Vec3<f64>) -> Result<(Vec3<f64>, f64), LoadError> {
        let (mut sum, mut handedness, mut total) = (Vec3::splat(0.0), 0.0, 0.0);
        for [joints, weights] in &self.influences {
            let pairs = joints.get(vertex)?.into_iter().zip(weights.get(vertex)?);
            for (joint, weight) in pairs.filter(|&(_, weight)| weight != 0.0) {
                let (moved, determinant) = self.apply_joint(joint as usize, position)?;
                sum = sum + moved * weight;
                handedness += if determinant == 0.0 { 0.0 } else { weight * determinant.signum() };
                total += weight;
            }
        }
        Ok(if total == 0.0 { (position, 1.0) } else { (sum / total, handedness / total) })
    }

    /// Where a joint alone would put a position, and the determinant of its matrix.
    fn apply_joint(
        &self,
        joint: usize,
        position: Vec3<f64>,
    ) -> Result<(Vec3<f64>, f64), LoadError> {
        let node = self.joints.get(joint).and_then(json::whole);
        let absent = || self.json.fault(format_args!("its joint {joint} is not in the scene"));
        let world = node.and_then(|node| *self.placements.get(node)?).ok_or_else(absent)?;
        let bind = self.inverse_binds.as_ref().map(|binds| binds.get(joint)).transpose()?;
        let bind = bind.map_or(Placement::IDENTITY, from_matrix);
        Ok((world.point(bind.point(position)), world.determinant() * bind.determinant()))
    }
}
