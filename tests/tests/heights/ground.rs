//! Generated ground, as a field and as the mesh that the manual says it equals.

use hitscan::height::{Diagonal, Grid, HOLE};
use hitscan::mesh::Attributes;
use hitscan::scene::AnyRef;
use hitscan::{Collider, HeightField, Mesh, Ray, Shape};
use hitscan_tests::{Rng, Triangle};

pub struct Ground {
    pub grid: Grid,
    pub field: Shape,
    pub vertices: Vec<[f32; 3]>,
    mesh: Mesh,
    /// For each triangle. A hole's mask is zero, so that the others keep their ids.
    masks: Vec<u32>,
    materials: Vec<u32>,
}

/// The vertex of each sample.
fn vertices(grid: Grid, samples: &[f32]) -> Vec<[f32; 3]> {
    let ([i, j], [width, depth]) = (grid.start(), grid.cell_sides());
    let vertex = |(at, sample): (usize, &f32)| {
        let (column, row) = (i + (at % grid.columns()) as i32, j + (at / grid.columns()) as i32);
        [column as f32 * width, sample * grid.height_scale(), row as f32 * depth]
    };
    samples.iter().enumerate().map(vertex).collect()
}

fn triangles(grid: Grid, vertices: &[[f32; 3]]) -> Vec<Triangle> {
    let columns = grid.columns();
    let cell = |cell: usize| {
        let at = cell + cell / (columns - 1);
        let [a, b, c, d] = [0, 1, columns, columns + 1].map(|step| vertices[at + step]);
        if grid.diagonal() == Diagonal::Main {
            [[a, c, d], [a, d, b]]
        } else {
            [[a, c, b], [b, c, d]]
        }
    };
    (0..grid.cell_count()).flat_map(cell).collect()
}

impl Ground {
    /// Samples that are all whole numbers from 0 to 65,535 may be stored as `u16`.
    pub fn new(grid: Grid, samples: &[f32], materials: &[u8], is_float: bool) -> Ground {
        let field = if is_float {
            HeightField::new(grid, samples).unwrap().with_materials(materials).unwrap().into()
        } else {
            let samples = Vec::from_iter(samples.iter().map(|&sample| sample as u16));
            HeightField::new(grid, &samples).unwrap().with_materials(materials).unwrap().into()
        };
        let vertices = vertices(grid, samples);
        let mesh = Mesh::from_soup(&triangles(grid, &vertices)).unwrap();
        let each = || materials.iter().flat_map(|&material| [material; 2]);
        let masks = each().map(|material| if material == HOLE { 0 } else { u32::MAX }).collect();
        Ground { grid, field, vertices, mesh, masks, materials: each().map(u32::from).collect() }
    }

    /// Seeds go through the sizes and the kinds of relief in turn, and choose all else at random.
    pub fn random(seed: u64) -> Ground {
        const SIZES: [[usize; 2]; 11] = [
            [2, 2],
            [70, 2],
            [2, 37],
            [9, 5],
            [17, 17],
            [18, 16],
            [3, 3],
            [40, 67],
            [140, 12],
            [7, 1],
            [33, 34],
        ];
        let rng = &mut Rng::new(seed);
        let [columns, rows] = SIZES[seed as usize % SIZES.len()];
        let (is_float, sides) = (
            rng.below(2) == 0,
            [[1.0; 2], [0.3; 2], [2.5, 0.7], [0.001; 2], [900.0; 2]][rng.below(5)],
        );
        let grid = Grid::new(columns, rows)
            .with_cell_sides(sides)
            .with_height_scale(sides[0] * [1.0, 0.1, 0.037][rng.below(3)])
            .with_diagonal([Diagonal::Main, Diagonal::Anti][rng.below(2)])
            .starting_at([[0, 0], [0, 0], [-5, -20], [40_000, -9_000]][rng.below(4)]);
        let level = [0.0, 7.0][rng.below(2)];
        let mut sample = |at: usize| {
            let (x, z) = ((at % columns) as f32, (at / columns) as f32);
            let height = match seed % 5 {
                0 => return if is_float { -level } else { level },
                1 => 20.0 + 12.0 * (0.3 * x).sin() + 8.0 * (0.2 * z).cos(),
                2 => rng.range(0.0, 30.0),
                3 => [0.0, 300.0, 40.0][(at % columns / 5 + at / columns / 3) % 3],
                _ => {
                    if rng.below(40) == 0 {
                        65_535.0
                    } else {
                        x + 2.0 * z
                    }
                }
            };
            if is_float { height - 25.0 } else { height.floor() }
        };
        let samples = Vec::from_iter((0..columns * rows).map(&mut sample));
        let holes = rng.below(4);
        let mut material = |cell: usize| {
            let is_sea = holes == 3 && cell % (columns - 1) + cell / (columns - 1) < 30;
            if is_sea || rng.below(5) == 0 { HOLE } else { rng.below(4) as u8 }
        };
        let count = if holes < 2 { 0 } else { grid.cell_count() };
        Ground::new(grid, &samples, &Vec::from_iter((0..count).map(&mut material)), is_float)
    }

    /// The field, and then the mesh.
    pub fn both(&self) -> [AnyRef<'_, Mesh, Mesh<hitscan::mesh::Compact>>; 2] {
        let attributes = Attributes::new().with_masks(&self.masks).with_materials(&self.materials);
        [self.field.view(), AnyRef::Mesh(self.mesh.view().with_attributes(attributes).unwrap())]
    }

    pub fn cell(&self) -> f32 {
        self.grid.cell_sides()[0]
    }

    /// A vertex, or a point within a few cells of one.
    pub fn point(&self, rng: &mut Rng) -> [f32; 3] {
        let (vertex, reach) =
            (self.vertices[rng.below(self.vertices.len())], [0.0, 0.7, 3.0][rng.below(3)]);
        vertex.map(|part| part + rng.range(-reach, reach) * self.cell())
    }

    /// Most run along a grid line, a diagonal or the vertical, or through a vertex.
    pub fn ray(&self, rng: &mut Rng) -> Ray {
        let (target, [width, depth]) = (self.point(rng), self.grid.cell_sides());
        let mut step = || rng.below(3) as f32 - 1.0;
        let aligned = [step() * width, step() * width * 0.25, step() * depth];
        let direction = match rng.below(4) {
            0 => rng.direction().map(|part| part * width),
            1 => [0.0, -width, 0.0],
            _ => aligned,
        };
        let (back, scale) =
            ([0.0, 1.0, 4.0, 50.0, 1e5][rng.below(5)], [1.0, 1.0, 1e-20, 1e20][rng.below(4)]);
        let origin = [0, 1, 2].map(|axis| target[axis] - back * direction[axis]);
        let ray = Ray::new(origin, direction.map(|part| part * scale));
        match rng.below(7) {
            0 => Ray::between(self.point(rng), target),
            1 => ray.up_to(back / scale),
            2 => ray.starting_at(back / scale).up_to((back + 3.0) / scale),
            3 => ray.leaving_surface(),
            _ => ray,
        }
    }
}
