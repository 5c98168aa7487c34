//! Boxes of two frames, tested against each other along separating axes.
//!
//! The axes are the three face normals of each frame, and one more that the caller may point across
//! the best contact so far. Near that contact both surfaces are flat to first order, so this one axis
//! rules out most of what the face normals cannot.

use crate::contact::{Vector, ZERO, perpendiculars};
use crate::geometry::{Aabb, Affine, Matrix};
use hitscan_kernels::{Backend, Entered, Isa, Job, Lanes, Mask, Node, Real, Vec3, padding};

/// What `t` stands for between two frames.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Measure {
    /// Nothing: only what touches counts.
    Touch,
    /// Their distance.
    Gap,
    /// Time. The first frame moves by `motion` in each unit, and is where it is given at `start`.
    Sweep { motion: Vector, start: f64 },
}

impl Measure {
    /// The same with the frames swapped.
    pub fn swapped(self) -> Measure {
        match self {
            Measure::Sweep { motion, start } => Measure::Sweep { motion: -motion, start },
            same => same,
        }
    }
}

/// The lane of the axis across the contact. Frame `i` has the three from `3 * i` on.
pub(super) const ACROSS: usize = 6;

/// Covers the rounding of a bound, relative to its own size.
const ROUNDED_UP: f32 = 1.0 + 1.0 / (1 << 18) as f32;

/// Up to eight unit axes. Along each, a point of the first frame lies beyond one of the second by the
/// offset plus twice each point's product with its row.
#[derive(Clone, Copy, Default)]
pub(super) struct Axes {
    /// By frame, coordinate and axis. They are halved, since boxes come as sums of their corners.
    pub(super) rows: [[[f32; 8]; 3]; 2],
    pub(super) offsets: [f32; 8],
    /// The length that a sweep travels to gain one unit along each.
    pub(super) inverses: [f32; 8],
}

/// The test. It only discards, with a margin, so each backend may round it in its own way.
pub(crate) struct PairBoxes {
    pub(super) measure: Measure,
    linears: [Matrix; 2],
    /// From the second frame's origin to the first's.
    apart: Vector,
    /// The unit direction of a sweep, and the length of its motion.
    direction: Vector,
    speed: f32,
    pub(super) for_boxes: Axes,
    /// The magnitudes of its rows.
    spreads: [[[f32; 8]; 3]; 2],
    pub(super) for_triangles: Axes,
    /// The factor on the sum of a frame's three squared gaps, which is less than one only under shear.
    weights: [f32; 2],
    /// The most by which each frame multiplies a largest coordinate.
    pub(super) gains: [f32; 2],
    pub(super) padding: f32,
}

impl PairBoxes {
    /// Every gap is taken to be less by `slack`. Boxes must be [padded](Aabb::padded), which covers the
    /// rounding of their own coordinates.
    pub fn new(frames: [&Affine; 2], measure: Measure, slack: f32) -> PairBoxes {
        /// Covers the exact tests' own tolerance, relative to where they are in the world.
        const PLACED: f64 = 1.0 / (1 << 24) as f64;

        let motion = if let Measure::Sweep { motion, .. } = measure { motion } else { ZERO };
        let apart = frames[0].translation - frames[1].translation;
        let reach = apart.largest_magnitude() + frames[0].translation.largest_magnitude() * PLACED;
        let mut boxes = PairBoxes {
            measure,
            linears: [frames[0].linear, frames[1].linear],
            apart,
            direction: motion.normalized().unwrap_or(ZERO),
            speed: motion.length() as f32,
            for_boxes: Axes::default(),
            spreads: Default::default(),
            for_triangles: Axes::default(),
            weights: [1.0; 2],
            gains: [frames[0].linear.gain() as f32, frames[1].linear.gain() as f32],
            padding: slack + 2.0 * padding(reach as f32),
        };
        for frame in 0..2 {
            let Matrix([x, y, z]) = boxes.linears[frame];
            let unit = |normal: Vector| normal.normalized().unwrap_or(ZERO);
            let normals = [unit(y.cross(z)), unit(z.cross(x)), unit(x.cross(y))];
            for (axis, normal) in normals.into_iter().enumerate() {
                let lane = 3 * frame + axis;
                boxes.set_axis(false, lane, normal);
                // Rounding must not let a box that is unbounded on one axis reach along another.
                for other in [(axis + 1) % 3, (axis + 2) % 3] {
                    boxes.for_boxes.rows[frame][other][lane] = 0.0;
                    boxes.spreads[frame][other][lane] = 0.0;
                }
            }
            let [x, y, z] = normals;
            let skew = x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs();
            boxes.weights[frame] = 1.0 / (1.0 + skew as f32);
        }
        match measure {
            Measure::Touch => boxes.for_triangles = boxes.for_boxes,
            Measure::Gap => {}
            Measure::Sweep { .. } => {
                let [first, second] = perpendiculars(boxes.direction);
                boxes.set_axis(true, 1, first);
                boxes.set_axis(true, 2, second);
                boxes.aim(boxes.direction);
            }
        }
        boxes
    }

