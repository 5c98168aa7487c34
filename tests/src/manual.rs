//! The pages of the manual, so that their code samples are compiled and run as tests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    bodies: "docs/bodies.md",
    broad_phase: "docs/broad-phase.md",
    queries: "docs/queries.md",
    baked_format: "docs/baked-format.md",
    compact: "docs/compact.md",
    embedding: "docs/embedding.md",
    loading: "docs/loading.md",
    characters: "docs/characters.md",
    sweeps: "docs/sweeps.md",
    inside: "docs/inside.md",
    hulls: "docs/hulls.md",
    manifolds: "docs/manifolds.md",
    solids: "docs/solids.md",
    performance: "docs/performance.md",
    terrain: "docs/terrain.md",
    height_fields: "docs/height-fields.md",
    voxels: "docs/voxels.md",
    scenes: "docs/scenes.md",
    motion: "docs/motion.md",
}
