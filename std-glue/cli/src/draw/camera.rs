//! A pinhole camera, and framing a box with one.

use hitscan::{Aabb, Ray};
use hitscan_kernels::Vec3;

/// Where a picture is taken from.
#[derive(Clone, Copy)]
pub struct Camera {
    eye: Vec3<f64>,
    /// Towards the middle of the picture.
    forward: Vec3<f64>,
    /// From the middle of the picture to its right and top edges, one `forward` from the eye.
    right: Vec3<f64>,
    up: Vec3<f64>,
}

impl Camera {
    /// Looks from `eye` at `target` with a wide lens. `aspect` is width over height.
    pub fn looking(eye: Vec3<f64>, target: Vec3<f64>, up: Vec3<f64>, aspect: f64) -> Self {
        /// Half the picture's height, at unit distance.
        const HALF_HEIGHT: f64 = 0.55;
        let [right, up, forward] = axes(target - eye, up);
        Self { eye, forward, right: right * (HALF_HEIGHT * aspect), up: up * HALF_HEIGHT }
    }

    /// Looks along `direction` with a long lens, so that all of `bounds` just fits the picture.
    pub fn framing(bounds: Aabb, direction: Vec3<f64>, up: Vec3<f64>, aspect: f64) -> Self {
        /// How far back the eye stands, in diagonals of the box.
        const DISTANCE: f64 = 2.0;
        const MARGIN: f64 = 1.04;
        let bounds = if bounds.is_empty() { Aabb::new([0.0; 3], [0.0; 3]) } else { bounds };
        let (low, high) = (Vec3::from(bounds.min).widen(), Vec3::from(bounds.max).widen());
        let [right, up, forward] = axes(direction, up);
        let diagonal = Some((high - low).length()).filter(|&length| length > 0.0).unwrap_or(1.0);
        let eye = (low + high) * 0.5 - forward * (DISTANCE * diagonal);

        // The middle and half the length of what the corners span along an axis of the picture.
        let span = |axis: Vec3<f64>| {
            let corners = (0..8).map(|corner| {
                let side =
                    |i: usize| if corner >> i & 1 == 0 { bounds.min[i] } else { bounds.max[i] };
                let offset = Vec3::from([side(0), side(1), side(2)]).widen() - eye;
                offset.dot(axis) / offset.dot(forward)
            });
            let (least, most) = corners.fold((0.0, 0.0), |(a, b), x| (x.min(a), x.max(b)));
            (0.5 * (least + most), 0.5 * (most - least))
        };
        let ((x, half_width), (y, half_height)) = (span(right), span(up));
        let half_height = MARGIN * half_height.max(half_width / aspect).max(1e-3);
        Self {
            eye,
            forward: forward + right * x + up * y,
            right: right * (half_height * aspect),
            up: up * half_height,
        }
    }

    /// The ray through a point of the picture, from (0, 0) at its top left to (1, 1).
    pub fn ray(&self, x: f64, y: f64) -> Ray {
        let direction = self.forward + self.right * (2.0 * x - 1.0) + self.up * (1.0 - 2.0 * y);
        Ray::new(self.eye.narrow().to_array(), direction.narrow().to_array())
    }

    pub fn eye(&self) -> Vec3<f64> {
        self.eye
    }

    /// The unit vectors to the right, up and ahead.
    pub fn axes(&self) -> [Vec3<f64>; 3] {
        let (right, up) = (unit(self.right), unit(self.up));
        [right, up, up.cross(right)]
    }

    /// Where a point appears in the picture, as [`Self::ray`] takes it, unless it is behind.
    pub fn project(&self, point: Vec3<f64>) -> Option<[f64; 2]> {
        let offset = point - self.eye;
        let depth = offset.dot(self.axes()[2]);
        let across = offset * (1.0 / depth) - self.forward;
        let share = |edge: Vec3<f64>| 0.5 * across.dot(edge) / edge.dot(edge);
        (depth > 0.0).then(|| [0.5 + share(self.right), 0.5 - share(self.up)])
    }
}

/// Right-handed unit vectors to the right, up and ahead, for looking along `direction`.
fn axes(direction: Vec3<f64>, up: Vec3<f64>) -> [Vec3<f64>; 3] {
    let forward = unit(direction);
    let mut right = forward.cross(up);
    if right.length() < 1e-6 {
        // Straight up or down, any other axis serves.
        right = forward.cross(Vec3::new(-up.z, up.x, -up.y));
    }
    let right = unit(right);
    [right, right.cross(forward), forward]
}

/// The unit vector in this direction, or zero if it has none.
pub fn unit(direction: Vec3<f64>) -> Vec3<f64> {
    direction.normalized().unwrap_or_default()
}
