//! Draws what the scene holds, which shows where a collider differs from what is rendered.

use crate::HitscanSystems;
use crate::scene::ColliderScene;
use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::Affine3A;
use bevy_math::prelude::*;
use bevy_reflect::prelude::*;
use hitscan::solid::Form;
use hitscan::{Collider as _, Shape};

/// Draws every collider as lines. [`ColliderGizmos`] is its group in the `GizmoConfigStore`.
#[derive(Clone, Copy, Debug, Default)]
pub struct HitscanGizmosPlugin;

/// The colours of the colliders' gizmos.
#[derive(GizmoConfigGroup, Clone, Debug, Reflect)]
#[reflect(Clone, Debug, Default)]
pub struct ColliderGizmos {
    /// That of a sensor.
    pub sensor: Color,
    /// That of a character, and of what it bears.
    pub character: Color,
    /// That of any other collider.
    pub other: Color,
}

impl Default for ColliderGizmos {
    fn default() -> Self {
        Self {
            sensor: Color::srgb(1.0, 0.9, 0.1),
            character: Color::srgb(0.1, 0.9, 1.0),
            other: Color::srgb(0.2, 1.0, 0.3),
        }
    }
}

impl Plugin for HitscanGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<ColliderGizmos>()
            .add_systems(PostUpdate, draw.after(HitscanSystems::Sync));
    }
}

fn draw(colliders: Res<ColliderScene>, mut gizmos: Gizmos<ColliderGizmos>) {
    if !gizmos.config.enabled {
        return;
    }
    for (handle, shape) in colliders.scene.iter() {
        let found = colliders.at(handle.index()).zip(colliders.scene.transform(handle));
        let Some(((_, role), transform)) = found else { continue };
        let color = match (role.sensor, role.character) {
            (Some(_), _) => gizmos.config_ext.sensor,
            (_, Some(_)) => gizmos.config_ext.character,
            _ => gizmos.config_ext.other,
        };
        draw_shape(&mut gizmos, shape, Affine3A::from_cols_array_2d(&transform.columns()), color);
    }
}

fn draw_shape(gizmos: &mut Gizmos<ColliderGizmos>, shape: &Shape, frame: Affine3A, color: Color) {
    let place = |point: [f32; 3]| frame.transform_point3(point.into());
    let scale = frame.x_axis.length();
    let form = if let Shape::Primitive(it) = shape { Some(it.solid().form) } else { None };
    match (shape, form) {
        (Shape::Mesh(mesh), _) => {
            mesh.view().triangles().for_each(|it| gizmos.lineloop(it.corners.map(place), color));
        }
        (Shape::Hull(hull), _) => hull.faces().for_each(|face| {
            let corners = face.corners.iter().map(|&at| place(hull.corners()[at as usize]));
            gizmos.lineloop(corners, color);
        }),
        (_, Some(Form::Sphere(it))) => {
            gizmos.sphere(place(it.center), it.radius * scale, color);
        }
        (_, Some(Form::Capsule(it))) => {
            let (a, b) = (place(it.a), place(it.b));
            let rotation = Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y));
            let capsule = Capsule3d::new(it.radius * scale, a.distance(b));
            gizmos.primitive_3d(&capsule, Isometry3d::new(a.midpoint(b), rotation), color);
        }
        (_, Some(Form::Plane(it))) => {
            let normal = frame.transform_vector3(it.normal.into()).normalize();
            let rotation = Quat::from_rotation_arc(Vec3::Z, normal);
            gizmos.grid(
                Isometry3d::new(place(it.point), rotation),
                UVec2::splat(20),
                Vec2::ONE,
                color,
            );
        }
        // A cuboid is its own bounds, and any other shape is drawn as its bounds.
        _ => {
            let bounds = shape.bounds();
            let (size, center) = (Vec3::from(bounds.size()), bounds.center().into());
            if size.is_finite() {
                let unit = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, center);
                gizmos.cube(frame * unit, color);
            }
        }
    }
}
