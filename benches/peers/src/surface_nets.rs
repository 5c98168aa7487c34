//! fast-surface-nets on a chunk of 64³ cells, with its fields sampled in vectorised loops.

use fast_surface_nets::ndshape::{ConstShape, ConstShape3u32};
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use hitscan::{Capsule, OrientedBox, Sphere};

type Shape = ConstShape3u32<65, 65, 65>;

/// A box with a ball taken out of it, and a capsule through both.
#[derive(Clone, Copy)]
pub struct Csg {
    /// The box.
    pub block: OrientedBox,
    /// The ball.
    pub hole: Sphere,
    /// The capsule.
    pub bar: Capsule,
}

/// The samples and the mesh, which are reused from chunk to chunk.
pub struct SurfaceNets {
    samples: Vec<f32>,
    mesh: SurfaceNetsBuffer,
}

impl Default for SurfaceNets {
    fn default() -> Self {
        Self { samples: vec![0.0; Shape::USIZE], mesh: SurfaceNetsBuffer::default() }
    }
}

impl SurfaceNets {
    /// Samples and meshes a sphere. Returns the number of triangles.
    #[inline(never)]
    pub fn sphere(&mut self, sphere: Sphere) -> usize {
        self.run(|point| length(minus(point, sphere.center)) - sphere.radius)
    }

    /// Samples and meshes a CSG shape. Returns the number of triangles.
    #[inline(never)]
    pub fn csg(&mut self, Csg { block, hole, bar }: Csg) -> usize {
        let axis = minus(bar.b, bar.a);
        let scale = 1.0 / dot(axis, axis);
        self.run(|point| {
            let offset = minus(point, block.center);
            let beyond = |i: usize| dot(offset, block.axes[i]).abs() - block.half_size[i];
            let [x, y, z] = [beyond(0), beyond(1), beyond(2)];
            let outside = length([max(x, 0.0), max(y, 0.0), max(z, 0.0)]);
            let block = outside + min(max(max(x, y), z), 0.0);
            let hole = length(minus(point, hole.center)) - hole.radius;
            let offset = minus(point, bar.a);
            let t = min(max(dot(offset, axis) * scale, 0.0), 1.0);
            let bar = length(minus(offset, [axis[0] * t, axis[1] * t, axis[2] * t])) - bar.radius;
            min(max(block, -hole), bar)
        })
    }

    #[inline(always)]
    fn run(&mut self, field: impl Fn([f32; 3]) -> f32) -> usize {
        let stops: [f32; 65] = std::array::from_fn(|i| i as f32 - 32.0);
        for (index, line) in self.samples.as_chunks_mut::<65>().0.iter_mut().enumerate() {
            let (y, z) = (stops[index % 65], stops[index / 65]);
            for (sample, &x) in line.iter_mut().zip(&stops) {
                *sample = field([x, y, z]);
            }
        }
        surface_nets(&self.samples, &Shape {}, [0; 3], [64; 3], &mut self.mesh);
        self.mesh.indices.len() / 3
    }
}

fn minus(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn length(a: [f32; 3]) -> f32 {
    dot(a, a).sqrt()
}

/// One instruction, which `f32::min` is not.
fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
