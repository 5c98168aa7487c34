//! The proof that a backend can run here, and the one branch that enters it.

use crate::Kind;
use core::{fmt, str::FromStr};

/// Defines `Kind`, with a variant for each backend in this build, from slowest to fastest. A CPU
/// that can run one of them can run all that come before it.
macro_rules! backends {
    (only $module:ident::$backend:ident) => {
        $crate::isa::backends!(Kind::$backend => $module::$backend);
    };
    ($best:expr => $($module:ident::$backend:ident),+) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
        enum Kind {
            $($backend),+
        }

        impl Kind {
            const ALL: &[Kind] = &[$(Kind::$backend),+];

            #[inline]
            fn best() -> Kind {
                $best
            }

            fn name(self) -> &'static str {
                match self {
                    $(Kind::$backend => $module::NAME),+
                }
            }

            /// # Safety
            /// `self` is no later than `Kind::best()`.
            #[cfg_attr(optimized, inline(always))]
            unsafe fn run<J: Job>(self, job: J) -> J::Output {
                match self {
                    // SAFETY: the caller vouches that the CPU supports this backend.
                    $(Kind::$backend => unsafe { $module::$backend::new() }.call(job)),+
                }
            }
        }
    };
}
pub(crate) use backends;

const NAMES: [&str; 5] = ["scalar", "sse4.1", "avx2", "neon", "simd128"];

/// An instruction set that this CPU is known to support.
///
/// Every one gives the same bits, so choosing is a matter of speed alone. Queries use
/// [`Isa::detect`] unless told otherwise. To force one, parse its name: `scalar`, `sse4.1`, `avx2`,
/// `neon` or `simd128`.
///
/// Without the `std` feature, a build whose target features guarantee SSE4.1, AVX2 or NEON holds
/// that backend alone and detects nothing. WebAssembly cannot detect: it has `simd128` beside `scalar`
/// if it is built with `-C target-feature=+simd128`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Isa(Kind);

impl Isa {
    /// The fastest that this CPU supports. The CPU is asked only once.
    #[inline]
    pub fn detect() -> Isa {
        Isa(Kind::best())
    }

    /// All that this build holds and this CPU supports, slowest first.
    pub fn available() -> impl Iterator<Item = Isa> + Clone {
        Kind::ALL.iter().filter(|&&kind| kind <= Kind::best()).map(|&kind| Isa(kind))
    }

    /// The name that parses back to this value.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn run<J: crate::Job>(self, job: J) -> J::Output {
        // SAFETY: both ways to make an `Isa` give a kind no later than the best.
        unsafe { self.0.run(job) }
    }
}

impl FromStr for Isa {
    type Err = IsaError;

    fn from_str(text: &str) -> Result<Isa, IsaError> {
        let name = NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(text));
        let name = name.ok_or(IsaError::Unknown)?;
        Isa::available().find(|isa| isa.name() == name).ok_or(IsaError::Unsupported { name })
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Isa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why an instruction set cannot be forced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IsaError {
    /// No backend has that name.
    Unknown,
    /// The CPU lacks it, or the build left it out.
    #[non_exhaustive]
    Unsupported {
        /// The backend that was asked for.
        name: &'static str,
    },
}

impl fmt::Display for IsaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            IsaError::Unknown => f.write_str("unknown instruction set")?,
            IsaError::Unsupported { name } => write!(f, "this CPU or build does not have {name}")?,
        }
        f.write_str("; choose from:")?;
        Isa::available().try_for_each(|isa| write!(f, " {isa}"))
    }
}

impl core::error::Error for IsaError {}
