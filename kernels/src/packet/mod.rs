//! Rays side by side, one to a lane, for those that stay close enough together to share a walk.

/// An array of `$body` for each axis. A closure would not be compiled for the backend.
macro_rules! each_axis {
    (|$axis:ident| $body:expr) => {
        [
            {
                let $axis = 0;
                $body
            },
            {
                let $axis = 1;
                $body
            },
            {
                let $axis = 2;
                $body
            },
        ]
    };
}

mod boxes;
mod rays;
mod triangles;

pub use boxes::{Frustum, PacketEntered, PacketSlabs};
pub use rays::{GROUP, Heading, PACKET_RAYS, PacketRays};
pub use triangles::{PacketHits, PacketShear};
