//! The components that give an entity a shape.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_mesh::Mesh;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

/// A shape that queries, characters and sensors meet, wherever the entity's transform puts it.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Transform)]
#[non_exhaustive]
pub enum Collider {
    /// The triangles of the `Mesh3d` on this entity and on each descendant, whenever those appear: the
    /// collider for a glTF scene. A descendant with a `Collider` of its own is left out, with all below it.
    #[default]
    Meshes,
    /// The convex hull of each of those meshes.
    Hulls,
    /// The triangles of a mesh, which need not be the one that is drawn.
    Mesh(Handle<Mesh>),
    /// The convex hull of a mesh.
    Hull(Handle<Mesh>),
    /// A solid ball.
    Sphere(Sphere),
    /// A solid capsule along Y.
    Capsule(Capsule3d),
    /// A solid box.
    Cuboid(Cuboid),
    /// All that is behind a plane through the entity's origin.
    HalfSpace(InfinitePlane3d),
    /// Any shape of hitscan's, such as a height field, a voxel grid or a baked mesh.
    Custom(CustomShape),
}

/// A [`hitscan::Shape`], which reflection can clone but not look into.
#[derive(Clone, Debug, Reflect)]
#[reflect(opaque, Clone, Debug)]
pub struct CustomShape(pub hitscan::Shape);

impl Collider {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere(Sphere::new(radius))
    }

    /// A capsule along Y. As for [`Capsule3d::new`], `length` is without the round ends.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::Capsule(Capsule3d::new(radius, length))
    }

    /// A box with sides of these whole lengths.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self::Cuboid(Cuboid::new(x, y, z))
    }

    /// All that is behind the plane with this normal.
    pub fn half_space(normal: Dir3) -> Self {
        Self::HalfSpace(InfinitePlane3d { normal })
    }

    /// Any shape of hitscan's.
    pub fn custom(shape: impl Into<hitscan::Shape>) -> Self {
        Self::Custom(CustomShape(shape.into()))
    }
}

/// Makes the colliders of this entity and its descendants carry and push characters as they move: a lift
/// or a door. Any other collider jumps from place to place, which costs less.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct Kinematic;
