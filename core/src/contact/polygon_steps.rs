//! A sphere or capsule against a polygon: the face first, and then the edges that could be nearer.
//!
//! The steps fill in one contact, so that on a microcontroller, where each has its own stack frame, a
//! test needs the stack of only the largest.

use super::point::Contact;
use super::polygon::{Edges, Polygon};
use super::shapes::{Path, Round};
use super::vector::{THINNEST, TOUCHING, Vector};
use hitscan_kernels::Real;

/// What both tests work out first.
struct Setup {
    /// As from [`Polygon::front`].
    front: Option<Vector>,
    /// The largest length in the test, which its tolerances are fractions of.
    size: f64,
}

/// When a sweep reaches a polygon's plane.
enum PlaneSweep {
    Never,
    Later,
    /// It starts across the plane.
    Already,
}

impl<C: AsRef<[Vector]>> Polygon<C> {
    /// [`Convex::separation`](crate::contact::Convex::separation).
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn nearest<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        let (setup, mut contact) = (self.setup(shape), Contact::BLANK);
        self.separate(shape, &setup, &mut contact);
        Contact { face_normal: setup.front.unwrap_or(contact.normal), ..contact }
    }

    /// [`Convex::touch`](crate::contact::Convex::touch).
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn sweep<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
        contact: &mut Contact,
    ) -> bool {
        let shape = path.at_start(radius);
        let setup = self.setup(&shape);
        let edges = 'face: {
            if let Some(front) = &setup.front {
                self.nearest_to_plane(&shape, front, contact);
                match Self::sweep_to_plane(&path.axes[2], radius, limit, setup.size, contact) {
                    PlaneSweep::Never => return false,
                    PlaneSweep::Later => {
                        contact.depth = 0.0;
                        break 'face self.project_onto_face(front, contact).err();
                    }
                    PlaneSweep::Already => {}
                }
            }
            // The shape starts across the plane. If not in contact, it can only come in by an edge.
            self.separate(&shape, &setup, contact);
            (contact.distance != 0.0).then_some(Edges::ALL)
        };
        if let Some(edges) = edges {
            let is_touched = self.best_edge::<CAPSULE>(
                edges,
                contact,
                #[cfg_attr(optimized, inline(always))]
                |edge, contact| self.touch_edge(path, radius, setup.size, edge, contact),
            );
            if !is_touched || contact.distance > limit {
                return false;
            }
            self.set_edge_normal(path, radius, &setup, contact);
        }
        contact.face_normal = *setup.front.as_ref().unwrap_or(&contact.normal);
        true
    }

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn setup<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Setup {
        Setup { front: self.front(), size: self.reach_from(&shape.center) + shape.size() }
    }

    /// Finds the separation, all but its face normal.
    #[cfg_attr(optimized, inline(always))]
    fn separate<const CAPSULE: bool>(
        &self,
        shape: &Round<CAPSULE>,
        setup: &Setup,
        contact: &mut Contact,
    ) {
        let mut on_face = Err(Edges::ALL);
        if let Some(front) = &setup.front {
            let height = self.nearest_to_plane(shape, front, contact);
            if CAPSULE && contact.distance < 0.0 {
                contact.point = shape.center
                    + shape.end_towards(-contact.normal) * (height / (height - contact.distance));
            }
            on_face = self.project_onto_face(front, contact);
        }
        if let Err(edges) = on_face {
            self.best_edge::<CAPSULE>(
                edges,
                contact,
                #[cfg_attr(optimized, inline(always))]
                |edge, contact| self.near_edge(shape, edge, contact),
            );
            contact.distance = contact.distance.square_root();
            normalize(&mut contact.normal, contact.distance);
        }
        let is_clear = contact.distance > setup.size * TOUCHING;
        if !is_clear {
            contact.distance = -self.axis_overlap(shape, &setup.front, &mut contact.normal);
        }
        (contact.distance, contact.depth) =
            Contact::split_gap(contact.distance - shape.radius, setup.size);
    }

    /// Gives a contact the normal of the side that a shape is on, the end of its axis that leads
    /// towards the plane, and the height of that end. Returns the height of the centre.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn nearest_to_plane<const CAPSULE: bool>(
        &self,
        shape: &Round<CAPSULE>,
        front: &Vector,
        contact: &mut Contact,
    ) -> f64 {
        let height = self.height(&shape.center, front);
        contact.normal = if height < 0.0 { -*front } else { *front };
        let end = shape.end_towards(-contact.normal);
        contact.distance =
            if CAPSULE { height.abs() + end.dot(contact.normal) } else { height.abs() };
        contact.point = if CAPSULE { shape.center + end } else { shape.center };
        height.abs()
    }

    /// Moves a contact's point to its foot on the plane, if that is on the face.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn project_onto_face(&self, front: &Vector, contact: &mut Contact) -> Result<(), Edges> {
        contact.feature = self.locate(&contact.point, front)?;
        contact.point = contact.point.advanced(*front, -self.height(&contact.point, front));
        Ok(())
    }

    /// If an edge is nearer to a shape's axis than the root of the contact's distance: how far along
    /// it that is. The contact then gets the square of the distance, and the offset as its normal.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn near_edge<const CAPSULE: bool>(
        &self,
        shape: &Round<CAPSULE>,
        edge: usize,
        contact: &mut Contact,
    ) -> Option<f64> {
        let (along, offset) = shape.nearest_on_edge(self.ends(edge));
        let squared = offset.length_squared();
        (squared < contact.distance).then(|| {
            (contact.distance, contact.normal) = (squared, offset);
            along
        })
    }

    /// Sweeps a contact from [`nearest_to_plane`](Self::nearest_to_plane) up to the plane.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn sweep_to_plane(
        direction: &Vector,
        radius: f64,
        limit: f64,
        size: f64,
        contact: &mut Contact,
    ) -> PlaneSweep {
        let gap = contact.distance - radius;
        let is_clear = gap > size * TOUCHING;
        if !is_clear {
            return PlaneSweep::Already;
        }
        let closing = -direction.dot(contact.normal);
        // With slack, since an edge may be touched a little before the plane, and the limit must
        // decide nothing but whether a touch is wanted.
        if closing <= 0.0 || gap - size * (16.0 * THINNEST) > limit * closing {
            return PlaneSweep::Never;
        }
        contact.distance = gap / closing;
        contact.point = contact.point.advanced(*direction, contact.distance);
        PlaneSweep::Later
    }

    /// If a sweep touches an edge before the contact's distance: how far along it that is. The contact
    /// then gets that distance, and the touch's offset as its normal.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn touch_edge<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        size: f64,
        edge: usize,
        contact: &mut Contact,
    ) -> Option<f64> {
        let touch = path.touch_edge(self.ends(edge), radius, size)?;
        (touch.distance < contact.distance).then(|| {
            (contact.distance, contact.normal) = (touch.distance, touch.offset);
            touch.along
        })
    }

    /// Puts a contact on the edge that lowers its distance most, if `lower` finds any that does.
    #[cfg_attr(optimized, inline(always))]
    fn best_edge<const CAPSULE: bool>(
        &self,
        edges: Edges,
        contact: &mut Contact,
        lower: impl Fn(usize, &mut Contact) -> Option<f64>,
    ) -> bool {
        let mut best = None;
        contact.distance = f64::INFINITY;
        for edge in 0..self.corners().len() {
            if edges.has::<CAPSULE>(edge)
                && let Some(along) = lower(edge, contact)
            {
                best = Some((edge, along));
            }
        }
        best.map(|(edge, along)| self.place_on_edge(edge, along, contact)).is_some()
    }

    /// Turns the offset of a touch into its normal. A point gets the face's, as a ray does, and so does
    /// a capsule with no radius that lands on the plane with one end.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn set_edge_normal<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        setup: &Setup,
        contact: &mut Contact,
    ) {
        if let Some(normal) = path.normal(&contact.normal, radius, setup.size) {
            contact.normal = normal;
            return;
        }
        contact.normal = match &setup.front {
            Some(front) if self.height(&path.start, front) < 0.0 => -*front,
            Some(front) => *front,
            None => -path.direction(),
        };
        if CAPSULE {
            let Contact { normal, distance, point, .. } = *contact;
            let center = path.start + path.direction() * distance;
            let clearance = (center - point).dot(normal) - path.half_axis.dot(normal).abs();
            let lands = setup.front.is_some()
                && path.direction().dot(normal) < -THINNEST
                && clearance >= -setup.size * THINNEST;
            if !lands {
                contact.normal =
                    path.axis_normal(|axis| self.separation(axis), distance, setup.size);
            }
        }
    }
}

#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(microcontroller, inline(never))]
fn normalize(vector: &mut Vector, length: f64) {
    *vector = *vector * (1.0 / length);
}
