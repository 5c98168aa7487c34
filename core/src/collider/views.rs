//! Which view each structure is queried through.

use super::query::Query;
use super::verbs::Collider;
use crate::memory::Line;
use crate::mesh::{Layout, MeshRef, StoredMesh};
use crate::search::{Hit, MaybeCounters, View};
use crate::solid::{SetRef, StoredSet};
use crate::voxel::{GridRef, Storage, StoredGrid};

/// Makes a [`Target`](crate::search::Target) a collider that is its own view.
macro_rules! own_view {
    (<$($parameter:ident: $bound:ident),*> $type:ty) => {
        own_view!(<$($parameter: $bound),*> $type, Self, |view| view);
    };
    (<$($parameter:ident: $bound:ident),*> $type:ty, $target:ty, |$view:ident| $to_target:expr) => {
        impl<'v, $($parameter: $bound),*> $crate::search::Resolve for $type {
            type Target = $target;
            type Tally = ();

            #[cfg_attr(optimized, inline(always))]
            fn target(&self) -> &$target {
                let $view = self;
                $to_target
            }

            #[inline]
            fn counters_of(_: &Self) {}
        }

        impl<'v, $($parameter: $bound),*> Collider for $type {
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

own_view!(<L: Layout> MeshRef<'v, L>, L::Target<'v>, |mesh| L::target(mesh));
own_view!(<> SetRef<'v>);
own_view!(<> GridRef<'v>);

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
