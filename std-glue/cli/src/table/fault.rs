//! Why a table was refused.

/// What is wrong, and on which line.
#[derive(Debug)]
pub struct Fault {
    pub line: usize,
    pub cause: String,
}

/// A cell or a line as a message shows it.
pub fn quote(text: &str) -> String {
    let shown: String = text.chars().take(40).collect();
    format!("\"{}{}\"", shown.escape_debug(), if shown.len() < text.len() { "…" } else { "" })
}
