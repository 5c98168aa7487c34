//! The SIMD kernels of hitscan.

#![no_std]
