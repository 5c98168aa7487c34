//! The tests of the command that read the manual and the fixtures, and so are not in its package.

#[cfg(unix)]
mod examples;
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../command/folder.rs"]
mod folder;
mod solids;

use folder::Folder;
