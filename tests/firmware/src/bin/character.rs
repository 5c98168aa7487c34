//! A capsule that walks over a height field in flash, with each move measured.

#![no_std]
#![no_main]

use core::hint::black_box;
use firmware::{fail, measure};
use hitscan_core::height::{Grid, StoredHeightField};
use hitscan_core::slide::{Character, Walk};
use hitscan_core::{Collider, Line};
use semihosting::process::exit;

const SIDE: usize = 33;
const GRID: Grid = Grid::new(SIDE, SIDE).with_height_scale(0.02);

/// Bumps of up to 0.3, on a slope that rises 0.1 in each cell along x.
static SAMPLES: [u16; SIDE * SIDE] = {
    let (mut samples, mut at) = ([0; SIDE * SIDE], 0);
    while at < SIDE * SIDE {
        samples[at] =
            (5 * (at % SIDE)) as u16 + ((at as u32).wrapping_mul(0x9E37_79B1) >> 28) as u16;
        at += 1;
    }
    samples
};

#[cortex_m_rt::entry]
fn main() -> ! {
    let pyramid = [Line::ZERO; GRID.storage_for::<u16>()];
    let field = StoredHeightField::new(black_box(GRID), black_box(&SAMPLES[..]), pyramid);
    let Ok(field) = field else { fail("the field was refused") };
    let (mut position, motion) = ([2.0, 1.5, 2.0], black_box([0.2, -0.1, 0.1]));
    for _ in 0..100 {
        measure("move", 65536, &mut || {
            // Made where it is used, so that the compiler knows it is no box.
            let walk = Walk::new([0.0, 1.0, 0.0]).step_height(0.3).snap_distance(0.3);
            let walker =
                Character::capsule(black_box([0.0, 0.5, 0.0]), black_box(0.4)).walking(walk);
            let moved = field.move_and_slide(&walker, position, motion, &mut []);
            let Ok(moved) = black_box(moved) else { fail("the move was refused") };
            position = moved.position;
        });
    }
    let [x, y, _] = position;
    if x > 15.0 && (0.8..1.4).contains(&(y - 0.1 * x)) {
        exit(0)
    } else {
        fail("it left the slope")
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    fail("panicked")
}
