//! libigl's fast winding numbers, on one thread and at its default accuracy.
//!
//! conda-forge has libigl compiled, as a Python module with no headers, so it runs in a child process.
//! Each call does all of its points in C++, but builds libigl's tree first. The time of the queries is
//! therefore the difference between two calls.

use crate::models::Model;
use std::env;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

/// A process that holds one mesh and some points.
pub struct Libigl(Child);

impl Libigl {
    /// Starts the Python that `run` fetches.
    pub fn new(model: &Model, points: &[[f32; 3]]) -> Libigl {
        let python = env::home_dir().unwrap_or_default().join(".cache/hitscan/igl/bin/python");
        let child = Command::new(python)
            .args(["-c", include_str!("libigl.py")])
            .envs([("IGL_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut libigl = Libigl(child.expect("`run winding` fetches libigl"));
        let bits = |rows: &[[f32; 3]]| Vec::from_iter(rows.iter().map(|row| row.map(f32::to_bits)));
        for rows in [&bits(&model.vertices), &model.triangles, &bits(points)] {
            libigl.send(&[rows.len() as u32]);
            libigl.send(rows.as_flattened());
        }
        libigl
    }

    fn send(&mut self, words: &[u32]) {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        self.0.stdin.as_mut().expect("it is piped").write_all(&bytes).expect("libigl is running");
    }

    /// Builds the tree, and gives the numbers at the first `count` points, which is at least one.
    pub fn winding_numbers(&mut self, count: usize) -> Vec<f32> {
        self.send(&[count as u32]);
        let (pipe, mut bytes) = (self.0.stdout.as_mut(), vec![[0; 4]; count]);
        pipe.expect("it is piped").read_exact(bytes.as_flattened_mut()).expect("libigl answers");
        bytes.into_iter().map(f32::from_ne_bytes).collect()
    }
}

impl Drop for Libigl {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.0.wait();
    }
}
