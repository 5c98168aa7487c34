//! The text of a table or a TOML file.

use std::borrow::Cow;

/// The text, with every line break as `\n`. `None` if the bytes are binary data.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let mut text = hitscan::load::encoding::decode(bytes);
    // DOS ended a file with Ctrl-Z.
    if text.ends_with('\x1a') {
        text = text.trim_end_matches('\x1a').to_owned().into();
    }
    // Some Windows programs double the CR, and joined files have a byte order mark at each joint.
    for (from, to) in [("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", "")] {
        if text.contains(from) {
            text = text.replace(from, to).into();
        }
    }
    (!text.contains('\0')).then_some(text)
}
