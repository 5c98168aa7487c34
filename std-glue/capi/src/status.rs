//! Status codes, the message of the last failure, and the guard that stops panics.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::{self, Display, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::float_mode::in_default_mode;

/// What a call came to. After any error, `hs_last_error` has the details. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum hs_status {
    /// It worked. A query that hits nothing has worked too.
    HS_OK = 0,
    /// A pointer that is needed is null.
    HS_ERROR_NULL = 1,
    /// An argument is misaligned, out of range or unknown to this version.
    HS_ERROR_ARGUMENT = 2,
    /// A triangle, volume, part or transform is unsound.
    HS_ERROR_GEOMETRY = 3,
    /// A buffer is too small.
    HS_ERROR_ROOM = 4,
    /// The collider is not of a kind that can do this.
    HS_ERROR_KIND = 5,
    /// The collider has changed since its last `hs_commit`.
    HS_ERROR_UNCOMMITTED = 6,
    /// There is no such instance, part or material, or no longer.
    HS_ERROR_NOT_FOUND = 7,
    /// A file cannot be read, or may not be.
    HS_ERROR_IO = 8,
    /// A file is damaged, or has nothing to collide with.
    HS_ERROR_DAMAGED = 9,
    /// A file has a format, version or feature that cannot be read.
    HS_ERROR_UNSUPPORTED = 10,
    /// A file exceeds a limit of the loader.
    HS_ERROR_LIMIT = 11,
    /// A bug in hitscan. Free whatever the call was changing.
    HS_ERROR_INTERNAL = 12,
}

/// A failure whose message has been stored.
pub(crate) struct Failure(hs_status);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Text that always ends in a zero. Its size is fixed, so that failing needs no heap.
struct Message {
    bytes: [u8; 1024],
    length: usize,
}

thread_local! {
    static MESSAGE: RefCell<Message> = const { RefCell::new(Message { bytes: [0; 1024], length: 0 }) };
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(self.bytes.len() - 1 - self.length);
        self.bytes[self.length..][..fits].copy_from_slice(&text.as_bytes()[..fits]);
        self.length += fits;
        self.bytes[self.length] = 0;
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl hs_status {
    /// Stores `cause` as this thread's message.
    #[cold]
    pub(crate) fn because(self, cause: impl Display) -> Failure {
        MESSAGE.with_borrow_mut(|message| {
            (message.length, message.bytes[0]) = (0, 0);
            // The start of a message that is too long is still worth having.
            let _ = write!(message, "{cause}");
        });
        Failure(self)
    }
}

/// Runs the body of a function in the default floating-point mode, and turns a panic into a status.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> hs_status {
    let outcome = in_default_mode(|| catch_unwind(AssertUnwindSafe(body)));
    let outcome = outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(hs_status::HS_ERROR_INTERNAL.because(format_args!("a bug in hitscan: {text}")))
    });
    outcome.map_or_else(|Failure(status)| status, |()| hs_status::HS_OK)
}

/// One line of UTF-8 on the last error of this thread, or "" if it has had none. It lasts until the
/// thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn hs_last_error() -> *const c_char {
    MESSAGE.with_borrow(|message| message.bytes.as_ptr().cast())
}

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn hs_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
