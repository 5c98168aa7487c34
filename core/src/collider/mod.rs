//! The query methods. They are generic, and so compiled in the caller's crate, but each only chooses a
//! collector and calls code that is compiled here.

mod cast;
mod query;
mod verbs;
mod views;
mod voxelize;

pub use cast::BatchError;
pub use query::Query;
pub use verbs::Collider;
pub(crate) use views::own_view;
