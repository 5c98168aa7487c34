//! Rays against a mesh in obvhs and in parry. Each writes the `t` of the closest hit, or infinity.

use crate::models::Model;
use hitscan::Ray;
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh_from_tris};
use obvhs::{BvhBuildParams, ray::RayHit, rt_triangle::RtTriangle, triangle::Triangle};
use parry3d::{query::RayCast, shape::TriMesh};
use std::hint::black_box;

/// obvhs's 8-wide tree, with its precomputed triangles in the order of the leaves.
pub struct Obvhs {
    tree: CwBvh,
    triangles: Vec<RtTriangle>,
}

impl Obvhs {
    /// Builds at medium quality.
    #[inline(never)]
    pub fn new(model: &Model) -> Obvhs {
        let triangle =
            |&[a, b, c]: &[[f32; 3]; 3]| Triangle { v0: a.into(), v1: b.into(), v2: c.into() };
        let soup: Vec<_> = model.soup.iter().map(triangle).collect();
        let tree =
            build_cwbvh_from_tris(&soup, BvhBuildParams::medium_build(), &mut Default::default());
        let triangles =
            tree.primitive_indices.iter().map(|&i| RtTriangle::from(&soup[i as usize])).collect();
        Obvhs { tree, triangles }
    }

    /// Casts each ray.
    #[inline(never)]
    pub fn closest(&self, rays: &[Ray], ts: &mut [f32]) {
        for (ray, t) in rays.iter().zip(ts) {
            let ray = obvhs::ray::Ray::new_inf(ray.origin().into(), ray.direction().into());
            let mut hit = RayHit::none();
            let found =
                self.tree.ray_traverse(ray, &mut hit, |ray, i| self.triangles[i].intersect(ray));
            *t = if found { black_box(hit).t } else { f32::INFINITY };
        }
    }
}

/// parry's triangle mesh.
pub struct Parry(pub TriMesh);

impl Parry {
    /// Builds with no flags.
    #[inline(never)]
    pub fn new(model: &Model) -> Parry {
        let vertices = model.vertices.iter().map(|&vertex| vertex.into()).collect();
        Parry(TriMesh::new(vertices, model.triangles.clone()).expect("the model has triangles"))
    }

    /// Casts each ray.
    #[inline(never)]
    pub fn closest(&self, rays: &[Ray], ts: &mut [f32]) {
        for (ray, t) in rays.iter().zip(ts) {
            let ray = parry3d::query::Ray::new(ray.origin().into(), ray.direction().into());
            let hit = black_box(self.0.cast_local_ray_and_get_normal(&ray, f32::MAX, false));
            *t = hit.map_or(f32::INFINITY, |hit| hit.time_of_impact);
        }
    }
}
