//! Collision queries without std or a heap.

#![no_std]
#![deny(unsafe_code)]
