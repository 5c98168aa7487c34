//! Loading, opening baked meshes, and the stack that real models need.
//!
//! Words on the command line choose tables (`load`, `open`, `stack`) and models.

mod loading;
mod peak;

use hitscan::{Collider, Counters, Isa, Mesh, MeshRef};
use hitscan_tests::workloads::{inside_rays, outside_rays};
use peers::models::{self, Model};
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;

fn main() {
    println!("backend: {}", Isa::detect());
    for table in models::chosen(&["load", "open", "stack"]) {
        match table {
            "load" => loading::scaling(),
            "open" => open(),
            _ => stack(),
        }
    }
}

fn mesh_of(model: &Model) -> Mesh {
    Mesh::build(&model.vertices, &model.triangles).expect("the model is sound")
}

fn open() {
    let columns =
        [Figure("Build, ms", 2), Figure("Open, ms", 3), Ratio("Opening against building")];
    let mut table = Table::new("Baked meshes, validation included", &columns);
    for model in models::all() {
        let file = mesh_of(&model).bake().expect("the CPU is little-endian");
        let [build, open] = race([&mut || drop(black_box(mesh_of(&model))), &mut || {
            black_box(<MeshRef>::from_bytes(black_box(&file)).expect("the file is sound"));
        }]);
        table.row(model.name, &[build * 1e3, open * 1e3, build / open]);
    }
    table.finish();
}

fn stack() {
    const RAYS: usize = 20_000;
    let columns = [Figure("Rays", 0), Figure("Sphere sweeps", 0), Figure("Any query, at most", 0)];
    let mut table = Table::new("Stack entries used, of 64", &columns);
    for model in models::all() {
        let mesh = mesh_of(&model);
        let [rays, sweeps] = [(); 2].map(|()| Counters::new());
        for ray in
            [outside_rays(model.bounds, RAYS, 1), inside_rays(model.bounds, RAYS, 2)].concat()
        {
            mesh.query().count(&rays).cast_ray(ray);
            mesh.query().count(&sweeps).cast_sphere(ray, 1.0);
        }
        let bound = mesh.view().validate().expect("the mesh is sound");
        let entries = [rays.deepest_stack(), sweeps.deepest_stack(), bound];
        table.row(model.name, &entries.map(|entries| entries as f64));
    }
}
