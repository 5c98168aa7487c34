//! Dual contouring: fields, chunks, octrees, seams, edits and the terrain.

mod abutting;
mod chunks;
mod edits;
mod fields;
mod morton;
mod octrees;
mod seams;
mod support;
mod terrain;
mod topology;
