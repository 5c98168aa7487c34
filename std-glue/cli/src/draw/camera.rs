//! A pinhole camera, and framing a box with one.

use hitscan::{Aabb, Ray};

use crate::vector::Vector;

/// Where a picture is taken from.
#[derive(Clone, Copy)]
pub struct Camera {
    eye: Vector,
    /// Towards the middle of the picture.
    forward: Vector,
    /// From the middle of the picture to its right and top edges, one `forward` from the eye.
    right: Vector,
    up: Vector,
}

impl Camera {
    /// Looks from `eye` at `target` with a wide lens. `aspect` is width over height.
    pub fn looking(eye: Vector, target: Vector, up: Vector, aspect: f64) -> Self {
        /// Half the picture's height, at unit distance.
        const HALF_HEIGHT: f64 = 0.55;
        let [right, up, forward] = axes(target - eye, up);
        Self { eye, forward, right: right * (HALF_HEIGHT * aspect), up: up * HALF_HEIGHT }
    }

    /// Looks along `direction` with a long lens, so that all of `bounds` just fits the picture.
    pub fn framing(bounds: Aabb, direction: Vector, up: Vector, aspect: f64) -> Self {
        /// How far back the eye stands, in diagonals of the box.
        const DISTANCE: f64 = 2.0;
        const MARGIN: f64 = 1.04;
        let bounds = if bounds.is_empty() { Aabb::new([0.0; 3], [0.0; 3]) } else { bounds };
        let (low, high) = (Vector::from(bounds.min), Vector::from(bounds.max));
        let [right, up, forward] = axes(direction, up);
        let diagonal = Some((high - low).length()).filter(|&length| length > 0.0).unwrap_or(1.0);
        let eye = (low + high) * 0.5 - forward * (DISTANCE * diagonal);

        // The middle and half the length of what the corners span along an axis of the picture.
        let span = |axis: Vector| {
            let corners = (0..8).map(|corner| {
                let side =
                    |i: usize| if corner >> i & 1 == 0 { bounds.min[i] } else { bounds.max[i] };
                let offset = Vector::from([side(0), side(1), side(2)]) - eye;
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
        Ray::new(self.eye, self.forward + self.right * (2.0 * x - 1.0) + self.up * (1.0 - 2.0 * y))
    }

    pub fn eye(&self) -> Vector {
        self.eye
    }

    /// The unit vectors to the right, up and ahead.
    pub fn axes(&self) -> [Vector; 3] {
        let (right, up) = (self.right.unit(), self.up.unit());
        [right, up, up.cross(right)]
    }

    /// Where a point appears in the picture, as [`Self::ray`] takes it, unless it is behind.
    pub fn project(&self, point: Vector) -> Option<[f64; 2]> {
        let offset = point - self.eye;
        let depth = offset.dot(self.axes()[2]);
        let across = offset * (1.0 / depth) - self.forward;
        let share = |edge: Vector| 0.5 * across.dot(edge) / edge.dot(edge);
        (depth > 0.0).then(|| [0.5 + share(self.right), 0.5 - share(self.up)])
    }
}

/// Right-handed unit vectors to the right, up and ahead, for looking along `direction`.
fn axes(direction: Vector, up: Vector) -> [Vector; 3] {
    let forward = direction.unit();
    let mut right = forward.cross(up);
    if right.length() < 1e-6 {
        // Straight up or down, any other axis serves.
        right = forward.cross(Vector([-up.0[2], up.0[0], -up.0[1]]));
    }
    let right = right.unit();
    [right, right.cross(forward), forward]
}
