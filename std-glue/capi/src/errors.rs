//! The status of each of the library's errors.

use hitscan::baked::BakedError;
use hitscan::contour::ContourError;
use hitscan::height::HeightError;
use hitscan::hull::HullError;
use hitscan::load::LoadErrorKind;
use hitscan::mesh::BuildError;
use hitscan::scene::{ModelError, SceneError, TransformError};
use hitscan::slide::{CrowdError, MoveError};
use hitscan::solid::{Flaw, OptimizeError, SolidError};
use hitscan::voxel::VoxelError;
use hitscan::{BatchError, broad, load};

use crate::status::Failure;
use crate::status::hs_status::*;

macro_rules! statuses {
    ($($type:ty: |$error:ident| $status:expr;)+) => {$(
        impl From<$type> for Failure {
            fn from($error: $type) -> Self {
                $status.because($error)
            }
        }
    )+};
}

statuses! {
    BatchError: |error| HS_ERROR_ROOM;
    MoveError: |error| HS_ERROR_ARGUMENT;
    TransformError: |error| HS_ERROR_GEOMETRY;
    Flaw: |error| HS_ERROR_GEOMETRY;
    SolidError: |error| HS_ERROR_GEOMETRY;
    OptimizeError: |error| HS_ERROR_GEOMETRY;
    CrowdError: |error| match error {
        CrowdError::BadHandle { .. } => HS_ERROR_NOT_FOUND,
        CrowdError::Unplaced { .. } => HS_ERROR_GEOMETRY,
        _ => HS_ERROR_ARGUMENT,
    };
    HullError: |error| match error {
        HullError::TooManyPoints { .. } | HullError::TooFewCorners { .. } => HS_ERROR_ARGUMENT,
        _ => HS_ERROR_GEOMETRY,
    };
    HeightError: |error| match error {
        HeightError::Height { .. } => HS_ERROR_GEOMETRY,
        _ => HS_ERROR_ARGUMENT,
    };
    VoxelError: |error| match error {
        VoxelError::Full { .. } => HS_ERROR_ROOM,
        VoxelError::BadSphere => HS_ERROR_GEOMETRY,
        _ => HS_ERROR_ARGUMENT,
    };
    ContourError: |error| match error {
        ContourError::Invalid { .. } => HS_ERROR_ARGUMENT,
        _ => HS_ERROR_GEOMETRY,
    };
    BuildError: |error| match error {
        BuildError::BadStride { .. } | BuildError::TriangleCount { .. } => HS_ERROR_ARGUMENT,
        _ => HS_ERROR_GEOMETRY,
    };
    ModelError: |error| match error {
        ModelError::NoSuchPart { .. } => HS_ERROR_NOT_FOUND,
        _ => HS_ERROR_GEOMETRY,
    };
    SceneError: |error| match error {
        SceneError::StaleHandle => HS_ERROR_NOT_FOUND,
        SceneError::Full { .. } => HS_ERROR_ROOM,
        _ => HS_ERROR_GEOMETRY,
    };
    broad::BroadError: |error| match error {
        broad::BroadError::BadVolume { .. } => HS_ERROR_GEOMETRY,
        _ => HS_ERROR_ARGUMENT,
    };
    load::LoadError: |error| match error.kind() {
        LoadErrorKind::Io(_) | LoadErrorKind::Forbidden => HS_ERROR_IO,
        LoadErrorKind::UnknownFormat | LoadErrorKind::Unsupported => HS_ERROR_UNSUPPORTED,
        LoadErrorKind::Limit => HS_ERROR_LIMIT,
        LoadErrorKind::OutOfRange => HS_ERROR_GEOMETRY,
        _ => HS_ERROR_DAMAGED,
    };
}

impl From<BakedError> for Failure {
    fn from(error: BakedError) -> Self {
        match error {
            BakedError::Misaligned { offset, .. } => HS_ERROR_ARGUMENT.because(format_args!(
                "baked bytes must be aligned to 64, but these are off by {offset}: map the file, \
                 use aligned_alloc, or let hs_load_bytes copy them"
            )),
            _ => load::LoadError::from(error).into(),
        }
    }
}
