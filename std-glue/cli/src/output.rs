//! Standard output and standard error. Nothing here panics on a closed pipe, as `println!` would.

use std::fmt::{self, Display, LowerExp};
use std::io::{self, BufWriter, StdoutLock, Write};

use crate::error::{Error, Result};

pub type Stdout = BufWriter<StdoutLock<'static>>;

/// Lends `write` the buffered standard output, and flushes it.
pub fn print(write: impl FnOnce(&mut Stdout) -> io::Result<()>) -> Result {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).map_err(|error| match Error::from(error) {
        Error::Failed(cause) => Error::new(format_args!("standard output: {cause}")),
        Error::ClosedPipe => Error::ClosedPipe,
    })
}

/// Writes a line to standard error.
pub fn note(line: impl Display) {
    // With standard error gone, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// Reports a flaw in the input that does not stop the command.
pub fn warn(warning: impl Display) {
    note(format_args!("hitscan: {warning}"));
}

/// Whether a character can drive a terminal, break a line or reorder the text around it.
pub fn is_control(c: char) -> bool {
    let is_bidirectional = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || is_bidirectional || matches!(c, '\u{2028}' | '\u{2029}')
}

/// The text with each control character as an escape, such as `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_control(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// Prints a float with the fewest digits that read back to the same bits, and with an exponent
/// in place of a long run of zeros.
#[derive(Clone, Copy)]
pub struct Float<T>(pub T);

impl<T: Copy + Display + LowerExp + Into<f64>> Display for Float<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = self.0.into().abs();
        if size == 0.0 || (1e-4..1e9).contains(&size) {
            write!(f, "{}", self.0)
        } else {
            write!(f, "{:e}", self.0)
        }
    }
}

/// Prints a point as three columns: `x,y,z`.
#[derive(Clone, Copy)]
pub struct Point(pub [f32; 3]);

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x, y, z] = self.0.map(Float);
        write!(f, "{x},{y},{z}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_read_back_to_the_same_bits() {
        for value in (0..0x7f80_0000).step_by(104_729).map(f32::from_bits) {
            let text = Float(-value).to_string();
            assert_eq!(text.parse::<f32>().unwrap().to_bits(), (-value).to_bits());
            assert!(text.len() <= 16, "{text}");
        }
        assert_eq!(Point([5.0, 0.1, 1e-30]).to_string(), "5,0.1,1e-30");
    }
}
