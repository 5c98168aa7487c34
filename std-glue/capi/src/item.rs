//! Any collider but a scene, as views of memory that it either keeps alive or has been lent.
//!
//! Built, loaded, baked and caller-placed geometry all become the same views, so each query is
//! compiled once for all of them. A view is typed `'static`, which is sound because it never outlives
//! the item that keeps its memory alive.

use std::any::Any;
use std::ffi::c_char;
use std::sync::Arc;

use hitscan::mesh::{Compact, Fast, Layout};
use hitscan::scene::{
    AnyRef, AsModel, Heap, ModelError, ModelRef, Part, PartSlot, PoseEdit, Selection, StoredPose,
};
use hitscan::solid::{Form, Labels};
use hitscan::{Collider, HullRef, MeshRef, OrientedHull};

pub(crate) type View<'a> = AnyRef<'a, MeshRef<'static>, MeshRef<'static, Compact>>;
pub(crate) type Pose<L> = StoredPose<Model<L>, Heap<PartSlot>>;

/// What holds the memory of some views, unless the caller does.
pub(crate) type Owner = Option<Arc<dyn Any + Send + Sync>>;

/// A structure on the heap that an item can keep alive.
pub(crate) trait Owned: Clone + Any + Send + Sync {
    fn geometry(&'static self) -> Geometry;
}

#[derive(Clone)]
pub(crate) struct Item {
    pub geometry: Geometry,
    pub part_names: Names,
    pub material_names: Names,
    /// Of a set of solids. Empty for any other kind, whose owner may be replaced.
    pub labels: Labels<'static>,
    /// Whether its parts have changed since its pose was committed.
    pub is_posing: bool,
    pub owner: Owner,
}

#[derive(Clone)]
pub(crate) enum Geometry {
    /// Anything without parts.
    Rigid(View<'static>),
    Pose(Box<Pose<Fast>>),
    CompactPose(Box<Pose<Compact>>),
}

/// Evaluates `$body` with `$pose` as the pose of either layout in `$geometry`, or else `$otherwise`.
macro_rules! with_pose {
    ($geometry:expr, |$pose:ident| $body:expr, $otherwise:expr) => {
        match $geometry {
            $crate::item::Geometry::Pose($pose) => $body,
            $crate::item::Geometry::CompactPose($pose) => $body,
            $crate::item::Geometry::Rigid(_) => $otherwise,
        }
    };
}
pub(crate) use with_pose;

impl Item {
    pub fn new(geometry: Geometry, owner: Owner) -> Self {
        let (part_names, material_names, labels) = Default::default();
        Self { geometry, part_names, material_names, labels, is_posing: false, owner }
    }

    /// An item that shares `owner`.
    pub fn sharing<T: Owned>(owner: Arc<T>) -> Self {
        // SAFETY: the item and its clones keep it alive, and change it only when one alone has it.
        Self::new(unsafe { &*Arc::as_ptr(&owner) }.geometry(), Some(owner))
    }

    /// Changes what it holds. That is first cloned if it is shared, or made by `copy` if it is not a `T`,
    /// as when it lies in a baked file.
    pub fn change<T: Owned, E>(
        &mut self,
        copy: impl FnOnce() -> Result<T, E>,
        change: impl FnOnce(&mut T) -> Result<(), E>,
    ) -> Result<(), E> {
        let owner = self.owner.take_if(|owner| owner.is::<T>());
        let mut owner = match owner.and_then(|owner| owner.downcast().ok()) {
            Some(owner) => owner,
            None => Arc::new(copy()?),
        };
        let outcome = change(Arc::make_mut(&mut owner));
        Self { geometry: self.geometry, owner: self.owner, .. } = Self::sharing(owner);
        outcome
    }

    /// Its hull, if it is one in its own frame.
    pub fn as_hull(&self) -> Option<HullRef<'static>> {
        let Geometry::Rigid(AnyRef::Primitive(primitive)) = &self.geometry else { return None };
        let Form::Hull(placed) = primitive.solid().form else { return None };
        let own = OrientedHull::new(placed.hull, [0.0; 3]);
        ((placed.origin, placed.axes) == (own.origin, own.axes)).then_some(own.hull)
    }