    /// Points the axis across the contact along a unit normal.
    pub fn aim(&mut self, normal: Vector) {
        self.set_axis(false, ACROSS, normal);
        self.set_axis(true, 0, normal);
        if let Measure::Gap = self.measure {
            let [first, second] = perpendiculars(normal);
            self.set_axis(true, 1, first);
            self.set_axis(true, 2, second);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn set_axis(&mut self, is_for_triangles: bool, lane: usize, axis: Vector) {
        /// A sweep so nearly perpendicular to an axis makes no progress along it within the range of
        /// coordinates.
        const LEVEL: f32 = 1.0 / (1u128 << 70) as f32;

        let axes = if is_for_triangles { &mut self.for_triangles } else { &mut self.for_boxes };
        for (frame, half) in [(0, 0.5), (1, -0.5)] {
            let row = self.linears[frame].transpose_times(axis).narrow() * half;
            for (coordinate, value) in row.to_array().into_iter().enumerate() {
                axes.rows[frame][coordinate][lane] = value;
                if !is_for_triangles {
                    self.spreads[frame][coordinate][lane] = value.abs();
                }
            }
        }
        axes.offsets[lane] = self.apart.dot(axis) as f32;
        if let Measure::Sweep { .. } = self.measure {
            let gain = self.direction.dot(axis) as f32;
            axes.inverses[lane] = 1.0 / gain.abs().larger(LEVEL).copysign(gain);
        }
    }

    /// A `t` in the measure of the tests, rounded up. It keeps its sign.
    #[cfg_attr(optimized, inline(always))]
    pub fn distance(&self, t: f32) -> f32 {
        match self.measure {
            _ if t < 0.0 => t,
            Measure::Touch => 0.0,
            Measure::Gap => ((t * ROUNDED_UP) * (t * ROUNDED_UP)).larger(f32::MIN_POSITIVE),
            Measure::Sweep { start, .. } => {
                let left = (f64::from(t.next_up()) - start) as f32;
                if left < 0.0 {
                    left
                } else {
                    (left * self.speed * ROUNDED_UP).larger(f32::MIN_POSITIVE)
                }
            }
        }
    }

    /// About how large a box of a frame is.
    #[cfg_attr(optimized, inline(always))]
    pub fn size(&self, frame: usize, bounds: &Aabb) -> f32 {
        let [x, y, z] = bounds.size();
        (x + y + z) * self.gains[frame]
    }

    /// Which boxes of a node in `frame` are within `distance` of a box in the other frame, and numbers
    /// that order them. That box may come with the extent of its triangles [across](Self::across) the contact.
    ///
    /// An unbounded box makes NaNs, which every comparison here lets pass.
    #[cfg_attr(optimized, inline(always))]
    pub fn enter<B: Backend>(
        &self,
        backend: B,
        frame: usize,
        node: &Node<8>,
        (other, across): (&Aabb, Option<[f32; 2]>),
        distance: f32,
    ) -> (Entered<8>, [f32; 8]) {
        let (own, foreign) = (frame & 1, !frame & 1);
        let (Axes { rows, offsets, inverses }, spreads) = (&self.for_boxes, &self.spreads);

        // The one box first, with an axis in each lane.
        let (mut centers, mut radii, mut first) = ([0.0; 8], [0.0; 8], 0);
        while first <= ACROSS {
            let (mut center, mut radius) =
                (backend.load(offsets, first), backend.splat(self.padding));
            for coordinate in 0..3 {
                let low = backend.splat(other.min[coordinate]);
                let high = backend.splat(other.max[coordinate]);
                center = backend
                    .load(&rows[foreign][coordinate], first)
                    .loose_mul_add(high + low, center);
                radius = backend
                    .load(&spreads[foreign][coordinate], first)
                    .loose_mul_add(high - low, radius);
            }
            center.store(&mut centers, first);
            radius.store(&mut radii, first);
            first += B::Lanes::WIDTH;
        }

        if let Some([center, radius]) = across {
            (centers[ACROSS], radii[ACROSS]) = (offsets[ACROSS] + center, self.padding + radius);
        }

        let mut order = [0.0; 8];
        let (mut entered, mut first) = (Entered { slots: 0, distances: [0.0; 8] }, 0);
        while first < 8 {
            let [x, y, z] = &node.planes;
            let low = Vec3::new(
                backend.load(&x[0], first),
                backend.load(&y[0], first),
                backend.load(&z[0], first),
            );
            let high = Vec3::new(
                backend.load(&x[1], first),
                backend.load(&y[1], first),
                backend.load(&z[1], first),
            );
            let (sums, sizes) = ((high + low).to_array(), (high - low).to_array());
            let mut bound = Bound::new(backend, distance);
            macro_rules! along {
                ($fold:ident, $lane:expr, $($coordinate:literal)+) => {{
                    let lane = $lane;
                    let (mut center, mut radius) = (backend.splat(centers[lane]), backend.splat(radii[lane]));
                    $(
                        center = backend.splat(rows[own][$coordinate][lane]).loose_mul_add(sums[$coordinate], center);
                        radius = backend.splat(spreads[own][$coordinate][lane]).loose_mul_add(sizes[$coordinate], radius);
                    )+
                    bound.$fold(center, radius, inverses[lane]);
                }};
            }
            // The frame's own axes need only one coordinate each.
            macro_rules! faces {
                ($fold:ident, own) => {
                    along!($fold, 3 * own, 0);
                    along!($fold, 3 * own + 1, 1);
                    along!($fold, 3 * own + 2, 2);
                };
                ($fold:ident, foreign) => {
                    along!($fold, 3 * foreign, 0 1 2);
                    along!($fold, 3 * foreign + 1, 0 1 2);
                    along!($fold, 3 * foreign + 2, 0 1 2);
                };
            }
            let mut bias = backend.splat(0.0);
            match self.measure {
                Measure::Touch => {
                    // The deepest overlap is the likeliest to hold a crossing.
                    bound.least = backend.splat(f32::MIN);
                    faces!(touch, own);
                    faces!(touch, foreign);
                    (bias, bound.least) = (bound.least, bound.least.larger(bias));
                }
                Measure::Gap => {
                    faces!(gap, own);
                    bound.close_sum(self.weights[own]);
                    faces!(gap, foreign);
                    bound.close_sum(self.weights[foreign]);
                    along!(gap, ACROSS, 0 1 2);
                    bound.close_sum(1.0);

                    // One more axis for each box: from its nearest point to the other's centre.
                    let (zero, [mut squared, mut reach]) =
                        (backend.splat(0.0), [backend.splat(0.0); 2]);
                    let mut across = [zero; 3];
                    for axis in 0..3 {
                        let lane = 3 * own + axis;
                        let center = backend
                            .splat(rows[own][axis][lane])
                            .loose_mul_add(sums[axis], backend.splat(centers[lane]));
                        let half = backend
                            .splat(spreads[own][axis][lane])
                            .loose_mul_add(sizes[axis], backend.splat(self.padding));
                        let step = center - center.larger(-half).smaller(half);
                        squared = step.loose_mul_add(step, squared);
                        for (sum, row) in across.iter_mut().zip(&rows[foreign]) {
                            *sum = backend.splat(row[lane]).loose_mul_add(step, *sum);
                        }
                    }
                    for (sum, size) in across.into_iter().zip(other.size()) {
                        reach = sum.abs().loose_mul_add(backend.splat(size), reach);
                    }
                    bias = squared * backend.splat(0.25);
                    let gap = (squared - reach).larger(zero);
                    bound.sum = gap / squared * gap;
                    bound.close_sum(self.weights[own]);
                }
                Measure::Sweep { .. } => {
                    faces!(sweep, own);
                    faces!(sweep, foreign);
                    along!(sweep, ACROSS, 0 1 2);
                }
            }
            entered.slots |= (bound.passes() & low.x.less_equal(high.x)).bits() << first;
            bound.least.store(&mut entered.distances, first);
            (bound.least + bias).store(&mut order, first);
            first += B::Lanes::WIDTH;
        }
        (entered, order)
    }

    /// [`enter`](Self::enter) for a node of the first frame, in one copy that all its callers share.
    #[inline(never)]
    pub fn enter_on(&self, isa: Isa, node: &Node<8>, other: &Aabb, distance: f32) -> Entered<8> {
        struct Enter<'a>(&'a PairBoxes, &'a Node<8>, &'a Aabb, f32);

        impl Job for Enter<'_> {
            type Output = Entered<8>;

            #[cfg_attr(optimized, inline(always))]
            fn run<B: Backend>(self, backend: B) -> Entered<8> {
                self.0.enter(backend, 0, self.1, (self.2, None), self.3).0
            }
        }
        Enter(self, node, other, distance).dispatch(isa)
    }
}

