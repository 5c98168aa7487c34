//! The level: outlines in x and y, each drawn out along z.

type Triangle = [[f32; 3]; 3];

pub fn triangles() -> Vec<Triangle> {
    let block = |[left, right]: [f32; 2], [low, high]: [f32; 2], depth| {
        prism(&[[left, low], [right, low], [right, high], [left, high]], depth)
    };
    let mut level = [
        block([-9.0, 9.0], [-0.3, 0.0], [-6.0, 6.0]),
        block([-6.0, -2.5], [0.0, 1.2], [1.2, 1.6]),
        block([-2.5, 1.5], [0.0, 2.0], [-5.5, -2.5]),
        prism(&[[3.0, 0.0], [8.5, 0.0], [8.5, 2.0], [4.15, 2.0]], [-1.0, 2.5]),
        prism(&[[2.2, 0.0], [8.5, 0.0], [8.5, 2.0], [6.5, 2.0]], [3.5, 5.5]),
    ]
    .concat();
    for stair in 0..7 {
        let (left, height) = (-6.0 + 0.5 * stair as f32, 0.25 * (stair + 1) as f32);
        level.extend(block([left, left + 0.5], [0.0, height], [-5.5, -2.5]));
    }
    level
}

/// The `outline` is convex and runs anticlockwise.
fn prism(outline: &[[f32; 2]], [back, front]: [f32; 2]) -> Vec<Triangle> {
    let at = |corner: usize, z| {
        let [x, y] = outline[corner % outline.len()];
        [x, y, z]
    };
    let sides = (0..outline.len()).flat_map(|i| {
        [
            [at(i, back), at(i + 1, back), at(i + 1, front)],
            [at(i, back), at(i + 1, front), at(i, front)],
        ]
    });
    let ends = (2..outline.len()).flat_map(|i| {
        [
            [at(0, front), at(i - 1, front), at(i, front)],
            [at(0, back), at(i, back), at(i - 1, back)],
        ]
    });
    sides.chain(ends).collect()
}
