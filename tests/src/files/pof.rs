//! Writes FreeSpace POF, in the records of whichever version is asked for.

use super::{Surface, floats, words};

/// A model.
#[derive(Clone, Debug, Default)]
pub struct Pof {
    /// The submodels, which are written last first.
    pub submodels: Vec<Submodel>,
    /// The root of each detail level.
    pub details: Vec<u32>,
    /// The submodels that are debris.
    pub debris: Vec<u32>,
    /// The names of the textures.
    pub textures: Vec<&'static str>,
    /// The shield.
    pub shield: Surface,
    /// Each gun turret's base and barrel, and its normal followed by its firing points.
    pub guns: Vec<(u32, u32, Vec<[f32; 3]>)>,
}

/// A piece of a [`Pof`].
#[derive(Clone, Debug, Default)]
pub struct Submodel {
    /// The name.
    pub name: &'static str,
    /// The free text of the properties.
    pub properties: &'static str,
    /// The submodel that carries it.
    pub parent: Option<u32>,
    /// Its pivot in its parent's frame.
    pub offset: [f32; 3],
    /// The type and axis of its rotation, and of its translation in the versions that have one.
    pub movement: [[u32; 2]; 2],
    /// The polygons. Each corner's texture coordinates are its x and y.
    pub surface: Surface,
    /// The textures of the first polygons. The rest have none.
    pub textures: Vec<u32>,
}

fn list(values: &[u32]) -> Vec<u8> {
    words(&[&[values.len() as u32], values].concat())
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&words(&[bytes.len() as u32]), bytes].concat()
}

fn string(text: &str) -> Vec<u8> {
    sized(&[text.as_bytes(), b"\0"].concat())
}

fn chunk(id: &[u8; 4], fields: &[Vec<u8>]) -> Vec<u8> {
    [&id[..], &sized(&fields.concat())].concat()
}

fn record(opcode: u32, fields: &[Vec<u8>]) -> Vec<u8> {
    let fields = fields.concat();
    [words(&[opcode, fields.len() as u32 + 8]), fields].concat()
}

impl Pof {
    /// The file.
    pub fn bytes(&self, version: u32) -> Vec<u8> {
        let count = self.submodels.len() as u32;
        let (id, start) =
            if version >= 2116 { (b"HDR2", [0, 0, count]) } else { (b"OHDR", [count, 0, 0]) };
        let header =
            chunk(id, &[words(&start), vec![0; 24], list(&self.details), list(&self.debris)]);
        let mut file =
            [b"PSPO".to_vec(), words(&[version]), header, chunk(b"PINF", &[vec![1; 3]])].concat();
        for (index, submodel) in self.submodels.iter().enumerate().rev() {
            file.extend(submodel.chunk(index as u32, version));
        }
        let names = self.textures.iter().flat_map(|name| string(name)).collect();
        file.extend(chunk(b"TXTR", &[words(&[self.textures.len() as u32]), names]));
        let guns = self.guns.iter().flat_map(|(base, barrel, vectors)| {
            let (normal, points) = vectors.split_first().unwrap();
            [
                words(&[*base, *barrel]),
                floats(normal),
                words(&[points.len() as u32]),
                floats(points.as_flattened()),
            ]
            .concat()
        });
        file.extend(chunk(b"TGUN", &[words(&[self.guns.len() as u32]), guns.collect()]));
        let Surface { vertices, .. } = &self.shield;
        let triangles =
            self.shield.fans().flat_map(|corners| words([[0; 3], corners, [0; 3]].as_flattened()));
        let [vertex_count, count] =
            [vertices.len(), self.shield.fans().count()].map(|n| words(&[n as u32]));
        file.extend(chunk(
            b"SHLD",
            &[vertex_count, floats(vertices.as_flattened()), count, triangles.collect()],
        ));
        file
    }
}

impl Submodel {
    fn chunk(&self, index: u32, version: u32) -> Vec<u8> {
        let place = [words(&[self.parent.unwrap_or(u32::MAX)]), floats(&self.offset)].concat();
        let (id, before, after) = if version >= 2116 { (b"OBJ2", 4, 36) } else { (b"SOBJ", 0, 40) };
        let slides = [2119, 2202, 2301].contains(&version);
        let movement = words(self.movement[..if slides { 2 } else { 1 }].as_flattened());
        let geometry = [self.vertices(), self.tree(0..self.surface.faces.len(), version)].concat();
        let (name, properties) = (string(self.name), string(self.properties));
        let (before, after, reserved) = (vec![0; before], vec![0; after], vec![0; 4]);
        chunk(
            id,
            &[
                words(&[index]),
                before,
                place,
                after,
                name,
                properties,
                movement,
                reserved,
                sized(&geometry),
            ],
        )
    }

    /// Every other vertex has a normal, and three bytes of padding precede them.
    fn vertices(&self) -> Vec<u8> {
        let count = self.surface.vertices.len() as u32;
        let normals = (0..count).map(|index| index as u8 % 2).collect();
        let vertices = self.surface.vertices.iter().enumerate();
        let data =
            vertices.flat_map(|(index, vertex)| floats(&vertex.repeat(1 + index % 2))).collect();
        record(1, &[words(&[count, count / 2, 23 + count]), normals, vec![0; 3], data])
    }

    fn tree(&self, faces: std::ops::Range<usize>, version: u32) -> Vec<u8> {
        let end = vec![0; 8];
        let is_new = version >= 2300;
        if faces.len() <= if is_new { 1 } else { 2 } {
            let is_bare = is_new && !faces.is_empty();
            let polygons = faces.flat_map(|face| self.polygon(face, is_new)).collect();
            return if is_bare {
                polygons
            } else {
                [record(5, &[vec![0; 24]]), polygons, end].concat()
            };
        }
        let middle = faces.start.midpoint(faces.end);
        let [front, back] =
            [faces.start..middle, middle..faces.end].map(|half| self.tree(half, version));
        let offsets = |first: u32| words(&[first, first + front.len() as u32]);
        if is_new {
            // This size covers the subtrees, and the older node's does not.
            return record(7, &[offsets(40), vec![0; 24], front, back]);
        }
        let bounds = if version >= 2000 { 24 } else { 0 };
        let node = record(4, &[vec![0; 28], offsets(64 + bounds), vec![0; 12 + bounds as usize]]);
        [node, end, front, back].concat()
    }

    fn polygon(&self, face: usize, is_new: bool) -> Vec<u8> {
        let (corners, texture) = (&self.surface.faces[face], self.textures.get(face).copied());
        let corner = |&vertex: &u32| {
            let indices = if is_new { words(&[vertex, 1]) } else { words(&[vertex | 1 << 16]) };
            let uv = &self.surface.vertices[vertex as usize]
                [..if is_new || texture.is_some() { 2 } else { 0 }];
            [indices, floats(uv)].concat()
        };
        let (count, data) = (corners.len() as u32, corners.iter().flat_map(corner).collect());
        match (is_new, texture) {
            (true, _) => {
                record(6, &[vec![0; 36], words(&[texture.unwrap_or(u32::MAX), count]), data])
            }
            (false, Some(texture)) => record(3, &[vec![0; 28], words(&[count, texture]), data]),
            (false, None) => record(2, &[vec![0; 28], words(&[count, 0]), data]),
        }
    }
}
