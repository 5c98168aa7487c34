//! One line of the listing: `path fact | condition | condition`.
//!
//! A condition is what a user must supply: a bound, a required method, a field of a literal, or an arm
//! of a match. Dropping one breaks nobody, and adding one does.

use std::collections::BTreeSet;
use std::fmt;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Promise {
    fact: String,
    conditions: BTreeSet<String>,
}

impl Promise {
    pub fn new(mut fact: String, conditions: impl IntoIterator<Item = String>) -> Self {
        // `?Sized` looks like a bound, but takes one away.
        let (lifted, conditions): (BTreeSet<_>, _) =
            conditions.into_iter().partition(|condition| condition.contains(": ?"));
        fact.extend(lifted.iter().map(|lifted| format!(", {lifted}")));
        Promise { fact, conditions }
    }

    pub fn parse(line: &str) -> Self {
        let mut parts = line.split(" | ").map(str::to_owned);
        Promise { fact: parts.next().unwrap_or_default(), conditions: parts.collect() }
    }

    /// The path of the item that it is about, unless it only gives an item one more path.
    pub fn subject(&self) -> Option<&str> {
        self.fact.split_once(' ').filter(|(_, rest)| !rest.starts_with("= ")).map(|(path, _)| path)
    }

    pub fn is_kept_by(&self, promises: &BTreeSet<Promise>) -> bool {
        let first = Promise { fact: self.fact.clone(), conditions: BTreeSet::new() };
        promises
            .range(first..)
            .take_while(|other| other.fact == self.fact)
            .any(|other| other.conditions.is_subset(&self.conditions))
    }
}

impl fmt::Display for Promise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fact)?;
        self.conditions.iter().try_for_each(|condition| write!(f, " | {condition}"))
    }
}
