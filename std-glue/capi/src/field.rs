//! The signed distance field of a terrain, from shapes, noise and the caller's own functions.

use std::ffi::c_void;
use std::ptr::null_mut;

use hitscan::contour::{BATCH, Field, Interval, Noise, Points, Row, Surface};
use hitscan::solid::Form;
use hitscan::{Aabb, Primitive};

use crate::float_mode::in_host_mode;
use crate::raw::{self, Growable, check_reserved};
use crate::status::Result;
use crate::status::hs_status::HS_ERROR_ARGUMENT;
use crate::volume::hs_volume;

/// In `hs_field.operation`: what is in this field or in those before it. Each keeps its material.
pub const HS_FIELD_ADD: u32 = 0;
/// In `hs_field.operation`: what is in those before it, and not in this one.
pub const HS_FIELD_SUBTRACT: u32 = 1;
/// In `hs_field.operation`: what is both in this field and in those before it.
pub const HS_FIELD_INTERSECT: u32 = 2;

// Each field and each noise adds a level of calls, and their buffers, to the stack.
const MAX_FIELDS: usize = 200;
const MAX_NOISES: usize = 8;

/// Octaves of noise, each of half the wavelength of the one before. It has the same bits on every CPU.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_noise {
    pub seed: u32,
    /// How far apart the first octave's bumps are.
    pub wavelength: f32,
    /// How high they can be.
    pub amplitude: f32,
    /// Zero means 4.
    pub octaves: u32,
    /// Each octave's amplitude over the last's. Zero means a half.
    pub gain: f32,
}

impl hs_noise {
    fn noise(&self) -> Result<Noise> {
        let Self { seed, wavelength, amplitude, octaves, gain } = *self;
        if !(wavelength > 0.0 && [wavelength, amplitude, gain].into_iter().all(f32::is_finite)) {
            return Err(
                HS_ERROR_ARGUMENT.because("a noise must be finite, with a wavelength above zero")
            );
        }
        let noise = Noise::new(seed, wavelength, amplitude);
        let noise = if octaves == 0 { noise } else { noise.octaves(octaves) };
        Ok(if gain == 0.0 { noise } else { noise.gain(gain) })
    }
}

/// Writes a field's value at each of `count` points to `distances`: negative inside the solid, and best
/// near the true distance. `materials` is null, or holds the field's material for each point, which it may
/// replace. Both must depend on the point alone.
pub type hs_field_callback = Option<
    extern "C" fn(
        user: *mut c_void,
        x: *const f32,
        y: *const f32,
        z: *const f32,
        count: usize,
        distances: *mut f32,
        materials: *mut u32,
    ),
>;

/// One solid of a terrain: either a volume, or a function of your own.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_field {
    pub size: usize,
    /// A sphere, capsule, box or plane.
    pub volume: *const hs_volume,
    /// It is called, with `user`, during every `hs_terrain_update`.
    pub sample: hs_field_callback,
    pub user: *mut c_void,
    /// Up to 8 noises, which raise and lower its surface.
    pub noises: *const hs_noise,
    pub noise_count: usize,
    /// An `HS_FIELD_` value. The first field must add.
    pub operation: u32,
    pub material: u32,
    /// The most that `sample` changes for each unit of length, by which empty space is skipped. Too
    /// little loses parts of the surface. Zero means that every point is sampled.
    pub max_slope: f32,
    /// Zero.
    pub reserved: u32,
}

// SAFETY: it starts with its size, holds only numbers and nullable pointers, and ends with four 32-bit
// numbers.
unsafe impl Growable for hs_field {}

type AnyField = Box<dyn Field + Send + Sync>;

/// A field that has a `sample`. Its other pointers are not used.
struct Sampled(hs_field);

// SAFETY: `HS_UPDATE_EVERY_CORE`, which alone leads to other threads, asks that the callback allow them.
unsafe impl Send for Sampled {}
// SAFETY: likewise.
unsafe impl Sync for Sampled {}

