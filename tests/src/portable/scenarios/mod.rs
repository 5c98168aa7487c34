//! Generated work whose results must have the same bits on every CPU, backend and layout.
//!
//! Other tests show that results are right. These digests show that they have not moved: one changes
//! only along with a change that is meant to alter results.

mod baked;
mod bodies;
mod broad;
mod characters;
pub mod compact;
mod contour;
mod convex;
mod height;
mod hull;
mod living;
pub mod mesh;
mod scene;
mod solid;
mod sweeps;
mod voxel;
mod winding;

use super::Digest;
use hitscan_core::{Isa, Line};

/// How many lines of memory each scenario is given.
pub const MEMORY: usize = 16 * 1024;

/// One piece of work.
#[derive(Clone, Copy, Debug)]
pub struct Scenario {
    /// What it covers.
    pub name: &'static str,
    /// Does the work on a backend, in memory that may hold anything.
    pub run: fn(Isa, &mut [Line]) -> Digest,
    /// What it must give.
    pub digest: u64,
}

/// Every scenario.
pub const ALL: &[Scenario] = &[
    Scenario { name: "rays", run: mesh::rays, digest: mesh::RAYS },
    Scenario { name: "compact rays", run: mesh::compact_rays, digest: mesh::RAYS },
    Scenario { name: "compact in flash", run: compact::rays, digest: mesh::RAYS },
    Scenario { name: "compact casts", run: compact::casts, digest: compact::CASTS },
    Scenario { name: "compact model", run: compact::model, digest: 0x3d75_dfb5_df14_213a },
    Scenario { name: "convex", run: convex::fast, digest: convex::QUERIES },
    Scenario { name: "compact convex", run: convex::compact, digest: convex::QUERIES },
    Scenario { name: "solids", run: solid::set, digest: 0xce9d_a02d_fee9_1f6a },
    Scenario { name: "hulls", run: hull::built, digest: 0x99e4_29da_1b60_ca5b },
    Scenario { name: "bodies", run: bodies::two_grounds, digest: 0x3a12_c8df_2d15_d9e9 },
    Scenario { name: "broad phase", run: broad::contacts, digest: 0xed16_7c8c_4d7d_9172 },
    Scenario { name: "characters", run: characters::crowd, digest: 0x0f86_a46a_c8f7_2f65 },
    Scenario { name: "voxels", run: voxel::grid, digest: 0xf5d8_cf32_81f4_3265 },
    Scenario { name: "height fields", run: height::fields, digest: 0x0371_70ec_7cdf_f413 },
    Scenario { name: "contour", run: contour::planet, digest: 0x72db_1fd0_82f6_a7d6 },
    Scenario { name: "baked", run: baked::run, digest: 0x48d6_39d7_8e5f_f89b },
    Scenario { name: "sweeps", run: sweeps::sweeps, digest: 0xd113_d4e4_13d3_9988 },
    Scenario { name: "winding", run: winding::numbers, digest: 0x4bbc_bba3_81bc_6297 },
    Scenario { name: "living scene", run: living::steps, digest: 0xe9e3_dda7_5d11_1a52 },
    Scenario { name: "scene", run: scene::moving, digest: 0xa76e_e84f_f380_4045 },
];
