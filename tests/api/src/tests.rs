//! Each case is a small crate before and after a change.

use crate::promise::Promise;
use crate::{listing, read_crate};
use std::collections::BTreeSet;
use std::process::Command;

fn promises(source: &str, recorded: &BTreeSet<Promise>) -> BTreeSet<Promise> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("c.rs"), source).unwrap();
    let status = Command::new("rustdoc")
        .args(["c.rs", "-o.", "--edition=2024", "--cap-lints=allow", "-Zunstable-options"])
        .args(["--output-format=json", "--document-private-items", "--document-hidden-items"])
        .env("RUSTC_BOOTSTRAP", "1")
        .current_dir(&folder)
        .status();
    assert!(status.unwrap().success(), "{source}");
    let crates = [read_crate(folder.path().join("c.json")).unwrap()];
    listing::promises(&crates, &crates, recorded)
}

/// The lines that a change breaks. `[[old => new]]` marks each part of `source` that changes.
fn broken(source: &str) -> Vec<String> {
    let side = |side: usize| -> String {
        let pieces = source.split("[[").flat_map(|piece| piece.split("]]")).enumerate();
        pieces
            .map(|(at, text)| if at % 2 == 0 { text } else { text.split("=>").nth(side).unwrap() })
            .collect()
    };
    let text = promises(&side(0), &BTreeSet::new());
    let before = text.iter().map(|promise| Promise::parse(&promise.to_string())).collect();
    let after = promises(&side(1), &before);
    before.iter().filter(|promise| !promise.is_kept_by(&after)).map(Promise::to_string).collect()
}

#[test]
fn each_kind_of_break_is_caught() {
    for (source, line) in [
        ("[[pub =>]] fn f() {}", "c::f fn()"),
        ("[[=> #[doc(hidden)] ]] pub fn f() {}", "c::f fn()"),
        ("pub fn f(_: [[u8 => u16]]) {}", "c::f fn(u8)"),
        ("pub [[const =>]] fn f() {}", "c::f is const"),
        ("pub [[=> unsafe]] fn f() {}", "c::f fn()"),
        ("pub fn f<T: Copy [[=> + Send]]>(_: T) {}", "c::f fn<A>(A) | A: Copy"),
        ("pub fn f<T: [[?Sized =>]]>(_: &T) {}", "c::f fn<A>(&A), A: ?Sized"),
        ("mod m { pub trait P {} } pub fn f<T: [[=> m::P]]>() {}", "c::f fn<A>()"),
        ("pub mod m { pub struct S; } [[pub use m::S; =>]]", "c::m::S = c::S"),
        ("mod m { [[pub =>]] struct S; pub struct R; } pub use m::*;", "c::S struct"),
        ("[[#[macro_export] =>]] macro_rules! m { () => {} }", "c::m macro"),
        ("pub type T = [[u8 => i8]];", "c::T type = u8"),
        ("pub struct S([[u8 => *const u8]]);", "c::S is Send"),
        ("pub struct S([[u8 => std::cell::Cell<u8>]]);", "c::S is RefUnwindSafe"),
        ("pub struct S<T>([[fn(T) => T]]);", "c::S on <A> is Sync"),
        ("[[#[derive(Clone)] =>]] pub struct S;", "c::S is Clone"),
        (
            "pub struct S; [[impl From<S> for u8 { fn from(_: S) -> u8 { 0 } } =>]]",
            "impl on u8 is From<c::S>",
        ),
        ("pub struct S; impl S { pub const N: [[u8 => i8]] = 0; }", "c::S::N const u8"),
        ("pub struct S; impl S { pub fn f([[self => _: Self]]) {} }", "c::S::f method fn(Self)"),
        ("pub struct S { pub a: u8, [[=> pub b: u8]] }", "c::S can be written as {} | a"),
        ("pub struct S { pub a: u8, [[=> b: u8]] }", "c::S can be written as {} | a"),
        ("[[=> #[non_exhaustive] ]] pub struct S;", "c::S can be written as a unit"),
        (
            "#[repr(C)] pub struct S { [[pub a: u8, pub b: u8 => pub b: u8, pub a: u8]] }",
            "c::S is laid out as (a, b)",
        ),
        ("pub enum E { A, [[=> B]] }", "c::E can be matched in full | A"),
        ("pub enum E { [[A, B => B, A]] }", "c::E::A casts to 0"),
        ("pub enum E { A { a: u8, [[=> b: u8]] } }", "c::E::A can be written as {} | a"),
        ("pub trait T { [[=> fn f();]] }", "c::T can be implemented"),
        ("pub trait T { fn f() [[{} => ;]] }", "c::T can be implemented"),
        ("pub trait T { [[=> const N: u8;]] }", "c::T can be implemented"),
        ("pub trait T { [[=> #[doc(hidden)] fn f();]] }", "c::T can be implemented"),
        ("pub trait T: [[=> Send]] {}", "c::T can be implemented"),
        ("mod m { pub trait P {} } pub trait T: [[=> m::P]] {}", "c::T can be implemented"),
        ("pub trait T { type A: [[=> Copy]]; }", "c::T can be implemented | A"),
        ("pub trait T { type A: [[Copy =>]]; }", "c::T::A implies Copy"),
        ("pub trait T { fn f<U: [[Copy =>]]>(); }", "c::T::f fn<A>(), A: Copy"),
        ("pub trait T { [[=> fn f<U>(&self) {}]] }", "c::T can be dyn"),
        ("mod m { pub trait P: [[Send =>]] {} } pub trait T: m::P {}", "c::T implies Send"),
        (
            "pub trait T { type A; } impl T for u8 { type A = [[u8 => i8]]; }",
            "impl on u8 is c::T, with A type = u8",
        ),
        (
            "mod m { pub trait P {} pub trait Q {} impl<U: Q> P for U {} [[impl Q for u8 {} =>]] }
             pub trait T: m::P {} impl<U: m::P> T for U {}",
            "impl on u8 is c::T",
        ),
        (
            "mod m { [[#[derive(Clone)] =>]] pub struct S; } pub fn f() -> m::S { m::S }",
            "c::f has an unnamed type 0 that is Clone",
        ),
    ] {
        let broken = broken(source);
        assert!(broken.iter().any(|found| found == line), "{source} breaks only {broken:#?}");
    }
}

