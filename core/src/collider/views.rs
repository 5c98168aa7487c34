//! Which view each structure is queried through.

use super::query::Query;
use super::verbs::Collider;
use crate::height::{HeightFieldRef, Sample, StoredHeightField};
use crate::memory::Line;
use crate::mesh::{Layout, MeshRef, StoredMesh};
use crate::search::{Hit, MaybeCounters, Resolve, View};
use crate::solid::{Primitive, SetRef, StoredSet};
use crate::voxel::{GridRef, Storage, StoredGrid};
use core::ops::Deref;

/// Makes a [`Target`](crate::search::Target) a collider that is its own view.
macro_rules! own_view {
    ($type:ty $(, $parameter:ident)*) => {
        impl<$($parameter: Collider),*> $crate::search::Resolve for $type {
            type Target = Self;
            type Tally = ();

            #[cfg_attr(optimized, inline(always))]
            fn target(&self) -> &Self {
                self
            }

            #[inline]
            fn counters_of(_: &Self) {}
        }

        impl<$($parameter: Collider),*> Collider for $type {
            type View<'a>
                = Self
            where
                Self: 'a;

            #[inline]
            fn view(&self) -> Self {
                *self
            }
        }
    };
}
pub(crate) use own_view;

own_view!(SetRef<'_>);
own_view!(Primitive<'_>);
own_view!(GridRef<'_>);
own_view!(HeightFieldRef<'_>);

impl<'a, L: Layout> Resolve for MeshRef<'a, L> {
    type Target = L::Target<'a>;
    type Tally = ();

    #[cfg_attr(optimized, inline(always))]
    fn target(&self) -> &Self::Target {
        L::target(self)
    }

    fn counters_of(_: &Self) {}
}

impl<L: Layout> Collider for MeshRef<'_, L> {
    type View<'a>
        = Self
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> Self {
        *self
    }
}

impl<S: AsRef<[Line]>, L: Layout> Collider for StoredMesh<S, L> {
    type View<'a>
        = MeshRef<'a, L>
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> MeshRef<'_, L> {
        self.as_view()
    }
}

impl<S: AsRef<[Line]>> Collider for StoredSet<S> {
    type View<'a>
        = SetRef<'a>
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> SetRef<'_> {
        self.as_view()
    }
}

impl<S: Storage> Collider for StoredGrid<S> {
    type View<'a>
        = GridRef<'a>
    where
        S: 'a;

    #[inline]
    fn view(&self) -> GridRef<'_> {
        self.as_view()
    }
}

impl<T: Sample, H: Deref<Target = [T]>, S: AsRef<[Line]>, M: Deref<Target = [u8]>> Collider
    for StoredHeightField<H, S, M>
{
    type View<'a>
        = HeightFieldRef<'a>
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> HeightFieldRef<'_> {
        self.as_view()
    }
}

impl<V: View, P: Fn(&Hit) -> bool, C: MaybeCounters> Collider for Query<V, P, C> {
    type View<'a>
        = &'a Self
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> &Self {
        self
    }
}

macro_rules! through_pointer {
    ($($pointer:ty),+) => {$(
        impl<C: Collider + ?Sized> Collider for $pointer {
            type View<'a>
                = C::View<'a>
            where
                Self: 'a;

            #[inline]
            fn view(&self) -> C::View<'_> {
                C::view(self)
            }
        }
    )+};
}
through_pointer!(&C);
#[cfg(feature = "std")]
through_pointer!(std::boxed::Box<C>, std::rc::Rc<C>, std::sync::Arc<C>);
