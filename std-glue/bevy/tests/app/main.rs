//! The plugin in a real `App`, with no window and no renderer.

mod characters;
mod colliders;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod meshes;
#[cfg(feature = "picking")]
mod picking;
mod playground;
mod queries;
mod sensors;
