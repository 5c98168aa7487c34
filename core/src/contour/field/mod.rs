//! Signed distance fields: the trait, the stock shapes, and ways to combine them.

mod batch;
mod interval;
mod noise;
mod operation;
mod sdf;
mod shapes;

pub use batch::{BATCH, Points, Row, Surface};
pub(super) use batch::{each_lane, lanes_where, ones};
pub use interval::Interval;
pub use noise::Noise;
pub(super) use operation::Operation;
pub use sdf::{Combined, Displaced, Field, WithMaterial};
pub use shapes::FromFn;
