//! Meshes welded by the bits of their positions, and what must hold of them.

use hitscan::contour::OwnedPieceMesh;
use hitscan_tests::wide;
use std::collections::{HashMap, HashSet};

pub struct Welded {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Welded {
    /// Panics if a piece has an unused vertex or two in one place, or if pieces disagree about the
    /// normal or material of a vertex that they share.
    pub fn of<'a>(pieces: impl IntoIterator<Item = &'a OwnedPieceMesh>) -> Self {
        let mut known = HashMap::new();
        let mut welded = Self { positions: Vec::new(), triangles: Vec::new() };
        for (number, piece) in pieces.into_iter().enumerate() {
            let weld = |vertex: &hitscan::contour::Vertex| {
                let (index, first, last_piece) =
                    known.entry(vertex.position.map(f32::to_bits)).or_insert_with(|| {
                        welded.positions.push(vertex.position);
                        (welded.positions.len() as u32 - 1, *vertex, usize::MAX)
                    });
                assert_eq!(first, vertex, "pieces disagree");
                assert_ne!(std::mem::replace(last_piece, number), number, "{vertex:?} is doubled");
                *index
            };
            let indices: Vec<u32> = piece.vertices.iter().map(weld).collect();
            let mut used = vec![false; indices.len()];
            piece.triangles.as_flattened().iter().for_each(|&corner| used[corner as usize] = true);
            assert!(!used.contains(&false), "a vertex is unused");
            welded.triangles.extend(piece.triangles.iter().map(|t| t.map(|i| indices[i as usize])));
        }
        welded
    }

    /// Every directed edge, sorted, with the third corner of its triangle.
    fn half_edges(&self) -> Vec<[u32; 3]> {
        let turns = |&[a, b, c]: &[u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
        let mut edges: Vec<_> = self.triangles.iter().flat_map(turns).collect();
        edges.sort_unstable();
        edges
    }

    /// Every edge is used equally often in both directions, and no face is there twice.
    #[track_caller]
    pub fn assert_closed(&self) {
        let forward: Vec<_> = self.half_edges().iter().map(|&[a, b, _]| (a, b)).collect();
        let mut backward: Vec<_> = forward.iter().map(|&(a, b)| (b, a)).collect();
        backward.sort_unstable();
        if let Some((one, other)) = forward.iter().zip(&backward).find(|(one, other)| one != other)
        {
            panic!("an edge is open at {:?}", self.positions[one.min(other).0 as usize]);
        }
        let mut faces = self.triangles.clone();
        faces.iter_mut().for_each(|face| face.sort_unstable());
        faces.sort_unstable();
        assert!(faces.iter().all(|[a, b, c]| a != b && b != c), "a face repeats a vertex");
        assert!(faces.windows(2).all(|pair| pair[0] != pair[1]), "a face is doubled");
    }

    /// Closed, with two faces on each edge and one fan round each vertex.
    #[track_caller]
    pub fn assert_manifold(&self) {
        self.assert_closed();
        for spokes in self.half_edges().chunk_by(|one, other| one[0] == other[0]) {
            let at = self.positions[spokes[0][0] as usize];
            assert!(
                spokes.windows(2).all(|s| s[0][1] != s[1][1]),
                "four faces on an edge at {at:?}"
            );
            let after = |from: &u32| spokes.iter().find(|s| s[1] == *from).map(|s| s[2]);
            let fan = std::iter::successors(Some(spokes[0][2]), after);
            let length = 1 + fan.take_while(|&to| to != spokes[0][1]).count();
            assert_eq!(length, spokes.len(), "more than one fan at {at:?}");
        }
    }

    /// V − E + F, which is 2 for each sphere-like shell.
    pub fn euler(&self) -> i64 {
        let edges: HashSet<_> =
            self.half_edges().iter().map(|e| (e[0].min(e[1]), e[0].max(e[1]))).collect();
        self.positions.len() as i64 - edges.len() as i64 + self.triangles.len() as i64
    }

    /// The volume enclosed, which is positive if the faces look outward.
    pub fn volume(&self) -> f64 {
        self.corners().map(|[a, b, c]| wide(a).dot(wide(b).cross(wide(c))) / 6.0).sum()
    }

    pub fn area(&self) -> f64 {
        let area = |[a, b, c]: [_; 3]| (wide(b) - wide(a)).cross(wide(c) - wide(a)).length() / 2.0;
        self.corners().map(area).sum()
    }

    pub fn corners(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|i| self.positions[i as usize]))
    }

    /// The triangles by position, each from its least corner, in an order that ignores the pieces.
    pub fn canonical(&self) -> Vec<[[u32; 3]; 3]> {
        let bits = self.corners().map(|corners| corners.map(|corner| corner.map(f32::to_bits)));
        let mut faces: Vec<_> =
            bits.map(|[a, b, c]| [a, b, c].min([b, c, a]).min([c, a, b])).collect();
        faces.sort_unstable();
        faces
    }
}
