//! Writes types and signatures so that only a change which a user could notice changes the text.
//!
//! What no user can name is `_`. Parameters are lettered in the order in which a line meets them,
//! and every bound is a condition of its own, wherever the source put it.

use crate::names::{Key, Names, key};
use rustdoc_types::{
    Abi, AssocItemConstraintKind, Crate, FunctionHeader, FunctionSignature, GenericArg,
    GenericArgs, GenericBound, GenericParamDefKind, Generics, Path, Term, TraitBoundModifier, Type,
    WherePredicate,
};
use std::cell::RefCell;
use std::collections::BTreeSet;

pub fn list(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

/// `<parts>`, or nothing if there are none.
fn angled(parts: impl IntoIterator<Item = String>) -> String {
    let parts = list(parts, ", ");
    if parts.is_empty() { parts } else { format!("<{parts}>") }
}

/// Writes the pieces of one line.
pub struct Writer<'n, 'a> {
    names: &'n Names<'a>,
    krate: &'a Crate,
    parameters: RefCell<Vec<String>>,
    lifetimes: RefCell<Vec<String>>,
    /// The private types met so far.
    pub unnamed: RefCell<Vec<Key<'a>>>,
}

impl<'n, 'a> Writer<'n, 'a> {
    pub fn new(names: &'n Names<'a>, krate: &'a Crate) -> Self {
        let (parameters, lifetimes, unnamed) = Default::default();
        Writer { names, krate, parameters, lifetimes, unnamed }
    }

    fn letter(seen: &RefCell<Vec<String>>, name: &str, first: u8) -> char {
        let mut seen = seen.borrow_mut();
        // No two elided lifetimes are the same.
        let index = seen.iter().position(|other| other == name && name != "'_");
        let index = index.unwrap_or_else(|| {
            seen.push(name.to_owned());
            seen.len() - 1
        });
        char::from(first + index as u8)
    }

    fn parameter(&self, name: &str) -> String {
        match name {
            "Self" => name.to_owned(),
            _ => Self::letter(&self.parameters, name, b'A').to_string(),
        }
    }

    fn lifetime(&self, name: &str) -> String {
        match name {
            "'static" | "'_" => name.to_owned(),
            _ => format!("'{}", Self::letter(&self.lifetimes, name, b'a')),
        }
    }

    /// A constant argument: a number, or a parameter.
    fn constant(&self, text: &str) -> String {
        if text.starts_with(char::is_uppercase) { self.parameter(text) } else { text.to_owned() }
    }

    /// The self type of an impl, in which `'_` is a parameter like any other.
    pub fn self_type(&self, type_: &Type) -> String {
        let text = self.type_(type_);
        let mut pieces = text.split("'_");
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            format!("{text}'{}{piece}", Self::letter(&self.lifetimes, "'_", b'a'))
        })
    }

    pub fn path(&self, path: &Path) -> String {
        let Some(key) = key(self.krate, &path.id) else { return "_".to_owned() };
        let key = *self.names.stands_for.get(&key).unwrap_or(&key);
        let name = match (self.names.paths.get(&key), key.0) {
            (Some(paths), _) => paths[0].clone(),
            _ if self.names.is_private(key) => {
                self.unnamed.borrow_mut().push(key);
                return "_".to_owned();
            }
            // Other crates' private modules are left out too.
            (_, [first, module, .., last]) if ["core", "alloc", "std"].contains(&&first[..]) => {
                if last == "Error" {
                    format!("{module}::{last}")
                } else {
                    last.clone()
                }
            }
            (_, path) => format!("{}::{}", path[0], path[path.len() - 1]),
        };
        name + &self.arguments(path.args.as_deref())
    }

    fn arguments(&self, arguments: Option<&GenericArgs>) -> String {
        match arguments {
            None | Some(GenericArgs::ReturnTypeNotation) => String::new(),
            Some(GenericArgs::Parenthesized { inputs, output }) => self.call(inputs, output),
            Some(GenericArgs::AngleBracketed { args, constraints }) => {
                let args = args.iter().map(|argument| match argument {
                    GenericArg::Lifetime(name) => self.lifetime(name),
                    GenericArg::Type(type_) => self.type_(type_),
                    GenericArg::Const(constant) => self.constant(&constant.expr),
                    GenericArg::Infer => "_".to_owned(),
                });
                angled(args.chain(constraints.iter().map(|constraint| {
                    let name =
                        constraint.name.clone() + &self.arguments(constraint.args.as_deref());
                    match &constraint.binding {
                        AssocItemConstraintKind::Equality(Term::Type(type_)) => {
                            format!("{name} = {}", self.type_(type_))
                        }
                        AssocItemConstraintKind::Equality(Term::Constant(constant)) => {
                            format!("{name} = {}", constant.expr)
                        }
                        AssocItemConstraintKind::Constraint(bounds) => {
                            format!("{name}: {}", list(self.bounds(bounds), " + "))
                        }
                    }
                })))
            }
        }
    }

    fn call<'t>(
        &self,
        inputs: impl IntoIterator<Item = &'t Type>,
        output: &Option<Type>,
    ) -> String {
        let inputs = list(inputs.into_iter().map(|input| self.type_(input)), ", ");
        let output = output.as_ref().map(|output| format!(" -> {}", self.type_(output)));
        format!("({inputs}){}", output.unwrap_or_default())
    }

    pub fn function(
        &self,
        header: &FunctionHeader,
        generics: &str,
        sig: &FunctionSignature,
    ) -> String {
        let words = [
            (header.is_async, "async "),
            (header.is_unsafe, "unsafe "),
            (header.abi != Abi::Rust, "extern "),
            (sig.inputs.first().is_some_and(|(name, _)| name == "self"), "method "),
        ];
        let words: String = words.iter().filter(|word| word.0).map(|word| word.1).collect();
        let call = self.call(sig.inputs.iter().map(|(_, input)| input), &sig.output);
        format!("{words}fn{generics}{call}")
    }

    pub fn type_(&self, type_: &Type) -> String {
        match type_ {
            Type::ResolvedPath(path) => self.path(path),
            Type::Generic(name) => self.parameter(name),
            Type::Primitive(name) => name.clone(),
            Type::Infer => "_".to_owned(),
            Type::Pat { type_, .. } => self.type_(type_),
            Type::Slice(element) => format!("[{}]", self.type_(element)),
            Type::Array { type_, len } => {
                format!("[{}; {}]", self.type_(type_), self.constant(len))
            }
            Type::Tuple(types) => format!("({})", list(types.iter().map(|t| self.type_(t)), ", ")),
            Type::FunctionPointer(pointer) => self.function(&pointer.header, "", &pointer.sig),
            Type::ImplTrait(bounds) => format!("impl {}", list(self.bounds(bounds), " + ")),
            Type::DynTrait(object) => {
                let traits = object.traits.iter().map(|bound| self.path(&bound.trait_));
                let lifetime = object.lifetime.iter().map(|name| self.lifetime(name));
                format!("dyn {}", list(traits.chain(lifetime).collect::<BTreeSet<_>>(), " + "))
            }
            Type::RawPointer { is_mutable, type_ } => {
                format!("*{} {}", if *is_mutable { "mut" } else { "const" }, self.type_(type_))
            }
            Type::BorrowedRef { lifetime, is_mutable, type_ } => {
                let lifetime = lifetime.as_ref().map(|name| self.lifetime(name) + " ");
                let mutable = if *is_mutable { "mut " } else { "" };
                format!("&{}{mutable}{}", lifetime.unwrap_or_default(), self.type_(type_))
            }
            Type::QualifiedPath { name, args, self_type, trait_ } => {
                let owner = trait_.as_ref().and_then(|path| key(self.krate, &path.id));
                if owner.is_some_and(|owner| self.names.is_private(owner)) {
                    return "_".to_owned();
                }
                match self.type_(self_type) {
                    base if base == "_" => base,
                    base => format!("{base}::{name}{}", self.arguments(args.as_deref())),
                }
            }
        }
    }

    pub fn bounds(&self, bounds: &[GenericBound]) -> BTreeSet<String> {
        let bound = |bound: &GenericBound| match bound {
            GenericBound::TraitBound { trait_, modifier: TraitBoundModifier::Maybe, .. } => {
                format!("?{}", self.path(trait_))
            }
            GenericBound::TraitBound { trait_, .. } => self.path(trait_),
            GenericBound::Outlives(name) => self.lifetime(name),
            GenericBound::Use(captured) => format!("use<{} parameters>", captured.len()),
        };
        bounds.iter().map(bound).collect()
    }

    /// The parameters that a caller can spell out. A function's lifetimes are not among them.
    pub fn parameters(&self, generics: &Generics, with_lifetimes: bool) -> String {
        angled(generics.params.iter().filter_map(|parameter| match &parameter.kind {
            GenericParamDefKind::Lifetime { .. } => {
                with_lifetimes.then(|| self.lifetime(&parameter.name))
            }
            GenericParamDefKind::Type { is_synthetic: true, .. } => None,
            GenericParamDefKind::Type { default, .. } => {
                let name = self.parameter(&parameter.name);
                Some(default.iter().fold(name, |name, t| format!("{name} = {}", self.type_(t))))
            }
            GenericParamDefKind::Const { type_, default } => {
                let name =
                    format!("const {}: {}", self.parameter(&parameter.name), self.type_(type_));
                Some(default.iter().fold(name, |name, value| format!("{name} = {value}")))
            }
        }))
    }

    /// Every bound in `generics`, one at a time.
    pub fn conditions(&self, generics: &Generics) -> BTreeSet<String> {
        let mut conditions = BTreeSet::new();
        let mut add = |subject: String, bounds: BTreeSet<String>| {
            // A bound on a private associated type holds for all of the few types that have one.
            if subject != "_" {
                conditions.extend(bounds.iter().map(|bound| format!("{subject}: {bound}")));
            }
        };
        let lifetimes = |names: &[String]| names.iter().map(|name| self.lifetime(name)).collect();
        for parameter in &generics.params {
            match &parameter.kind {
                GenericParamDefKind::Lifetime { outlives } if !outlives.is_empty() => {
                    add(self.lifetime(&parameter.name), lifetimes(outlives));
                }
                GenericParamDefKind::Type { bounds, is_synthetic: false, .. } => {
                    add(self.parameter(&parameter.name), self.bounds(bounds));
                }
                _ => {}
            }
        }
        for predicate in &generics.where_predicates {
            match predicate {
                WherePredicate::BoundPredicate { type_, bounds, .. } => {
                    add(self.type_(type_), self.bounds(bounds));
                }
                WherePredicate::LifetimePredicate { lifetime, outlives } => {
                    add(self.lifetime(lifetime), lifetimes(outlives));
                }
                WherePredicate::EqPredicate { .. } => {}
            }
        }
        conditions
    }
}
