//! A picture of what each pixel's ray costs, with a legend.

use super::pixels::each_pixel;
use super::shade::lerp;
use super::text;
use crate::picture::{Picture, Pixel};

/// From cheap to costly, in sRGB. Each is lighter than the last, so the order shows in grey too.
const RAMP: [[f64; 3]; 6] = [
    [6.0, 6.0, 22.0],
    [54.0, 28.0, 118.0],
    [146.0, 42.0, 124.0],
    [222.0, 82.0, 68.0],
    [250.0, 164.0, 36.0],
    [252.0, 248.0, 190.0],
];

/// Paints the `cost` at the middle of each pixel, from (0, 0) at the top left to (1, 1).
pub fn heat(picture: &mut Picture, cost: &(dyn Fn(f64, f64) -> u64 + Sync)) {
    // Until the scale is known, each pixel's three bytes hold its cost.
    let [width, height] = [picture.width, picture.height].map(f64::from);
    each_pixel(picture, &|x, y| {
        let cost = cost((x + 0.5) / width, (y + 0.5) / height).min((1 << 24) - 1);
        let [low, middle, high, ..] = cost.to_le_bytes();
        [low, middle, high]
    });
    let cost = |[low, middle, high]: Pixel| u32::from_le_bytes([low, middle, high, 0]) as usize;
    let mut histogram = Vec::<usize>::new();
    for &pixel in &picture.pixels {
        histogram.resize(histogram.len().max(cost(pixel) + 1), 0);
        histogram[cost(pixel)] += 1;
    }
    // The costliest thousandth would stretch the scale until the rest looked alike.
    let mut above = 0;
    let top = histogram.iter().rposition(|count| {
        above += count;
        above > picture.pixels.len() / 1000
    });
    let top = top.unwrap_or(0).max(1).next_multiple_of(4);
    let colors: Vec<Pixel> = (0..=top).map(|cost| color(cost as f64 / top as f64)).collect();
    picture.pixels.iter_mut().for_each(|pixel| *pixel = colors[cost(*pixel).min(top)]);
    legend(picture, top as u64);
}

fn color(share: f64) -> Pixel {
    let place = share.min(1.0) * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    let color = lerp(RAMP[below].into(), RAMP[below + 1].into(), place - below as f64);
    color.to_array().map(|channel| channel.round() as u8)
}

/// Draws the ramp from 0 to `top` in the bottom left corner.
fn legend(picture: &mut Picture, top: u64) {
    const TITLE: &str = "nodes + primitives tested per ray";
    const INK: Pixel = [235; 3];
    let dot = (picture.width.min(picture.height) / 256).max(1);
    let length = text::width(TITLE) * dot;
    let (left, y) = (3 * dot, picture.height.saturating_sub(24 * dot));
    picture.fill([0, y], [length + 6 * dot, 24 * dot], [0; 3]);
    text::write(picture, [left, y + 2 * dot], dot, TITLE, INK);
    for x in 0..length {
        let color = color(f64::from(x) / f64::from(length - 1));
        picture.fill([left + x, y + 9 * dot], [1, 5 * dot], color);
    }
    for quarter in 0..=4 {
        let label =
            format!("{}{}", top / 4 * u64::from(quarter), if quarter == 4 { "+" } else { "" });
        let width = text::width(&label) * dot;
        let tick = (length - dot) * quarter / 4;
        picture.fill([left + tick, y + 14 * dot], [dot; 2], INK);
        let x = tick.saturating_sub(width / 2).min(length.saturating_sub(width));
        text::write(picture, [left + x, y + 17 * dot], dot, &label, INK);
    }
}