    #[inline]
    pub fn select<'a>(&'a self, selection: &'a Selection<'a>) -> View<'a> {
        match &self.geometry {
            Geometry::Rigid(view) => *view,
            Geometry::Pose(pose) => AnyRef::Pose(pose.select(selection)),
            Geometry::CompactPose(pose) => AnyRef::CompactPose(pose.select(selection)),
        }
    }

    /// The parts of a model, or the labelled nodes of a set of solids. No other kind has either.
    pub fn part_count(&self) -> Option<usize> {
        let is_set = matches!(self.geometry, Geometry::Rigid(AnyRef::Solids(_)));
        with_pose!(
            &self.geometry,
            |pose| Some(pose.model().as_model().parts().len()),
            is_set.then(|| self.labels.node_count())
        )
    }

    /// An edit of its parts, if it has any.
    pub fn edit(&mut self) -> Option<PoseEdit<'_>> {
        with_pose!(&mut self.geometry, |pose| Some(pose.edit()), None)
    }

    pub fn commit(&mut self) -> Result<(), ModelError> {
        self.is_posing = false;
        self.edit().map_or(Ok(()), PoseEdit::commit)
    }
}

impl Collider for Item {
    type View<'a> = View<'a>;

    #[inline]
    fn view(&self) -> View<'_> {
        self.select(const { &Selection::new() })
    }
}

/// A layout that an item can hold.
pub(crate) trait ItemLayout: Layout {
    fn storage_lines(triangles: usize) -> usize;
    fn from_mesh(mesh: MeshRef<'static, Self>) -> Geometry;
    fn from_pose(pose: Pose<Self>) -> Geometry;
    fn as_mesh(geometry: &Geometry) -> Option<MeshRef<'static, Self>>;
}

macro_rules! item_layout {
    ($layout:ty, $mesh:ident, $pose:ident) => {
        impl ItemLayout for $layout {
            fn storage_lines(triangles: usize) -> usize {
                Self::storage_for(triangles)
            }

            fn from_mesh(mesh: MeshRef<'static, Self>) -> Geometry {
                Geometry::Rigid(AnyRef::$mesh(mesh))
            }

            fn from_pose(pose: Pose<Self>) -> Geometry {
                Geometry::$pose(Box::new(pose))
            }

            fn as_mesh(geometry: &Geometry) -> Option<MeshRef<'static, Self>> {
                if let Geometry::Rigid(AnyRef::$mesh(mesh)) = geometry { Some(*mesh) } else { None }
            }
        }
    };
}
item_layout!(Fast, Mesh, Pose);
item_layout!(Compact, CompactMesh, CompactPose);

/// Parts over views of meshes. Clones share everything.
#[derive(Clone)]
pub(crate) struct Model<L: Layout> {
    parts: Arc<[Part]>,
    meshes: Arc<[MeshRef<'static, L>]>,
    invisible: Arc<[u32]>,
}

impl<L: ItemLayout> Model<L> {
    pub fn at_rest(
        parts: &[Part],
        meshes: &[MeshRef<'static, L>],
        invisible: &[u32],
    ) -> Result<Geometry, ModelError> {
        ModelRef::new(parts, meshes, invisible)?;
        let model =
            Self { parts: parts.into(), meshes: meshes.into(), invisible: invisible.into() };
        Pose::new(model).map(L::from_pose)
    }
}

impl<L: Layout> AsModel for Model<L> {
    type Mesh = MeshRef<'static, L>;

    #[inline]
    fn as_model(&self) -> ModelRef<'_, Self::Mesh> {
        ModelRef::checked_before(&self.parts, &self.meshes, &self.invisible)
    }
}

/// A list of names, each stored with a zero after it. An empty list takes no heap.
#[derive(Clone, Default)]
pub(crate) struct Names(Option<Arc<[String]>>);

impl Names {
    pub fn new(names: impl Iterator<Item = impl AsRef<str>>) -> Self {
        Self(Some(names.map(|name| format!("{}\0", name.as_ref())).collect()))
    }

    fn stored(&self) -> &[String] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.stored().iter().map(|name| &name[..name.len() - 1])
    }

    pub fn for_c(&self, index: u32) -> Option<*const c_char> {
        self.stored().get(index as usize).map(|name| name.as_ptr().cast())
    }
}
