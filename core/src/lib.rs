//! Collision queries without std or a heap.

#![no_std]
#![deny(unsafe_code)]

#[allow(dead_code, unused_imports)]
mod morton;

pub use morton::Axis;
