//! The polygons of a POF submodel, which lie in the leaves of a stored tree, and of the shield.

use crate::load::assemble::{Assembler, Polygon, Pool};
use crate::load::context::Context;
use crate::load::cursor::Cursor;
use crate::load::error::{LoadError, Location};
use crate::load::mesh_data::MeshData;

const EOF: u32 = 0;
const DEFPOINTS: u32 = 1;
const FLATPOLY: u32 = 2;
const TMAPPOLY: u32 = 3;
const SORTNORM: u32 = 4;
const BOUNDBOX: u32 = 5;
const TMAP2POLY: u32 = 6;
const SORTNORM2: u32 = 7;

struct Walk<'a> {
    block: Cursor<'a>,
    /// The bytes of the records read so far. Records that share some could repeat polygons, and
    /// without bound.
    visited: Vec<bool>,
    /// The starts of the records still to read.
    pending: Vec<usize>,
    pool: Pool,
    mesh: Assembler,
    /// How many textures the file lists.
    textures: u32,
}

/// Reads a submodel's geometry block. A polygon without a texture gets the material `textures`, and
/// one whose texture is not in the list gets the next.
pub(super) fn read(
    block: Cursor,
    textures: u32,
    context: &mut Context,
) -> Result<MeshData, LoadError> {
    if block.rest.is_empty() || block.rest.starts_with(&EOF.to_le_bytes()) {
        return Ok(MeshData::default());
    }
    let (pool, root) = read_vertices(block)?;
    let (visited, mesh) = (vec![false; block.rest.len()], Assembler::default());
    let mut walk = Walk { block, visited, pending: vec![root], pool, mesh, textures };
    while let Some(start) = walk.pending.pop() {
        walk.read_record(start, context)?;
    }
    Ok(walk.mesh.finish())
}

/// The vertices, and the start of the record after them.
fn read_vertices(block: Cursor) -> Result<(Pool, usize), LoadError> {
    let mut head = block;
    if head.u32("an opcode")? != DEFPOINTS {
        return Err(block.fault("a submodel's geometry must start with its vertices"));
    }
    let size = head.u32("a record's size")? as usize;
    let mut data = { block }.take(size, "the vertex record")?;
    let count = head.count(13, "vertices")?;
    head.u32("the count of normals")?;
    data.take(head.u32("the offset of the vertices")? as usize, "the counts of normals")?;
    let normal_counts = head.take(count, "the counts of normals")?.rest;
    let positions = normal_counts.iter().map(|&normals| {
        let position = data.point("a vertex")?;
        data.take(12 * usize::from(normals), "a vertex's normals").map(|_| position)
    });
    Ok((Pool::new(positions.collect::<Result<_, _>>()?), size))
}

impl Walk<'_> {
    fn read_record(&mut self, start: usize, context: &mut Context) -> Result<(), LoadError> {
        let mut record = self.block;
        record.take(start, "the way to a record")?;
        let head = record;
        let opcode = record.u32("an opcode")?;
        if opcode == EOF {
            return Ok(());
        }
        let size = record.u32("a record's size")?;
        let onward = match opcode {
            SORTNORM | SORTNORM2 => {
                record.take(if opcode == SORTNORM { 28 } else { 0 }, "a node's plane")?;
                let (front, back) = (record.u32("a node's front")?, record.u32("a node's back")?);
                [back, front].map(|offset| (offset != 0).then_some(offset))
            }
            BOUNDBOX => record.take(24, "a leaf's bounds").map(|_| [Some(size), None])?,
            FLATPOLY | TMAPPOLY | TMAP2POLY => {
                self.read_polygon(opcode, &mut record, context)?;
                [(opcode != TMAP2POLY).then_some(size), None]
            }
            _ => return Err(head.fault(format!("{opcode} is not an opcode of the geometry tree"))),
        };
        let length = record.offset - head.offset;
        let visited = &mut self.visited[start..start + length];
        if visited.contains(&true) {
            return Err(head.fault("the geometry tree reaches this record twice"));
        }
        visited.fill(true);
        for step in onward.into_iter().flatten() {
            if !(length..head.rest.len()).contains(&(step as usize)) {
                let step = step.cast_signed();
                return Err(head.fault(format!("this record leads {step} bytes on, to no other")));
            }
            self.pending.push(start + step as usize);
        }
        Ok(())
    }

    fn read_polygon(
        &mut self,
        opcode: u32,
        record: &mut Cursor,
        context: &mut Context,
    ) -> Result<(), LoadError> {
        let location = Location::Offset(record.offset - 8);
        let (count, texture) = if opcode == TMAP2POLY {
            record.take(36, "a polygon's bounds")?;
            let texture = record.u32("a texture")?;
            (record.count(16, "corners")?, texture)
        } else {
            record.take(28, "a polygon's bounds")?;
            (record.count(4, "corners")?, record.u32("a texture")?)
        };
        let (mut corners, mut uvs) = (Vec::with_capacity(count), Vec::new());
        for _ in 0..count {
            let start = *record;
            // The index of a normal follows that of the vertex.
            let index = match opcode {
                TMAP2POLY => u64::from_le_bytes(record.array("a corner")?) as u32,
                _ => record.u32("a corner")? & 0xffff,
            };
            if opcode != FLATPOLY {
                uvs.push([record.f32("a corner")?, record.f32("a corner")?]);
            }
            if count >= 3 {
                corners.push(vertex(&mut self.mesh, &mut self.pool, index, start)?);
            }
        }
        if count >= 3 {
            context.add_polygon(count)?;
            let material = if opcode == FLATPOLY || texture.cast_signed() < 0 {
                self.textures
            } else if texture < self.textures {
                texture
            } else {
                context.warn(location, "a polygon's texture is not in the list, so it is invisible and does not collide");
                self.textures + 1
            };
            self.mesh.add_fan(Polygon { corners: &corners, uvs: &uvs, material: Some(material) });
        }
        Ok(())
    }
}

pub(super) fn read_shield(mut chunk: Cursor, context: &mut Context) -> Result<MeshData, LoadError> {
    let vertices = (0..chunk.count(12, "shield vertices")?).map(|_| chunk.point("a shield vertex"));
    let mut pool = Pool::new(vertices.collect::<Result<_, _>>()?);
    let count = chunk.count(36, "shield triangles")?;
    context.add_triangles(count)?;
    let mut mesh = Assembler::default();
    for _ in 0..count {
        chunk.take(12, "a normal")?;
        let start = chunk;
        let mut corner = || vertex(&mut mesh, &mut pool, chunk.u32("a corner")?, start);
        let corners = [corner()?, corner()?, corner()?];
        chunk.take(12, "the neighbours")?;
        mesh.add(Polygon { corners: &corners, uvs: &[], material: None });
    }
    Ok(mesh.finish())
}

fn vertex(mesh: &mut Assembler, pool: &mut Pool, index: u32, at: Cursor) -> Result<u32, LoadError> {
    mesh.pooled_vertex(pool, index as usize).ok_or_else(|| {
        at.fault(format!("a polygon uses vertex {index}, but there are {}", pool.len()))
    })
}