impl Sampled {
    /// `materials` is null, or as long as the other rows.
    fn call<const N: usize>(
        &self,
        [x, y, z]: &[[f32; N]; 3],
        distances: &mut [f32; N],
        materials: *mut u32,
    ) {
        let ([x, y, z], distances) = ([x, y, z].map(|row| row.as_ptr()), distances.as_mut_ptr());
        if let Some(sample) = self.0.sample {
            in_host_mode(|| sample(self.0.user, x, y, z, N, distances, materials));
        }
    }
}

impl Field for Sampled {
    fn sample(&self, points: &Points, distances: &mut Row) {
        self.call(points.rows(), distances, null_mut());
    }

    fn bound(&self, region: Aabb) -> Interval {
        if self.0.max_slope == 0.0 {
            return Interval::UNKNOWN;
        }
        Interval::from_slope(region, self.0.max_slope, |center| {
            let mut distance = [f32::NAN];
            self.call(&center.map(|coordinate| [coordinate]), &mut distance, null_mut());
            distance[0]
        })
    }

    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        surface.estimate(self, points, step);
        surface.materials = [self.0.material; BATCH];
        self.call(points.rows(), &mut surface.distances, surface.materials.as_mut_ptr());
    }
}

impl hs_field {
    /// # Safety
    /// The header's rules, for its pointers.
    unsafe fn field(&self) -> Result<AnyField> {
        check_reserved(self.reserved, "fields")?;
        if self.noise_count > MAX_NOISES {
            return Err(
                HS_ERROR_ARGUMENT.because(format_args!("a field can have {MAX_NOISES} noises"))
            );
        }
        if !(0.0..=f32::MAX).contains(&self.max_slope) {
            return Err(
                HS_ERROR_ARGUMENT.because("a field's `max_slope` must be finite and not negative")
            );
        }
        // SAFETY: the caller's promise.
        let (volume, noises) =
            unsafe { (self.volume.as_ref(), raw::array(self.noises, self.noise_count, "noises")?) };
        let field: AnyField = match (volume, self.sample) {
            (None, Some(_)) => Box::new(Sampled(*self)),
            (Some(volume), None) => match Primitive::new(volume.form()?)?.solid().form {
                Form::Sphere(own) => Box::new(own.with_material(self.material)),
                Form::Capsule(own) => Box::new(own.with_material(self.material)),
                Form::Box(own) => Box::new(own.with_material(self.material)),
                Form::Plane(own) => Box::new(own.with_material(self.material)),
                _ => {
                    return Err(HS_ERROR_ARGUMENT
                        .because("a field's volume must be a sphere, capsule, box or plane"));
                }
            },
            _ => {
                return Err(
                    HS_ERROR_ARGUMENT.because("a field needs either a `volume` or a `sample`")
                );
            }
        };
        noises.iter().try_fold(field, |field, noise| {
            Ok(Box::new(field.displaced(noise.noise()?)) as AnyField)
        })
    }

    /// The solid that an array of fields makes.
    ///
    /// # Safety
    /// The header's rules, for the array.
    pub(crate) unsafe fn combined(fields: *const Self, count: usize) -> Result<AnyField> {
        if !(1..=MAX_FIELDS).contains(&count) {
            return Err(HS_ERROR_ARGUMENT.because(format_args!(
                "there are {count} fields, but a terrain takes 1 to {MAX_FIELDS}"
            )));
        }
        // SAFETY: the caller's promise.
        unsafe {
            let fields = raw::read_all(fields, count, "fields")?;
            if fields[0].operation != HS_FIELD_ADD {
                return Err(HS_ERROR_ARGUMENT.because("the first field must add"));
            }
            fields[1..].iter().try_fold(fields[0].field()?, |all, next| -> Result<AnyField> {
                match next.operation {
                    HS_FIELD_ADD => Ok(Box::new(all.union(next.field()?))),
                    HS_FIELD_SUBTRACT => Ok(Box::new(all.subtraction(next.field()?))),
                    HS_FIELD_INTERSECT => Ok(Box::new(all.intersection(next.field()?))),
                    other => {
                        Err(HS_ERROR_ARGUMENT
                            .because(format_args!("there is no operation {other}")))
                    }
                }
            })
        }
    }
}
