//! What a query is, what it keeps, and the boundary behind which each traversal is compiled once.
//!
//! A verb picks a `Collector` for the answer that it wants, and calls an `Entry` of a `Target`. That
//! offers the collector every hit within its limit, in any order, so the answer never depends on the
//! shape of a tree.

mod bounds;
mod buffers;
mod collector;
mod hit;
mod inside;
mod options;
mod pieces;
mod ray_triangle;
mod region;
mod selection;
mod shape;
mod sweep;
mod target;
mod time;
mod traversal;
mod view;
mod wide_mesh;
mod winding;

pub(crate) use bounds::{ColliderKind, InstanceBounds};
pub use buffers::Written;
pub(crate) use buffers::{Crossings, FirstHits};
pub use collector::Flow;
pub(crate) use collector::{Callback, Collector, DONE, Deepest, RayCollector};
pub use hit::Hit;
pub(crate) use inside::{Unculled, contains, signed_distance, winding_number};
pub(crate) use options::{Options, Predicate, SearchAt, Time};
pub(crate) use pieces::{
    AcceptedFlag, Contents, Piece, PieceOwner, PieceQuery, SingleSolid, Solids, Triangles,
    UNBOUNDED, drift, shows_pieces,
};
pub(crate) use ray_triangle::{HitGeometry, is_left, triangle_hit};
pub use region::{ConvexShape, Region};
pub(crate) use region::{OverlapEntry, near_points, near_sphere};
pub use selection::{Handle, Selection};
pub(crate) use selection::{ProxyKind, Scope};
pub(crate) use shape::cast::{CapsuleCast, ShapeCast, SphereCast};
pub(crate) use shape::convex_cast::ConvexCast;
pub(crate) use shape::convex_distance::ConvexDistance;
pub(crate) use shape::distance::{CapsuleDistance, SphereDistance};
pub(crate) use shape::overlap::BoxOverlap;
pub(crate) use shape::query::ShapeQuery;
pub(crate) use shape::travel::{Cast, SLIDING};
pub use sweep::{Sweep, Swept};
pub(crate) use target::{Batch, Entry, Target, cast_in_turn, for_each_query};
pub(crate) use time::{Chain, Course, JointVisitor, Movement, Moving, Redirection};
pub(crate) use traversal::{Traversal, ray_entries, run_general, run_plain};
pub use view::View;
pub(crate) use view::{MaybeCounters, Resolve, Search};
pub(crate) use wide_mesh::WideMesh;
pub(crate) use winding::{TURN, Winding, adds_no_winding};
