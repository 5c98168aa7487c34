//! A mesh that owns its memory.

pub use hitscan_core::mesh::*;

use crate::memory::zeroed_lines;
use hitscan_core::{Collider, Line};

/// A triangle mesh with its tree, on the heap. Query it through [`Collider`].
///
/// ```
/// use hitscan::{Collider, Mesh, Ray};
///
/// let vertices = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
/// let mesh = Mesh::build(&vertices, &[[0u32, 1, 2]])?;
/// assert!(mesh.blocks(Ray::between([1.0, 1.0, 5.0], [1.0, 1.0, -5.0])));
/// # Ok::<(), hitscan::mesh::BuildError>(())
/// ```
#[derive(Clone)]
pub struct Mesh<L = Fast> {
    tree: StoredMesh<Box<[Line]>, L>,
    attributes: OwnedAttributes,
    /// Empty unless they have been listed.
    open_edges: Box<[Line]>,
}

#[derive(Clone, Default)]
struct OwnedAttributes {
    masks: Box<[u32]>,
    materials: Box<[u32]>,
    polygons: Box<[u32]>,
    uvs: Box<[[[f32; 2]; 3]]>,
}

impl OwnedAttributes {
    #[inline]
    fn view(&self) -> Attributes<'_> {
        Attributes::new()
            .with_masks(&self.masks)
            .with_materials(&self.materials)
            .with_polygons(&self.polygons)
            .with_uvs(&self.uvs)
    }
}

impl Mesh {
    /// From vertices, and three `u16` or `u32` indices for each triangle.
    ///
    /// # Errors
    /// If a triangle has a bad index or a corner that is not finite and in range.
    pub fn build<V: Copy + Into<[f32; 3]> + Sync, I: Index>(
        vertices: &[V],
        triangles: &[[I; 3]],
    ) -> Result<Mesh, BuildError> {
        Mesh::from_source(&Indexed::new(vertices, triangles))
    }

    /// From triangles that each have their own corners.
    ///
    /// # Errors
    /// If a triangle has a corner that is not finite and in range.
    pub fn from_soup<V: Copy + Into<[f32; 3]> + Sync>(
        triangles: &[[V; 3]],
    ) -> Result<Mesh, BuildError> {
        Mesh::from_source(&Soup::new(triangles))
    }

    /// From triangles in any form, such as [`Strided`].
    ///
    /// # Errors
    /// If a triangle has a bad index or a corner that is not finite and in range.
    pub fn from_source(source: &impl TriangleSource) -> Result<Mesh, BuildError> {
        Mesh::build_with(Builder::new(), source)
    }
}

impl<L: Layout> Mesh<L> {
    /// With a chosen builder and layout.
    ///
    /// # Errors
    /// If a triangle has a bad index or a corner that is not finite and in range.
    pub fn build_with(
        builder: Builder<L>,
        source: &impl TriangleSource,
    ) -> Result<Self, BuildError> {
        Self::build_in(builder, source, zeroed_lines)
    }

    /// [`Mesh::build_with`] on the current rayon pool. The mesh has the same bytes for any number of
    /// threads.
    ///
    /// # Errors
    /// If a triangle has a bad index or a corner that is not finite and in range.
    #[cfg(feature = "rayon")]
    pub fn par_build_with(
        builder: Builder<L>,
        source: &impl TriangleSource,
    ) -> Result<Self, BuildError> {
        if source.triangle_count() < crate::parallel::MIN_TRIANGLES {
            return Self::build_with(builder, source);
        }
        // From inside the pool, the steps of a build need not each wake it.
        let builder = builder.workers(&crate::Threads);
        rayon::scope(|_| Self::build_in(builder, source, crate::memory::par_zeroed_lines))
    }

    fn build_in(
        builder: Builder<L>,
        source: &impl TriangleSource,
        allocate: fn(usize) -> Box<[Line]>,
    ) -> Result<Self, BuildError> {
        // With too many triangles, the builder must be left to say so.
        let triangles = Some(source.triangle_count()).filter(|&count| count <= MAX_TRIANGLES);
        let mut scratch = allocate(builder.scratch_for(triangles.unwrap_or(0)));
        let plan = builder.plan(source, &mut scratch)?;
        let tree = plan.write(allocate(plan.lines()))?;
        let mut mesh = Mesh::of(tree);
        if !builder.is_morton() {
            mesh.list_open_edges_in(builder, &mut scratch);
        }
        Ok(mesh)
    }

