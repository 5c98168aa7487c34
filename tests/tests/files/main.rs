//! Model files: the loaders and the baked format.

mod expected;
