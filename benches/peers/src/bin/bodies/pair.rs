//! Two bodies as each library holds them, and the poses of the second in the frame of the first.

use fcl_peer::Pose;
use glam::Vec3;
use hitscan::body::{self, Body};
use hitscan::{Mesh, Shape, Transform};
use hitscan_tests::Rng;
use peers::models::{self, Model, rotation};
use peers::ships;
use peers::sweeps::Parry;

const POSES: usize = 900;
/// The size of the second body beside the first.
const SCALE: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Case {
    pub pose: Pose,
    /// To another place, chosen as this one was.
    pub motion: [f32; 3],
}

pub struct Pair {
    pub name: &'static str,
    pub shapes: [Shape; 2],
    pub fcl: [fcl_peer::Mesh; 2],
    pub parry: [Parry; 2],
    /// A third of these touch.
    pub all: Vec<Case>,
    /// The others.
    pub apart: Vec<Case>,
}

impl Pair {
    /// A model and the bunny, or else two posed ships. The peers get each ship as one mesh, which
    /// spares them a level and could not be posed again.
    pub fn new(name: &'static str) -> Pair {
        let [(a, first), (b, second)] = if name == "ships" {
            [("cruiser_escort_01", 100.0), ("frigate_gunship02", 100.0 * SCALE)].map(ship)
        } else {
            let shrunk = |corners: &[[f32; 3]; 3]| corners.map(|corner| corner.map(|x| x * SCALE));
            let bunny =
                Model::new("bunny", models::load("bunny").soup.iter().map(shrunk).collect());
            [models::load(name), bunny].map(mesh)
        };
        let models = [&first, &second];
        let mut pair = Pair {
            name,
            shapes: [a, b],
            fcl: models.map(|model| fcl_peer::Mesh::new(&model.vertices, &model.triangles)),
            parry: models.map(Parry::new),
            all: Vec::new(),
            apart: Vec::new(),
        };
        // Bisects for the spread at which a third touch.
        let (mut spread, mut step) = (64.0, 32.0);
        while step > 0.1 {
            pair.all = scattered(models.map(|model| model.bounds.center().into()), spread);
            let is_apart =
                |case: &Case| !body::touches(&Body::from(&pair.shapes[0]), &pair.placed(case));
            pair.apart = pair.all.iter().copied().filter(is_apart).collect();
            spread += if 3 * pair.apart.len() < 2 * POSES { step } else { -step };
            step /= 2.0;
        }
        assert!(pair.apart.len().abs_diff(2 * POSES / 3) < POSES / 30, "no spread suits {name}");
        pair
    }

    /// The second body, at the start of a case.
    pub fn placed(&self, Case { pose, .. }: &Case) -> Body<'_> {
        let place = Transform::from_quaternion(pose.rotation).translated(pose.origin);
        Body::new(&self.shapes[1], place).expect("the pose is rigid")
    }
}

fn mesh(model: Model) -> (Shape, Model) {
    (Mesh::build(&model.vertices, &model.triangles).expect("the model is sound").into(), model)
}

fn ship((name, diagonal): (&str, f32)) -> (Shape, Model) {
    let asset = ships::load(name, diagonal);
    let pose = ships::posed(&asset);
    let flat = ships::flattened(&pose, &ships::pieces(&asset, &pose, false));
    (pose.into(), flat)
}

/// Any rotation, with the second centre no farther than `spread` from the first along each axis.
fn scattered([first, second]: [Vec3; 2], spread: f32) -> Vec<Case> {
    let mut rng = Rng::new(1);
    let case = |_| {
        let (turn, [from, to]) =
            (rotation(&mut rng), [(); 2].map(|()| Vec3::from(rng.point(spread))));
        let origin = (first + from - turn * second).to_array();
        Case { pose: Pose { origin, rotation: turn.to_array() }, motion: (to - from).to_array() }
    };
    (0..POSES).map(case).collect()
}