    fn of(tree: StoredMesh<Box<[Line]>, L>) -> Self {
        Mesh { tree, attributes: OwnedAttributes::default(), open_edges: Box::default() }
    }

    /// Lists the open edges, so that a winding number or an inside test costs a ray and those edges
    /// rather than every triangle. Results are the same. Only a mesh that has been refitted or built in
    /// [Morton](Builder::morton) order lacks the list, or one with more than an open edge for every two
    /// triangles or so.
    pub fn list_open_edges(&mut self) {
        // Only a closed mesh can be listed in no room at all.
        if self.view().list_open_edges(&mut []).is_none() {
            self.list_open_edges_in(Builder::default(), &mut zeroed_lines(self.open_edge_room()));
        }
    }

    /// Enough lines to list about one open edge for every two triangles.
    fn open_edge_room(&self) -> usize {
        self.triangle_count() * 3 / 4
    }

    fn list_open_edges_in(&mut self, builder: Builder<L>, scratch: &mut [Line]) {
        let room = scratch.len().min(self.open_edge_room());
        let lines = builder.list_open_edges(&self.view(), &mut scratch[..room]);
        self.open_edges = scratch[..lines.unwrap_or(0)].into();
    }

    /// The same triangles and attributes from another builder, as for another layout.
    ///
    /// # Errors
    /// Only if the mesh came from a forged file, and lacks one of the triangles that it counts.
    pub fn rebuilt<M: Layout>(&self, builder: Builder<M>) -> Result<Mesh<M>, BuildError> {
        let mut soup = vec![[[f32::NAN; 3]; 3]; self.triangle_count()];
        self.view().triangles().for_each(|each| soup[each.primitive as usize] = each.corners);
        let mesh = Mesh::build_with(builder, &Soup::new(&soup))?;
        Ok(Mesh { attributes: self.attributes.clone(), ..mesh })
    }

    /// Moves the triangles to where `source` now has them, and keeps the tree and the attributes.
    /// See [`StoredMesh::refit`]. It drops the [list of open edges](Self::list_open_edges).
    ///
    /// # Errors
    /// As for [`StoredMesh::refit`]. The mesh is then unchanged.
    pub fn refit(&mut self, source: &impl TriangleSource) -> Result<(), BuildError> {
        self.open_edges = Box::default();
        self.tree.refit(source)
    }

    /// Takes a copy of these masks, materials, source polygons and UVs, in place of any that it has.
    ///
    /// # Errors
    /// If one that is given does not have a value for each triangle. The mesh is then unchanged.
    pub fn set_attributes(&mut self, attributes: Attributes<'_>) -> Result<(), BuildError> {
        self.tree.view().with_attributes(attributes)?;
        self.attributes = OwnedAttributes {
            masks: attributes.masks().into(),
            materials: attributes.materials().into(),
            polygons: attributes.polygons().into(),
            uvs: attributes.uvs().into(),
        };
        Ok(())
    }

    /// How many triangles there are.
    pub fn triangle_count(&self) -> usize {
        self.view().triangle_count()
    }

    /// The bytes that the tree, the triangles and their attributes take.
    pub fn size_in_bytes(&self) -> usize {
        self.view().size_in_bytes()
    }
}

impl<L: Layout> From<MeshRef<'_, L>> for Mesh<L> {
    /// Copies the tree, the triangles and their attributes.
    fn from(view: MeshRef<'_, L>) -> Self {
        let tree = StoredMesh::copy_of(view, zeroed_lines);
        let mut mesh = Mesh::of(tree.expect("it has the lines it asked for"));
        mesh.list_open_edges();
        mesh.set_attributes(view.attributes()).expect("a view's attributes fit its triangles");
        mesh
    }
}

impl<L: Layout> Collider for Mesh<L> {
    type View<'a> = MeshRef<'a, L>;

    #[inline]
    fn view(&self) -> MeshRef<'_, L> {
        let view = self.tree.view().with_checked_attributes(self.attributes.view());
        view.with_listed_open_edges(&self.open_edges)
    }
}

impl<L: Layout> std::fmt::Debug for Mesh<L> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Mesh").field(&self.view()).finish()
    }
}
