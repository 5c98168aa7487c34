//! The types that a TOML value can be read as.

use toml::de::DeValue;

/// What a value can be read as.
pub trait Value: Sized {
    const EXPECTED: &'static str;

    fn read(value: &DeValue) -> Option<Self>;
}

impl Value for f32 {
    const EXPECTED: &'static str = "a finite number";

    fn read(value: &DeValue) -> Option<Self> {
        let number = match value {
            DeValue::Integer(n) => i64::from_str_radix(n.as_str(), n.radix()).ok()? as f32,
            DeValue::Float(n) => n.as_str().parse().ok()?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }
}

/// A number above zero.
pub struct Positive(pub f32);

impl Value for Positive {
    const EXPECTED: &'static str = "a finite number above 0";

    fn read(value: &DeValue) -> Option<Self> {
        f32::read(value).filter(|&number| number > 0.0).map(Self)
    }
}

impl Value for u32 {
    const EXPECTED: &'static str = "a whole number from 0 to 4294967295";

    fn read(value: &DeValue) -> Option<Self> {
        match value {
            DeValue::Integer(n) => Self::from_str_radix(n.as_str(), n.radix()).ok(),
            DeValue::Float(n) => n
                .as_str()
                .parse()
                .ok()
                .filter(|&n: &f64| f64::from(n as u32) == n)
                .map(|n| n as u32),
            _ => None,
        }
    }
}

impl Value for [f32; 3] {
    const EXPECTED: &'static str = "three finite numbers, as in [1.5, 0, -2]";

    fn read(value: &DeValue) -> Option<Self> {
        let numbers = value.as_array()?.iter().map(|number| f32::read(number.get_ref()));
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

/// A vector that is not zero.
pub struct Direction(pub [f32; 3]);

impl Value for Direction {
    const EXPECTED: &'static str = "three finite numbers that are not all 0, as in [0, 1, 0]";

    fn read(value: &DeValue) -> Option<Self> {
        <[f32; 3]>::read(value).filter(|&vector| vector != [0.0; 3]).map(Self)
    }
}

/// A length along each axis.
pub struct Lengths(pub [f32; 3]);

impl Value for Lengths {
    const EXPECTED: &'static str = "three finite numbers above 0, as in [4, 1, 2.5]";

    fn read(value: &DeValue) -> Option<Self> {
        <[f32; 3]>::read(value).filter(|lengths| lengths.iter().all(|&x| x > 0.0)).map(Self)
    }
}

impl Value for String {
    const EXPECTED: &'static str = "a word in quotes";

    fn read(value: &DeValue) -> Option<Self> {
        value.as_str().map(Into::into)
    }
}