/// The distances at which two things can meet, as one axis after another narrows them. Along each, their
/// centres are `center` apart and they touch within `radius`.
pub(super) struct Bound<L> {
    pub(super) least: L,
    most: L,
    /// The sum of squared gaps along axes at right angles.
    sum: L,
}

impl<L: Lanes> Bound<L> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new<B: Backend<Lanes = L>>(backend: B, most: f32) -> Self {
        Bound { least: backend.splat(0.0), most: backend.splat(most), sum: backend.splat(0.0) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn touch(&mut self, center: L, radius: L, _: f32) {
        self.least = (center.abs() - radius).larger(self.least);
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn gap(&mut self, center: L, radius: L, _: f32) {
        let gap = (center.abs() - radius).larger(center.constant(0.0));
        self.sum = gap.loose_mul_add(gap, self.sum);
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn close_sum(&mut self, weight: f32) {
        self.least = (self.sum * self.sum.constant(weight)).larger(self.least);
        self.sum = self.sum.constant(0.0);
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn sweep(&mut self, center: L, radius: L, inverse: f32) {
        let inverse = center.constant(inverse);
        let (past, half) = (center * inverse, radius * inverse.abs());
        self.least = (-(half + past)).larger(self.least);
        self.most = (half - past).smaller(self.most);
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn passes(&self) -> L::Mask {
        self.least.less_equal(self.most)
    }
}
