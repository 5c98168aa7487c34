//! One triangle against eight, in lanes: lower bounds that spare the exact tests.
//!
//! Any direction gives a true bound, so rounding in the choice of one does no harm.

use hitscan_kernels::{Backend, Block, Entered, Lanes, Mask, Real, Vec3};

/// Up to eight triangles, or one box, along three axes that both frames share.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spans {
    /// By axis: the centres and the half widths, signed as the box test takes them.
    pub(super) extents: [[[f32; 8]; 2]; 3],
    /// By axis and corner.
    pub(super) corners: [[[f32; 8]; 3]; 3],
    /// How far each coordinate may be off.
    pub(super) slack: f32,
}

type Corners<L> = [Vec3<L>; 3];

#[cfg_attr(optimized, inline(always))]
pub(super) fn loose_dot<L: Lanes>(a: Vec3<L>, b: Vec3<L>) -> L {
    a.x.loose_mul_add(b.x, a.y.loose_mul_add(b.y, a.z * b.z))
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn corners<B: Backend>(backend: B, block: &Block, first: usize) -> Corners<B::Lanes> {
    [
        block.corner(backend, 0, first),
        block.corner(backend, 1, first),
        block.corner(backend, 2, first),
    ]
}

/// Takes out of `near` the second's triangles whose squared distance from the one in `lane` of the first's
/// is certainly beyond `limit`. Unless that is zero, the axes must be at right angles.
#[cfg_attr(optimized, inline(always))]
pub(super) fn narrow<B: Backend>(
    backend: B,
    [ones, others]: &[Spans; 2],
    lane: usize,
    limit: f32,
    near: &mut Entered<8>,
) {
    let ([x, y, z], [u, v, w], lane) = (&ones.corners, &others.corners, lane % Block::LANES);
    let (slack, most) = (backend.splat(ones.slack + others.slack), backend.splat(limit));
    macro_rules! three {
        (|$i:ident| $corner:expr) => {
            [
                {
                    let $i = 0;
                    $corner
                },
                {
                    let $i = 1;
                    $corner
                },
                {
                    let $i = 2;
                    $corner
                },
            ]
        };
    }
    let a = three!(|i| Vec3::new(x[i][lane], y[i][lane], z[i][lane]).broadcast(slack));
    let own = three!(|i| a[(i + 1) % 3] - a[i]);
    let (width, mut next) = (B::Lanes::WIDTH, 0);
    while next < Block::LANES {
        let (first, lanes) = (next, ((1 << width) - 1) << next);
        next += width;
        if near.slots & lanes == 0 {
            continue;
        }
        let b = three!(|i| Vec3::new(
            backend.load(&u[i], first),
            backend.load(&v[i], first),
            backend.load(&w[i], first)
        ));
        let other = three!(|i| b[(i + 1) % 3] - b[i]);
        let mut least = backend.load(&near.distances, first);
        if limit > 0.0 {
            // Between small triangles, the line of their centres is nearly the best axis.
            least = squared_gap(&a, &b, (b[0] + b[1] + b[2]) - (a[0] + a[1] + a[2]), slack)
                .larger(least);
        }
        least = squared_gap(&a, &b, own[0].cross(own[1]), slack).larger(least);
        least = squared_gap(&a, &b, other[0].cross(other[1]), slack).larger(least);
        if least.less_equal(most).bits() << first & near.slots != 0 {
            if limit > 0.0 {
                least = squared_gap(&a, &b, between_edges([&a, &own], [&b, &other]), slack)
                    .larger(least);
            } else {
                for edge in &own {
                    for across in &other {
                        least = squared_gap(&a, &b, edge.cross(*across), slack).larger(least);
                    }
                }
            }
        }
        near.slots &= least.less_equal(most).bits() << first | !lanes;
        least.store(&mut near.distances, first);
    }
}

/// Along an axis of any length. One that is zero or not finite shows no gap.
#[cfg_attr(optimized, inline(always))]
fn squared_gap<L: Lanes>(a: &Corners<L>, b: &Corners<L>, axis: Vec3<L>, slack: L) -> L {
    let sum = axis.x.abs() + axis.y.abs() + axis.z.abs() + slack.constant(f32::MIN_POSITIVE);
    let axis = axis * (slack.constant(1.0) / sum);
    let ((low, high), (bottom, top)) = (heights(a, axis), heights(b, axis));
    let gap = ((low - top).larger(bottom - high) - slack).larger(slack.constant(0.0));
    gap * gap / loose_dot(axis, axis).larger(slack.constant(0.25))
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn heights<L: Lanes>([a, b, c]: &Corners<L>, axis: Vec3<L>) -> (L, L) {
    let (a, b, c) = (loose_dot(axis, *a), loose_dot(axis, *b), loose_dot(axis, *c));
    (a.smaller(b).smaller(c), a.larger(b).larger(c))
}

/// About the shortest step between the edges of two triangles, each given as corners and edges.
#[cfg_attr(optimized, inline(always))]
fn between_edges<L: Lanes>([a, own]: [&Corners<L>; 2], [b, other]: [&Corners<L>; 2]) -> Vec3<L> {
    let (zero, one) = (a[0].x.constant(0.0), a[0].x.constant(1.0));
    let (mut best, mut least) = (Vec3::splat(zero), zero.constant(f32::INFINITY));
    for i in 0..3 {
        let (u, uu) = (own[i], loose_dot(own[i], own[i]));
        let per_u = one / uu;
        for j in 0..3 {
            let (v, offset) = (other[j], b[j] - a[i]);
            let (uv, vv) = (loose_dot(u, v), loose_dot(v, v));
            let (along_u, along_v) = (loose_dot(offset, u), loose_dot(offset, v));
            let on_u =
                ((along_u * vv - along_v * uv) / (uu * vv - uv * uv)).larger(zero).smaller(one);
            let on_v = ((on_u * uv - along_v) / vv).larger(zero).smaller(one);
            let on_u = (on_v.loose_mul_add(uv, along_u) * per_u).larger(zero).smaller(one);
            let step = offset + v * on_v - u * on_u;
            let squared = loose_dot(step, step);
            best = Vec3::select(squared.less(least), step, best);
            least = squared.smaller(least);
        }
    }
    best
}