#[test]
fn changes_that_no_user_can_notice_break_nothing() {
    for source in [
        "mod [[a => b]] { pub struct S; } pub use [[a => b]]::S; pub fn f(_: S) {}",
        "pub mod m { [[pub struct S; => pub use crate::p::S;]] } mod p { pub struct S; }",
        "pub mod m { pub struct S; } pub fn f(_: m::S) {} [[=> pub use m::S;]]",
        "mod m { pub trait [[P => Q]] { fn [[f => g]](); } } pub trait T: m::[[P => Q]] {}",
        "mod m { pub trait P {} } pub trait T: m::P { [[=> fn f(&self);]] }",
        "#[doc(hidden)] pub trait [[P => Q]] {} pub trait T: [[P => Q]] {}",
        "pub trait T { #[doc(hidden)] fn [[f => g]](); }",
        "pub trait T { fn f(&self) [[; => {} fn g(&self) {}]] }",
        "mod m { pub struct [[P => Q]]; } pub fn f() -> m::[[P => Q]] { loop {} }",
        "mod m { pub trait P {} } pub trait T: m::P {} impl m::P for u8 {}
         [[impl<U: m::P> T for U {} => impl T for u8 {}]]",
        "pub fn f[[<T: Copy + Send>(a: T) => <U>(b: U) where U: Copy]] {}",
        "pub [[=> const]] fn f() {}",
        "pub struct S<'a>(&'a u8); impl[[<'b> S<'b> => S<'_>]] { pub fn f(&self) {} }",
        "pub struct S { pub a: u8, [[b: u8 => c: u16, pub d: u8]] }",
        "#[non_exhaustive] pub enum E { A, [[=> B]] }",
    ] {
        assert_eq!(broken(source), [""; 0], "{source}");
    }
}
