//! Height maps: their flags, and what the commands ask of a field.

use std::path::Path;

use hitscan::load::{Format, Loader};
use hitscan::scene::AnyRef;
use hitscan::{Collider, HeightFieldRef, Shape};
use hitscan_kernels::Vec3;

use crate::output;
use crate::report::{Report, Value};

#[derive(Clone, clap::Args)]
pub struct HeightFlags {
    /// The distance between a height map's samples [default: 1]
    #[arg(long, value_name = "S", value_parser = size, allow_negative_numbers = true)]
    cell_size: Option<f32>,

    /// The height of one unit of a height map's samples [default: 1]
    #[arg(long, value_name = "H", value_parser = size, allow_negative_numbers = true)]
    height_scale: Option<f32>,

    /// The samples in each row of a .r16 height map [default: it is square]
    #[arg(long, value_name = "N")]
    columns: Option<usize>,
}

fn size(text: &str) -> Result<f32, &'static str> {
    let size =
        text.trim().parse().ok().filter(|size| (f32::MIN_POSITIVE..=f32::MAX).contains(size));
    size.ok_or("expected a finite number above zero, as in 0.25")
}

impl HeightFlags {
    pub fn applied_to<'a>(&self, loader: Loader<'a>) -> Loader<'a> {
        let loader = self.cell_size.into_iter().fold(loader, Loader::cell_size);
        let loader = self.height_scale.into_iter().fold(loader, Loader::height_scale);
        self.columns.into_iter().fold(loader, Loader::columns)
    }

    pub fn warn_if_unused(&self, path: &Path, format: Option<Format>) {
        let is_map = matches!(format, Some(Format::Png | Format::R16));
        if self.cell_size.or(self.height_scale).is_some() && !is_map {
            let cause = "--cell-size and --height-scale apply only to a PNG or .r16 height map";
            output::warn(format_args!("{}: {cause}", path.display()));
        }
    }
}

/// The field, if the shape is one.
pub fn view(shape: &Shape) -> Option<HeightFieldRef<'_>> {
    if let AnyRef::Heights(field) = shape.view() { Some(field) } else { None }
}

/// The corners of a field's triangles, each as often as it is used.
pub fn corners(shape: &Shape) -> Vec<[f32; 3]> {
    view(shape)
        .iter()
        .flat_map(HeightFieldRef::triangles)
        .flat_map(|triangle| triangle.corners)
        .collect()
}

/// What `info` says of a field.
pub fn report(field: HeightFieldRef) -> Report {
    let (mut report, mut triangles, mut area) = (Report::default(), 0_usize, 0.0);
    for triangle in field.triangles() {
        let [a, b, c] = triangle.corners.map(|corner| Vec3::from(corner).widen());
        (triangles, area) = (triangles + 1, area + 0.5 * (b - a).cross(c - a).length());
    }
    report.add("triangles", triangles);
    report.add("columns", field.grid().columns());
    report.add("rows", field.grid().rows());
    report.add("bounds", field.bounds());
    report.add("area", area);
    report.add("closed", false);
    report.add("volume", Value::Null);
    report.add("parts", 1);
    report.add("bytes", field.size_in_bytes());
    report
}
