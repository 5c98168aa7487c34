//! Typed views of glTF buffers. Nothing is copied, so that many primitives can share one accessor.

use std::cell::OnceCell;

use super::buffers::{Buffers, once, slice};
use super::draco::DracoMeshes;
use super::json::Json;
use crate::load::error::LoadError;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(json: &Json) -> Result<Self, LoadError> {
        Ok(match json.needed_whole("componentType")? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(json.fault(format_args!("{other} is not a `componentType`"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The integer that stands for 1 when normalised.
    fn one(self) -> Option<f64> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 => Some(u32::MAX.into()),
            Self::F32 => None,
        }
    }

    /// The value at the start of `bytes`.
    #[inline]
    fn read(self, bytes: &[u8]) -> f64 {
        let two = || [bytes[0], bytes[1]];
        let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes(two()).into(),
            Self::U16 => u16::from_le_bytes(two()).into(),
            Self::U32 => u32::from_le_bytes(four()).into(),
            Self::F32 => f32::from_le_bytes(four()).into(),
        }
    }
}

/// Evenly spaced elements, all of which lie within `bytes`.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Elements<'a> {
    fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..]
    }
}

/// Elements of `N` numbers each.
pub(super) struct Accessor<'a, const N: usize> {
    pub json: Json<'a>,
    pub count: usize,
    component: Component,
    /// What normalised integers are divided by.
    divisor: Option<f64>,
    /// Whether the file declares integers, whatever they have been decoded to.
    pub is_quantised: bool,
    /// All zeros if missing.
    dense: Option<Elements<'a>>,
    /// The elements that are replaced, in rising order, and their values.
    sparse: Option<(&'a [u32], Elements<'a>)>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    /// Elements that lie end to end in `bytes`.
    pub fn packed(json: Json<'a>, component: Component, bytes: &'a [u8]) -> Self {
        let stride = N * component.size();
        let (count, dense) = (bytes.len() / stride, Some(Elements { bytes, stride }));
        Self { json, count, component, divisor: None, is_quantised: false, dense, sparse: None }
    }

    /// This accessor with its values, not yet normalised, taken from decoded floats.
    pub fn with_floats(self, bytes: &'a [u8]) -> Self {
        let Self { json, divisor, is_quantised, .. } = self;
        Self { divisor, is_quantised, ..Self::packed(json, Component::F32, bytes) }
    }

    pub fn get(&self, index: usize) -> Result<[f64; N], LoadError> {
        if index >= self.count {
            let count = self.count;
            return Err(self
                .json
                .fault(format_args!("element {index} is used, but it has {count}")));
        }
        let replaced = self.sparse.and_then(|(indices, values)| {
            indices.binary_search(&(index as u32)).ok().map(|at| values.get(at))
        });
        let Some(bytes) = replaced.or(self.dense.map(|dense| dense.get(index))) else {
            return Ok([0.0; N]);
        };
        Ok(std::array::from_fn(|lane| {
            let value = self.component.read(&bytes[lane * self.component.size()..]);
            self.divisor.map_or(value, |one| (value / one).max(-1.0))
        }))
    }

    pub fn is_stored(&self) -> bool {
        self.dense.is_some()
    }

    /// Fails unless the numbers can be indices.
    pub fn check_unsigned(&self) -> Result<(), LoadError> {
        match self.component {
            Component::U8 | Component::U16 | Component::U32 if self.divisor.is_none() => Ok(()),
            _ => Err(self.json.fault("indices must be unsigned integers")),
        }
    }
}

/// A document and the data that it has needed so far.
pub(super) struct Data<'a> {
    pub root: Json<'a>,
    pub buffers: Buffers<'a>,
    pub draco: DracoMeshes,
    sparse_indices: Vec<OnceCell<Vec<u32>>>,
}

impl<'a> Data<'a> {
    pub fn new(root: Json<'a>, buffers: Buffers<'a>) -> Result<Self, LoadError> {
        let draco = DracoMeshes::new(root.list("bufferViews")?.len());
        let sparse_indices = vec![OnceCell::new(); root.list("accessors")?.len()];
        Ok(Self { root, buffers, draco, sparse_indices })
    }

    /// The accessor that the field `key` of `from` names, if it has one.
    pub fn accessor<const N: usize>(
        &self,
        from: &Json<'a>,
        key: &str,
    ) -> Result<Option<Accessor<'_, N>>, LoadError> {
        let Some(json) = self.root.follow(from, key, "accessors")? else { return Ok(None) };
        let kind = match N {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        if json.text("type") != Some(kind) {
            return Err(json.fault(format_args!("its `type` must be {kind}, to serve as `{key}`")));
        }
        let (component, count) = (Component::of(&json)?, json.needed_whole("count")?);
        let size = N * component.size();
        let dense = self.elements(&json, count, size)?;
        let sparse = json.object("sparse")?.map(|sparse| self.sparse(&sparse, count, size));
        let divisor = component.one().filter(|_| json.flag("normalized"));
        let (sparse, is_quantised) = (sparse.transpose()?, component != Component::F32);
        Ok(Some(Accessor { json, count, component, divisor, is_quantised, dense, sparse }))
    }

    /// Fails if an accessor that stores nothing claims more elements than the files have bytes.
    /// Every other count is checked against a buffer.
    pub fn check_backed<const N: usize>(&self, accessor: &Accessor<N>) -> Result<(), LoadError> {
        if accessor.is_stored() || accessor.count as u64 <= self.buffers.bytes.get() {
            return Ok(());
        }
        let count = accessor.count;
        Err(accessor.json.fault(format_args!("it has {count} elements, but no `bufferView`")))
    }

    fn sparse(
        &self,
        sparse: &Json<'a>,
        limit: usize,
        size: usize,
    ) -> Result<(&[u32], Elements<'_>), LoadError> {
        let count = sparse.needed_whole("count")?;
        let stored = |key, size: Option<usize>| {
            let json = sparse.need(key, sparse.object(key)?)?;
            let size = size.map_or_else(|| Component::of(&json).map(Component::size), Ok)?;
            Ok::<_, LoadError>((json, json.need("bufferView", self.elements(&json, count, size)?)?))
        };
        let indices = once(&self.sparse_indices[sparse.index], || {
            let (json, elements) = stored("indices", None)?;
            let component = Component::of(&json)?;
            let indices =
                Vec::from_iter((0..count).map(|i| component.read(elements.get(i)) as u32));
            let is_within = indices.last().is_none_or(|&last| (last as usize) < limit);
            let is_sound = is_within && indices.is_sorted_by(|a, b| a < b);
            let unsound = || json.fault("its sparse indices must rise, and stay below its `count`");
            is_sound.then_some(indices).ok_or_else(unsound)
        })?;
        Ok((indices, stored("values", Some(size))?.1))
    }

    /// The `count` elements of `size` bytes in the buffer view of `from`, if it has one.
    fn elements(
        &self,
        from: &Json<'a>,
        count: usize,
        size: usize,
    ) -> Result<Option<Elements<'_>>, LoadError> {
        let Some(view) = self.root.follow(from, "bufferView", "bufferViews")? else {
            return Ok(None);
        };
        let bytes = self.buffers.view(&view)?;
        let stride = view.whole("byteStride")?.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(view.fault(format_args!("its stride is {stride}, for elements of {size}")));
        }
        let span = |last: usize| last.saturating_mul(stride).saturating_add(size);
        let bytes = slice(from, bytes, count.checked_sub(1).map_or(0, span), "buffer view")?;
        Ok(Some(Elements { bytes, stride }))
    }
}
