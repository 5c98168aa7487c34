//! A grid and a list of cells that go through the same random edits.

use hitscan::Sphere;
use hitscan::voxel::{CellBox, GridRef, Lattice, Material, VoxelGrid};
use hitscan_tests::Rng;

use crate::oracle::{Cell, Cells, ExactRay, QUARTERS, cells_in, point_in_world};

pub fn grid_of(cells: &[Cell]) -> VoxelGrid {
    let mut grid = VoxelGrid::new(Lattice::UNIT);
    cells.iter().for_each(|&cell| grid.set(cell, 1).unwrap());
    grid
}

pub fn between(rng: &mut Rng, low: i32, high: i32) -> i32 {
    low + rng.below((high - low + 1) as usize) as i32
}

pub struct World {
    pub grid: VoxelGrid,
    pub cells: Cells,
    pub rng: Rng,
    /// Edits gather around these cells, which are where large blocks meet, or far apart.
    sites: [Cell; 2],
}

impl World {
    pub fn new(seed: u64) -> Self {
        let lattices = [
            Ok(Lattice::UNIT),
            Lattice::new([0.25, -7.0, 100.5], 3.0),
            Lattice::with_sides([-1.0, 0.0, 2.0], [0.375, 5.0, 1.0]),
            Lattice::new([0.0; 3], 1.0 / (1 << 30) as f32),
            Lattice::new([0.0; 3], (1_u64 << 32) as f32),
        ];
        let sites = [
            [[0; 3], [0; 3]],
            [[0; 3], [16, -16, 64]],
            [[256, 768, -256], [-1000, 3, 5]],
            [[-70_000, 150_000, 9], [-70_004, 150_004, 0]],
        ];
        let grid = VoxelGrid::new(lattices[seed as usize % 5].unwrap());
        Self { grid, cells: Cells::new(), rng: Rng::new(seed), sites: sites[seed as usize % 4] }
    }

    /// A world with at least so many solid cells.
    pub fn with_cells(seed: u64, count: usize) -> Self {
        let mut world = Self::new(seed);
        while world.cells.len() < count {
            world.edit(3);
        }
        world
    }

    pub fn any_solid_cell(&mut self) -> Cell {
        let place = self.rng.below(self.cells.len().max(1));
        self.cells.keys().nth(place).copied().unwrap_or(self.sites[0])
    }

    /// Makes one edit of up to `size` cells across.
    pub fn edit(&mut self, size: i32) {
        let (lattice, rng, grid) = (&self.grid.lattice(), &mut self.rng, &mut self.grid);
        let min = self.sites[rng.below(2)].map(|c| c + between(rng, -size - 2, 2));
        let region = CellBox::new(min, min.map(|c| c + between(rng, 0, size - 1)));
        let content = (rng.below(3) > 0).then(|| [0, 1, 1, Material::MAX][rng.below(4)]);
        let changes: Vec<(Cell, Option<Material>)> = match rng.below(5) {
            0 | 1 => {
                match content {
                    Some(material) => grid.set(min, material).unwrap(),
                    None => grid.clear(min).unwrap(),
                }
                vec![(min, content)]
            }
            2 => {
                match content {
                    Some(material) => grid.fill_box(region, material).unwrap(),
                    None => grid.clear_box(region).unwrap(),
                }
                cells_in(region).map(|cell| (cell, content)).collect()
            }
            3 => {
                let pattern = |[x, y, z]: Cell| {
                    content.filter(|_| (x + y + z) % 3 != 0).map(|m| m ^ (x & 1) as u16)
                };
                grid.fill_with(region, pattern).unwrap();
                cells_in(region).map(|cell| (cell, pattern(cell))).collect()
            }
            _ => {
                let center = min.map(|c| i64::from(c) * QUARTERS + rng.below(4) as i64);
                let least = lattice.cell_size().into_iter().fold(f32::MAX, f32::min);
                let sphere = Sphere::new(
                    point_in_world(center, lattice),
                    between(rng, 0, size) as f32 * 0.5 * least,
                );
                match content {
                    Some(material) => grid.fill_sphere(sphere, material).unwrap(),
                    None => grid.clear_sphere(sphere).unwrap(),
                }
                let inside = |cell: &Cell| {
                    let middle = point_in_world(cell.map(|c| i64::from(c) * QUARTERS + 2), lattice);
                    let offset =
                        |axis: usize| f64::from(middle[axis]) - f64::from(sphere.center[axis]);
                    (0..3).map(|axis| offset(axis) * offset(axis)).sum::<f64>()
                        <= f64::from(sphere.radius).powi(2)
                };
                let around =
                    CellBox::new(min.map(|c| c - size / 2 - 1), min.map(|c| c + size / 2 + 1));
                cells_in(around).filter(inside).map(|cell| (cell, content)).collect()
            }
        };
        for (cell, content) in changes {
            match content {
                Some(material) => self.cells.insert(cell, material),
                None => self.cells.remove(&cell),
            };
        }
    }
}

/// All that a grid holds.
pub fn contents(grid: GridRef) -> Cells {
    let mut cells = Cells::new();
    grid.for_each_cube(|cube, material| {
        cells_in(cube).for_each(|cell| assert_eq!(cells.insert(cell, material), None));
    });
    cells
}

/// A ray through a corner, edge or face of `cell`, as often as not along faces or edges.
pub fn awkward_ray(rng: &mut Rng, cell: Cell) -> ExactRay {
    let aim = cell.map(|c| i64::from(c) * QUARTERS + [0, 4, 0, 4, 1, 2][rng.below(6)]);
    let direction = loop {
        let direction =
            [(); 3].map(|()| [0, 0, 1, 1, 1, 2, 3, 5, 7, 8][rng.below(10)] * [1, -1][rng.below(2)]);
        if direction != [0; 3] {
            break direction;
        }
    };
    let latest = [1, 4, 16, 400][rng.below(4)];
    let arrival = rng.below(latest + 1) as i64;
    let origin = [0, 1, 2].map(|axis| aim[axis] - direction[axis] * arrival);
    let t_min = [0, 0, 0, arrival, arrival / 2][rng.below(5)];
    ExactRay {
        origin,
        direction,
        t_min,
        t_max: [None, None, Some(arrival), Some(arrival + 3)][rng.below(4)],
    }
}
