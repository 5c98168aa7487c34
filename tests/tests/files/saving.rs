//! Text files as people save them load as the clean file does.

use hitscan::load::Format;
use hitscan_tests::files::samples;

use crate::asset;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn encodings_line_endings_and_spacing_change_nothing() {
    let all = [Format::Obj, Format::Stl, Format::Ply, Format::Gltf].map(samples).concat();
    let texts =
        all.iter().filter(|file| !file.contains(&0)).map(|file| str::from_utf8(file).unwrap());
    assert_eq!(texts.clone().count(), 6);
    for text in texts {
        // A name with a space in it would change with the spacing.
        let text = text.replace("a b", "ab");
        let marked = format!("\u{feff}{text}");
        let forms: [(&str, Vec<u8>); 14] = [
            ("BOM", marked.clone().into()),
            ("UTF-16LE", utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes)),
            ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
            ("UTF-16LE without BOM", utf16(&text, u16::to_le_bytes)),
            ("UTF-16BE without BOM", utf16(&text, u16::to_be_bytes)),
            ("UTF-32", marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("CR", text.replace('\n', "\r").into()),
            ("CRCRLF", text.replace('\n', "\r\r\n").into()),
            ("tabs", text.replace(' ', "\t").into()),
            ("indented", text.replace('\n', " \t\n  ").into()),
            ("blank lines", format!("\n\n{text}\n\n").into()),
            ("no final newline", text.trim_end().into()),
            ("end-of-file mark", format!("{text}\x1a").into()),
        ];
        let clean = asset(&text);
        for (name, file) in forms {
            assert_eq!(hitscan::load::parse(&file).as_ref(), Ok(&clean), "{name}: {text}");
        }
    }
}
