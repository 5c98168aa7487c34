//! Lettering for legends: capitals and digits, three dots wide and five high.

use crate::picture::{Picture, Pixel};

/// One octal digit a row of dots, from the top.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
const LETTERS: [u16; 26] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
    0o55655, 0o44447, 0o57755, 0o75555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222,
    0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
];

/// The width of `text` in dots.
pub fn width(text: &str) -> u32 {
    (4 * text.len() as u32).saturating_sub(1)
}

/// Writes `text` with its top left at `[x, y]`, in dots of `size` pixels a side.
pub fn write(picture: &mut Picture, [x, y]: [u32; 2], size: u32, text: &str, color: Pixel) {
    for (place, letter) in (0..).zip(text.bytes()) {
        let glyph = match letter.to_ascii_uppercase() {
            digit @ b'0'..=b'9' => DIGITS[usize::from(digit - b'0')],
            letter @ b'A'..=b'Z' => LETTERS[usize::from(letter - b'A')],
            b'+' => 0o02720,
            _ => 0,
        };
        for dot in (0..15).filter(|dot| glyph >> (14 - dot) & 1 == 1) {
            let corner = [x + (4 * place + dot % 3) * size, y + dot / 3 * size];
            picture.fill(corner, [size; 2], color);
        }
    }
}
