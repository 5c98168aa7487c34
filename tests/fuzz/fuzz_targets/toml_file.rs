//! Any bytes give the command's TOML readers a set of solids, a scene or an error, and read in
//! sections as they do whole.

#![no_main]
#![allow(dead_code, reason = "the rest of the command is not here")]

#[path = "../../../std-glue/cli/src/error.rs"]
mod error;
#[path = "../../../std-glue/cli/src/toml_file/oracle.rs"]
mod oracle;
#[path = "../../../std-glue/cli/src/commands/contour/scene.rs"]
mod scene;
#[path = "../../../std-glue/cli/src/solids/file.rs"]
mod solids;
#[path = "../../../std-glue/cli/src/text.rs"]
mod text;
#[path = "../../../std-glue/cli/src/toml_file/mod.rs"]
mod toml_file;

use toml_file::entries::File;
use toml_file::sections;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = &text::decode(bytes) else { return };
    oracle::assert_sections_agree(text);
    let file = File { path: "fuzz.toml".as_ref(), text };
    let _ = solids::Level::parse(file).and_then(|level| level.build());
    let _ = scene::Scene::parse(file).and_then(scene::Scene::into_terrain);
});
