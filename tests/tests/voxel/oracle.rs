//! A grid as a list of cells, and rays against each one as a closed box, in integers.

use std::collections::BTreeMap;

use hitscan::Ray;
use hitscan::voxel::{CellBox, Lattice, Material};

pub type Cell = [i32; 3];
pub type Cells = BTreeMap<Cell, Material>;

/// Origins are whole numbers of this part of a cell.
pub const QUARTERS: i64 = 4;
/// Every component of a direction divides this, so every time is a whole number of ticks.
const MULTIPLE: i64 = 840;
pub const TICKS: i64 = QUARTERS * MULTIPLE;

pub fn cells_in(cells: CellBox) -> impl Iterator<Item = Cell> {
    let along = move |axis: usize| cells.min[axis]..=cells.max[axis];
    along(0).flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])))
}

/// A ray that can be decided with no rounding at all.
#[derive(Clone, Copy, Debug)]
pub struct ExactRay {
    /// In quarters of a cell.
    pub origin: [i64; 3],
    /// In cells, from -8 to 8.
    pub direction: [i64; 3],
    /// In quarters of a unit of time.
    pub t_min: i64,
    pub t_max: Option<i64>,
}

/// A cell that a ray touches.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub cell: Cell,
    /// The first contact, in ticks.
    pub enter: i64,
}

impl ExactRay {
    /// The same ray in the world. The lattice's numbers must be short enough for this to be exact.
    pub fn in_world(&self, lattice: &Lattice) -> Ray {
        let direction =
            [0, 1, 2].map(|axis| self.direction[axis] as f32 * lattice.cell_size()[axis]);
        let time = |quarters| quarters as f32 / QUARTERS as f32;
        Ray::new(point_in_world(self.origin, lattice), direction)
            .starting_at(time(self.t_min))
            .up_to(self.t_max.map_or(f32::INFINITY, time))
    }

    /// Tests every cell. One that the ray has left by the time that it starts does not count.
    pub fn touches(&self, cells: &[Cell], touches: &mut Vec<Touch>) {
        let (start, end) = (self.t_min * MULTIPLE, self.t_max.map_or(i64::MAX, |t| t * MULTIPLE));
        let pace = self.direction.map(|step| if step == 0 { 0 } else { MULTIPLE / step });
        touches.clear();
        'cells: for &cell in cells {
            let (mut enter, mut exit, mut axis) = (start, i64::MAX, 0);
            while axis < 3 {
                let low = cell[axis] as i64 * QUARTERS - self.origin[axis];
                let (a, b) = (low * pace[axis], (low + QUARTERS) * pace[axis]);
                if pace[axis] != 0 {
                    enter = enter.max(a.min(b));
                    exit = exit.min(a.max(b));
                } else if low > 0 || low + QUARTERS < 0 {
                    continue 'cells;
                }
                axis += 1;
            }
            if enter <= exit && enter <= end && exit > start {
                touches.push(Touch { cell, enter });
            }
        }
    }

    /// Where it is after so many ticks, in `TICKS`ths of a cell.
    pub fn at(&self, ticks: i64) -> [i64; 3] {
        [0, 1, 2].map(|axis| self.origin[axis] * MULTIPLE + self.direction[axis] * ticks)
    }

    /// The empty neighbours of a touched cell, across faces that hold the first point of contact
    /// and that the ray is not heading out through.
    pub fn open_sides(&self, touch: &Touch, cells: &Cells) -> Vec<Cell> {
        let point = self.at(touch.enter);
        let faces = (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]);
        faces
            .filter(|&(axis, out)| {
                let plane = i64::from(touch.cell[axis] + out.max(0)) * TICKS;
                point[axis] == plane && self.direction[axis] * i64::from(out) <= 0
            })
            .map(|(axis, out)| [0, 1, 2].map(|i| touch.cell[i] + if i == axis { out } else { 0 }))
            .filter(|neighbour| !cells.contains_key(neighbour))
            .collect()
    }
}

pub fn point_in_world(quarters: [i64; 3], lattice: &Lattice) -> [f32; 3] {
    [0, 1, 2].map(|axis| {
        let offset = quarters[axis] as f64 / QUARTERS as f64 * f64::from(lattice.cell_size()[axis]);
        let exact = f64::from(lattice.origin()[axis]) + offset;
        assert_eq!(f64::from(exact as f32), exact, "the input cannot be given exactly");
        exact as f32
    })
}

/// A cell's low and high corners.
pub fn corners(cell: Cell, lattice: &Lattice) -> [[f64; 3]; 2] {
    [0, 1].map(|side| {
        [0, 1, 2].map(|axis| {
            let offset = f64::from(cell[axis] + side) * f64::from(lattice.cell_size()[axis]);
            f64::from(lattice.origin()[axis]) + offset
        })
    })
}

/// The distance from a point to a box.
pub fn distance(point: [f64; 3], [low, high]: [[f64; 3]; 2]) -> f64 {
    let gap = |axis: usize| point[axis] - point[axis].clamp(low[axis], high[axis]);
    (gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2)).sqrt()
}

/// Where a convex function is least between 0 and 1, and its value there.
pub fn minimum(function: impl Fn(f64) -> f64) -> (f64, f64) {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let (mut low, mut high) = (0.0, 1.0);
    let mut inner = [1.0 - GOLDEN, GOLDEN].map(|at| (at, function(at)));
    for _ in 0..36 {
        if inner[0].1 <= inner[1].1 {
            high = inner[1].0;
            let at = high - GOLDEN * (high - low);
            inner = [(at, function(at)), inner[0]];
        } else {
            low = inner[0].0;
            let at = low + GOLDEN * (high - low);
            inner = [inner[1], (at, function(at))];
        }
    }
    inner[0]
}
