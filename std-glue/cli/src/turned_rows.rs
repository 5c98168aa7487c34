//! Tables whose rows may end with a rotation, in the columns `qx,qy,qz,qw`.

use std::path::Path;

use crate::error::{Error, Result};
use crate::open_table;
use crate::table::{Column, Precision};

/// No cell reads as this in single precision.
const ABSENT: f64 = f64::MAX;
const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

const ROTATION: [Column; 4] = [
    Column::optional(&["qx", "quaternion_x", "quat_x"], ABSENT),
    Column::optional(&["qy", "quaternion_y", "quat_y"], ABSENT),
    Column::optional(&["qz", "quaternion_z", "quat_z"], ABSENT),
    Column::optional(&["qw", "quaternion_w", "quat_w"], ABSENT),
];

pub struct TurnedRows<const N: usize> {
    rows: Vec<[f32; N]>,
    /// One for each row, or none if the table has no such columns.
    rotations: Vec<[f32; 4]>,
}

impl<const N: usize> TurnedRows<N> {
    /// Reads `columns`, and after them those of a rotation if what the rows place `turns`.
    pub fn read(file: &Path, columns: &[Column; N], turns: bool) -> Result<Self> {
        if !turns {
            return Ok(Self { rows: open_table::single(file, columns)?, rotations: Vec::new() });
        }
        let columns = [&columns[..], &ROTATION].concat();
        let (mut rows, mut rotations, mut first_error) = (Vec::new(), Vec::new(), None);
        let read = open_table::read(file, &columns, Precision::Single, &mut |line, row| {
            rows.push(std::array::from_fn(|column| row[column] as f32));
            match rotation(std::array::from_fn(|column| row[N + column]), &columns) {
                Ok(rotation) => rotations.push(rotation),
                Err(cause) => _ = first_error.get_or_insert((line, cause)),
            }
        });
        match first_error {
            Some((line, cause)) => Err(Error::at_line(open_table::name(file), line, cause)),
            None => read.map(|()| Self { rows, rotations }),
        }
    }

    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// A row, and its rotation.
    pub fn get(&self, index: usize) -> ([f32; N], [f32; 4]) {
        (self.rows[index], self.rotations.get(index).copied().unwrap_or(UNTURNED))
    }
}

fn rotation(cells: [f64; 4], columns: &[Column]) -> std::result::Result<[f32; 4], String> {
    let rotation = cells.map(|cell| cell as f32);
    match cells.iter().position(|&cell| cell == ABSENT) {
        Some(_) if cells == [ABSENT; 4] => Ok(UNTURNED),
        Some(missing) => Err(format!(
            "{} is missing; give all of qx,qy,qz,qw or none. Without a header the columns are {}",
            ROTATION[missing].name(),
            Vec::from_iter(columns.iter().map(Column::name)).join(",")
        )),
        None if rotation == [0.0; 4] => {
            Err("qx,qy,qz,qw are all 0, which is no rotation; 0,0,0,1 turns nothing".into())
        }
        None => Ok(rotation),
    }
}
