//! The meshes of the benchmarks, each scaled to a diagonal of 100.

use glam::{Quat, Vec3};
use hitscan::Aabb;
use hitscan_tests::{Rng, Triangle, data, shapes, workloads};
use std::collections::HashMap;

/// Name, file and how many times it is subdivided.
const MODELS: [(&str, &str, u32); 9] = [
    ("fandisk", "fandisk.obj", 0),
    ("dungeon", "dungeon.obj", 0),
    ("bunny", "stanford-bunny.obj", 0),
    ("koala", "koala.obj", 0),
    ("subdivided", "stanford-bunny.obj", 2),
    ("truck", "CesiumMilkTruck.glb", 0),
    ("zdm2", "zdm2.glb", 0),
    ("saw", "ReciprocatingSaw.glb", 0),
    ("dragon", "dragon_vrip_res2.ply", 0),
];

/// One mesh, both as a soup and indexed.
pub struct Model {
    /// What tables call it.
    pub name: &'static str,
    /// The triangles' corners.
    pub soup: Vec<Triangle>,
    /// The distinct corners.
    pub vertices: Vec<[f32; 3]>,
    /// The triangles, as indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
    /// The box around it.
    pub bounds: Aabb,
}

impl Model {
    /// From triangles as they are.
    pub fn new(name: &'static str, soup: Vec<Triangle>) -> Model {
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |corner: [f32; 3]| {
            *numbers.entry(corner.map(f32::to_bits)).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        };
        let triangles = soup.iter().map(|corners| corners.map(&mut number)).collect();
        Model { name, bounds: shapes::bounds(&soup), soup, vertices, triangles }
    }
}

/// Whether the command line has this word.
pub fn asked_for(word: &str) -> bool {
    std::env::args().skip(1).any(|argument| argument == word)
}

/// Those of `options` that the command line names, or all if it names none.
pub fn chosen<'a>(options: &[&'a str]) -> Vec<&'a str> {
    let named: Vec<_> = options.iter().copied().filter(|option| asked_for(option)).collect();
    if named.is_empty() { options.to_vec() } else { named }
}

/// The names of the models.
pub fn names() -> [&'static str; MODELS.len()] {
    MODELS.map(|model| model.0)
}

/// Loads the model of that name.
pub fn load(wanted: &str) -> Model {
    let (name, file, levels) =
        MODELS.into_iter().find(|model| model.0 == wanted).expect("a known model");
    let coarse = workloads::normalized(&data::triangles(&format!("meshes/{file}")));
    Model::new(name, (0..levels).fold(coarse, |triangles, _| shapes::subdivided(&triangles)))
}

/// The models that the command line names, or all. The word `obj` names those from OBJ files.
pub fn all() -> impl Iterator<Item = Model> {
    let names = chosen(&names());
    let wanted = move |&(name, file, _): &(&str, &str, u32)| {
        if asked_for("obj") { file.ends_with(".obj") } else { names.contains(&name) }
    };
    MODELS.into_iter().filter(wanted).map(|model| load(model.0))
}

/// Any rotation, each as likely as any other.
pub fn rotation(rng: &mut Rng) -> Quat {
    let spin = Quat::from_rotation_y(rng.range(0.0, std::f32::consts::TAU));
    (Quat::from_rotation_arc(Vec3::Y, rng.direction().into()) * spin).normalize()
}
