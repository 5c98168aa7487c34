//! Checked access to a glTF document. An error names the top-level object and the field.

use std::fmt::Display;

use serde_json::Value;

use crate::load::error::LoadError;

/// A JSON object within the entry `index` of the top-level array `array`.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    value: &'a Value,
    array: &'static str,
    pub index: usize,
}

impl<'a> Json<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, array: "", index: 0 }
    }

    pub fn fault(&self, cause: impl Display) -> LoadError {
        self.blame(LoadError::damaged(cause.to_string()))
    }

    /// Says that an error concerns this object.
    pub fn blame(&self, error: LoadError) -> LoadError {
        match self.array {
            "" => error,
            array => error.about(&format!("{array}[{}]", self.index)),
        }
    }

    fn field(&self, key: &str) -> Option<&'a Value> {
        self.value.get(key).filter(|value| !value.is_null())
    }

    /// A field converted by `read`, which returns `None` unless it is what is `expected`.
    fn typed<T>(
        &self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, LoadError> {
        let wrong = || self.fault(format_args!("`{key}` must be {expected}"));
        self.field(key).map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    /// Fails if the field `key` was not `found`.
    pub fn need<T>(&self, key: &str, found: Option<T>) -> Result<T, LoadError> {
        found.ok_or_else(|| self.fault(format_args!("`{key}` is missing")))
    }

    pub fn object(&self, key: &str) -> Result<Option<Self>, LoadError> {
        self.typed(key, "an object", |value| value.is_object().then_some(Self { value, ..*self }))
    }

    pub fn extension(&self, name: &str) -> Result<Option<Self>, LoadError> {
        self.object("extensions")?.map_or(Ok(None), |extensions| extensions.object(name))
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.field(key)?.as_str()
    }

    pub fn name(&self) -> &'a str {
        self.text("name").unwrap_or_default()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.field(key) == Some(&Value::Bool(true))
    }

    pub fn whole(&self, key: &str) -> Result<Option<usize>, LoadError> {
        self.typed(key, "a whole number", whole)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, LoadError> {
        self.typed(key, "a number", Value::as_f64)
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.value.as_object().into_iter().flatten().map(|(key, _)| key.as_str())
    }

    pub fn needed_whole(&self, key: &str) -> Result<usize, LoadError> {
        self.need(key, self.whole(key)?)
    }

    /// An array, which is empty if it is missing.
    pub fn list(&self, key: &str) -> Result<&'a [Value], LoadError> {
        Ok(self.typed(key, "an array", Value::as_array)?.map_or(&[], Vec::as_slice))
    }

    pub fn objects(&self, key: &str) -> Result<Vec<Self>, LoadError> {
        let object = |value: &'a Value| value.is_object().then_some(Self { value, ..*self });
        let objects = |value: &'a Value| value.as_array()?.iter().map(object).collect();
        Ok(self.typed(key, "an array of objects", objects)?.unwrap_or_default())
    }

    pub fn indices(&self, key: &str) -> Result<Vec<usize>, LoadError> {
        let indices = |value: &Value| value.as_array()?.iter().map(whole).collect();
        Ok(self.typed(key, "an array of indices", indices)?.unwrap_or_default())
    }

    pub fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>, LoadError> {
        self.typed(key, &format!("{N} numbers"), |value| {
            let values: &[Value; N] = value.as_array()?.as_slice().try_into().ok()?;
            let numbers = values.each_ref().map(Value::as_f64);
            numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
        })
    }

    /// The entry of one of this root's arrays, to which `from` refers.
    pub fn entry(&self, array: &'static str, index: usize, from: &Self) -> Result<Self, LoadError> {
        let entries = self.list(array)?;
        let count = entries.len();
        let missing =
            || from.fault(format_args!("it uses {array}[{index}], but there are {count}"));
        let entry = Self { value: entries.get(index).ok_or_else(missing)?, array, index };
        if entry.value.is_object() { Ok(entry) } else { Err(entry.fault("it must be an object")) }
    }

    /// The entry of one of this root's arrays that the field `key` of `from` names, if it has one.
    pub fn follow(
        &self,
        from: &Self,
        key: &str,
        array: &'static str,
    ) -> Result<Option<Self>, LoadError> {
        from.whole(key)?.map(|index| self.entry(array, index, from)).transpose()
    }
}

/// JSON does not tell 3 from 3.0, and nor do all exporters.
pub(super) fn whole(value: &Value) -> Option<usize> {
    let number = value.as_f64()?;
    (number >= 0.0 && number.fract() == 0.0 && number < usize::MAX as f64)
        .then_some(number as usize)
}
