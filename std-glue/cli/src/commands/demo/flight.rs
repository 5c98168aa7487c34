//! How a ship moves: it charges and falls back with its fleet, and bounces off other ships.

use hitscan_kernels::Vec3;

/// The seconds in a frame.
pub const STEP: f64 = 1.0 / 30.0;

/// How far a fleet charges, and the seconds that it takes to do so and fall back.
const CHARGE: f64 = 66.0;
const PERIOD: f64 = 3.6;

/// How hard a ship makes for its place in the fleet: a critically damped spring's radians a second.
const EAGERNESS: f64 = 5.0;
const MAX_THRUST: f64 = 110.0;

/// The share of their closing speed that two ships part with.
const RESTITUTION: f64 = 0.5;

/// Every ship has the same mass, and holds its own attitude whatever strikes it.
pub struct Flight {
    /// Its place in the fleet before a charge, which is towards z = 0.
    station: Vec3<f64>,
    pub position: Vec3<f64>,
    velocity: Vec3<f64>,
}

impl Flight {
    pub fn new(station: Vec3<f64>) -> Self {
        Self { station, position: station, velocity: Vec3::splat(0.0) }
    }

    /// Takes the step that ends at `time`. The thrust for the next comes after it, so that contacts
    /// can cancel it before the ship moves.
    pub fn fly(&mut self, time: f64) {
        self.position = self.position + self.velocity * STEP;
        let charge = CHARGE * (std::f64::consts::PI * time / PERIOD).sin().powi(2);
        let place = self.station - Vec3::new(0.0, 0.0, charge.copysign(self.station.z));
        let thrust = ((place - self.position) * EAGERNESS - self.velocity * 2.0) * EAGERNESS;
        self.velocity = self.velocity + thrust * (STEP * (MAX_THRUST / thrust.length()).min(1.0));
    }

    /// Answers a contact whose `normal` pushes this ship out of the `other`.
    pub fn bounce(&mut self, other: &mut Self, normal: Vec3<f64>, depth: f64) {
        // They part fast enough to undo a fifth of the depth in each step.
        let speed = (self.velocity - other.velocity).dot(normal);
        let wanted = (-RESTITUTION * speed).max(0.2 * depth / STEP);
        let impulse = normal * (0.5 * (wanted - speed).max(0.0));
        (self.velocity, other.velocity) = (self.velocity + impulse, other.velocity - impulse);
    }
}
