//! The verbs that every collider answers to, and what carries them to the geometry.
//!
//! A verb on [`Collider`] picks a `Sink` for the answer it wants and runs a `Search`, which each kind
//! of view implements. The search offers the sink every hit within its limit, in any order, so the
//! answer never depends on the shape of a tree.

mod collider;
mod counters;
mod hit;
mod inside;
mod options;
mod proximity;
mod rays;
mod search;
mod sink;
mod sweep;
mod written;

pub use collider::{BatchError, Collider};
pub use counters::Counters;
pub(crate) use counters::Tally;
pub use hit::{Feature, Hit};
pub use options::Query;
pub use proximity::Region;
pub(crate) use proximity::{Batch, sense_batch_on};
pub(crate) use rays::{cast_batch_on, cast_on};
pub use search::View;
pub(crate) use search::{Options, Predicate, Resolve, Search};
pub use sink::Flow;
pub(crate) use sink::{DONE, Sink};
pub use sweep::{Sweep, Swept};
pub use written::Written;
