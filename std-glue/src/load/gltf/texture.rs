//! `KHR_texture_transform`, which is how a file turns quantised UVs back into the original ones.

use super::json::Json;
use crate::load::error::LoadError;

/// A scale, then a rotation, then an offset.
pub(super) struct UvTransform {
    scale: [f64; 2],
    sin_cos: (f64, f64),
    offset: [f64; 2],
}

impl UvTransform {
    /// The transform of the first of a material's textures that has one for `TEXCOORD_0`.
    pub fn of(material: &Json) -> Result<Option<Self>, LoadError> {
        let metallic = material.object("pbrMetallicRoughness")?;
        let specular = material.extension("KHR_materials_pbrSpecularGlossiness")?;
        for (owner, key) in [
            (metallic, "baseColorTexture"),
            (specular, "diffuseTexture"),
            (metallic, "metallicRoughnessTexture"),
            (Some(*material), "normalTexture"),
            (Some(*material), "emissiveTexture"),
            (Some(*material), "occlusionTexture"),
        ] {
            if let Some(owner) = owner
                && let Some(texture) = owner.object(key)?
                && let Some(json) = texture.extension("KHR_texture_transform")?
                && json.whole("texCoord")?.or(texture.whole("texCoord")?).unwrap_or(0) == 0
            {
                return Ok(Some(Self {
                    scale: json.numbers("scale")?.unwrap_or([1.0; 2]),
                    // Unlike std's, this gives the same bits on every platform.
                    sin_cos: libm::sincos(json.number("rotation")?.unwrap_or(0.0)),
                    offset: json.numbers("offset")?.unwrap_or_default(),
                }));
            }
        }
        Ok(None)
    }

    pub fn apply(&self, [u, v]: [f64; 2]) -> [f64; 2] {
        let (u, v, (sin, cos)) = (u * self.scale[0], v * self.scale[1], self.sin_cos);
        [cos * u + sin * v + self.offset[0], cos * v - sin * u + self.offset[1]]
    }
}
