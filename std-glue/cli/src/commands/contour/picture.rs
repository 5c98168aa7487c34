//! A picture of a terrain in which each level has its own colour.

use std::collections::BTreeSet;

use hitscan::contour::{Piece, Terrain};
use hitscan::{Collider, Isa};
use hitscan_kernels::Vec3;

use crate::draw::{self, Camera, text};
use crate::picture::Picture;

/// From warm to cool as the cells grow, in linear RGB. Further levels go round again.
const COLORS: [[f64; 3]; 7] = [
    [0.95, 0.16, 0.12],
    [0.98, 0.48, 0.08],
    [0.92, 0.85, 0.16],
    [0.28, 0.74, 0.22],
    [0.14, 0.62, 0.80],
    [0.30, 0.32, 0.88],
    [0.70, 0.34, 0.82],
];

fn color(level: u32) -> Vec3<f64> {
    COLORS[level as usize % COLORS.len()].into()
}

/// Seams are lighter than the chunks that they join.
pub fn by_level(terrain: &Terrain, isa: Isa, picture: &mut Picture) {
    let (world, aspect) = (terrain.query().isa(isa), picture.aspect());
    let (direction, up) = (Vec3::new(-0.35, -0.85, -0.8), Vec3::new(0.0, 1.0, 0.0));
    let camera = Camera::framing(world.bounds(), direction, up, aspect);
    let level = |piece: Piece| terrain.grid().level(piece.chunk());
    draw::paint(picture, &|x, y| {
        let hit = world.cast_ray(camera.ray(x, y));
        let Some((hit, piece)) = hit.and_then(|hit| Some((hit, terrain.piece(&hit)?))) else {
            return draw::background(y);
        };
        let lighter = if piece.is_seam() { 0.4 } else { 0.0 };
        let color = draw::lerp(color(level(piece)), Vec3::splat(1.0), lighter);
        color * draw::shade(&world, &camera, &hit)
    });
    legend(picture, terrain.meshes().map(|(piece, _)| level(piece)).collect());
}

/// Draws a numbered swatch for each level in the bottom left corner.
fn legend(picture: &mut Picture, levels: BTreeSet<u32>) {
    const TITLE: &str = "level";
    let dot = (picture.width.min(picture.height) / 192).max(1);
    let (start, top) = ((text::width(TITLE) + 6) * dot, picture.height.saturating_sub(9 * dot));
    picture.fill([0, top], [start, 9 * dot], [0; 3]);
    text::write(picture, [3 * dot, top + 2 * dot], dot, TITLE, [235; 3]);
    for (place, level) in (0..).zip(levels) {
        let (left, label) = (start + 11 * dot * place, level.to_string());
        picture.fill([left, top], [11 * dot, 9 * dot], draw::pixel(color(level)));
        let inset = (11 - text::width(&label)) / 2 * dot;
        text::write(picture, [left + inset, top + 2 * dot], dot, &label, [0; 3]);
    }
}
