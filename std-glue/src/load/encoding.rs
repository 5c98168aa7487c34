//! The one place where bytes become text, for model files and for the command's other inputs.
//!
//! A byte order mark decides, or else the zero bytes that UTF-16 gives a first ASCII character.
//! Other text is UTF-8 if it is valid as such, and otherwise in the legacy encoding that
//! `chardetng` finds likeliest. What is malformed even so becomes U+FFFD.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// How many bytes a legacy encoding is detected from.
const SAMPLE: usize = 1 << 16;

/// The text, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    utf32(bytes).map_or_else(|| detect(bytes).decode(bytes).0, Cow::Owned)
}

/// A name from a file that is not all text.
pub(super) fn decode_name(bytes: &[u8]) -> String {
    decode(bytes).into_owned()
}

/// Bytes in which ASCII stands for itself: UTF-16 and UTF-32 are decoded, and all else is left as
/// it is, since it may be binary data.
pub(super) fn ascii_compatible(bytes: &[u8]) -> Cow<'_, [u8]> {
    match declared(bytes).is_some_and(|encoding| encoding != UTF_8) || utf32(bytes).is_some() {
        true => Cow::Owned(decode(bytes).into_owned().into_bytes()),
        false => Cow::Borrowed(bytes),
    }
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..0x80, 0, _, 0, ..] => Some(UTF_16LE),
        [0, 1..0x80, 0, _, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
    }
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    declared(bytes).or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8)).unwrap_or_else(
        || {
            // The detector is slow, and learns nothing from lines of numbers.
            let lines = bytes.split_inclusive(|byte| b"\r\n".contains(byte));
            let sample = lines.filter(|line| !line.is_ascii()).flatten().copied().take(SAMPLE);
            let sample: Vec<u8> = sample.collect();
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&sample, sample.len() < SAMPLE);
            detector.guess(None, Utf8Detection::Deny)
        },
    )
}

/// `encoding_rs` has no UTF-32.
fn utf32(bytes: &[u8]) -> Option<String> {
    let (unit, units): (fn([u8; 4]) -> u32, _) = match bytes.as_chunks().0.split_first()? {
        ([0xff, 0xfe, 0, 0], units) => (u32::from_le_bytes, units),
        ([0, 0, 0xfe, 0xff], units) => (u32::from_be_bytes, units),
        _ => return None,
    };
    Some(units.iter().map(|&bytes| char::from_u32(unit(bytes)).unwrap_or('\u{fffd}')).collect())
}
