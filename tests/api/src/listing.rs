//! What each kind of item promises.

use crate::names::{Key, Names, is_hidden, is_public, key};
use crate::promise::Promise;
use crate::syntax::{Writer, list};
use rustdoc_types::{
    Attribute, Crate, Enum, GenericBound, Generics, Id, Impl, Item, ItemEnum, ReprKind, StructKind,
    Trait, VariantKind,
};
use std::collections::BTreeSet;

/// Traits that stable Rust cannot name.
const UNSTABLE: [&str; 4] = ["Freeze", "UnsafeUnpin", "StructuralPartialEq", "TrivialClone"];

const NO_GENERICS: &Generics = &Generics { params: Vec::new(), where_predicates: Vec::new() };

/// Lists all that users can name in `roots`, which are among `crates`.
pub fn promises(
    crates: &[Crate],
    roots: &[Crate],
    recorded: &BTreeSet<Promise>,
) -> BTreeSet<Promise> {
    let names = Names::new(crates, roots, &recorded.iter().filter_map(Promise::subject).collect());
    let mut listing = Listing { names: &names, crates, promises: BTreeSet::new() };
    for (key, paths) in &names.paths {
        for other in &paths[1..] {
            listing.add(format!("{other} = {}", paths[0]), []);
        }
        match names.items.get(key) {
            Some((krate, item)) => listing.item(krate, item, &paths[0]),
            None => listing.add(format!("{} is from {}", paths[0], key.0[0]), []),
        }
    }
    for (krate, block) in impls(crates) {
        listing.impl_block(krate, block);
    }
    listing.promises
}

/// The impls that the crates write and those of auto traits, but not what blanket impls imply.
fn impls(crates: &[Crate]) -> impl Iterator<Item = (&Crate, &Impl)> {
    crates.iter().flat_map(|krate| {
        krate.index.values().filter_map(move |item| match &item.inner {
            ItemEnum::Impl(block) if block.blanket_impl.is_none() && !block.is_negative => {
                (item.crate_id == 0 && !is_hidden(item)).then_some((krate, block))
            }
            _ => None,
        })
    })
}

fn members<'a>(krate: &'a Crate, ids: &'a [Id]) -> impl Iterator<Item = (&'a str, &'a Item)> {
    let items = ids.iter().map(|id| &krate.index[id]);
    items.map(|item| (item.name.as_deref().unwrap_or_default(), item))
}

struct Listing<'n, 'a> {
    names: &'n Names<'a>,
    crates: &'a [Crate],
    promises: BTreeSet<Promise>,
}

impl<'n, 'a> Listing<'n, 'a> {
    fn add(&mut self, fact: String, conditions: impl IntoIterator<Item = String>) {
        self.promises.insert(Promise::new(fact, conditions));
    }

    fn writer(&self, krate: &'a Crate) -> Writer<'n, 'a> {
        Writer::new(self.names, krate)
    }

    fn item(&mut self, krate: &'a Crate, item: &'a Item, path: &str) {
        let writer = self.writer(krate);
        let mut declare = |word: &str, generics: &Generics| {
            let parameters = writer.parameters(generics, true);
            self.add(format!("{path} {word}{parameters}"), writer.conditions(generics));
        };
        match &item.inner {
            ItemEnum::Module(_) => declare("mod", NO_GENERICS),
            ItemEnum::Macro(_) => declare("macro", NO_GENERICS),
            ItemEnum::Struct(structure) => {
                declare("struct", &structure.generics);
                let (form, fields) = match &structure.kind {
                    StructKind::Unit => ("a unit", Vec::new()),
                    StructKind::Tuple(fields) => ("()", fields.iter().flatten().copied().collect()),
                    StructKind::Plain { fields, .. } => ("{}", fields.clone()),
                };
                self.fields(&writer, krate, item, path, form, &fields);
            }
            ItemEnum::Enum(enumeration) => {
                declare("enum", &enumeration.generics);
                self.variants(&writer, krate, item, path, enumeration);
            }
            ItemEnum::Trait(definition) => {
                declare("trait", &definition.generics);
                self.trait_(krate, definition, path);
            }
            _ => self.signature(&writer, item, path, "", NO_GENERICS),
        }
    }

    /// Lists a function, constant or type, which may be a member of an impl with `outer` generics.
    fn signature(
        &mut self,
        writer: &Writer<'_, 'a>,
        item: &Item,
        path: &str,
        context: &str,
        outer: &Generics,
    ) {
        let (text, generics) = describe(writer, item);
        self.unnamed_types(writer, path);
        let conditions = &writer.conditions(outer) | &writer.conditions(generics);
        self.add(format!("{path} {context}{text}"), conditions);
        if matches!(&item.inner, ItemEnum::Function(function) if function.header.is_const) {
            self.add(format!("{path} {context}is const"), []);
        }
    }

    /// A private type in a signature still has traits and methods that users can call on.
    fn unnamed_types(&mut self, met: &Writer<'_, 'a>, path: &str) {
        for (index, unnamed) in met.unnamed.take().into_iter().enumerate() {
            for (krate, block) in
                impls(self.crates).filter(|&(k, b)| self_key(k, b) == Some(unnamed))
            {
                let writer = self.writer(krate);
                let subject = format!("{path} has an unnamed type {index}");
                let name = block.trait_.as_ref().map(|name| writer.path(name));
                match name {
                    Some(name) if name == "_" || UNSTABLE.contains(&&name[..]) => {}
                    Some(name) => {
                        for with in associated_types(&writer, krate, block) {
                            self.add(format!("{subject} that is {name}{with}"), []);
                        }
                    }
                    None => {
                        for (name, item) in members(krate, &block.items).filter(|m| is_public(m.1))
                        {
                            let text = describe(&self.writer(krate), item).0;
                            self.add(format!("{subject} with {name} {text}"), []);
                        }
                    }
                }
            }
        }
    }

    fn fields(
        &mut self,
        writer: &Writer<'_, 'a>,
        krate: &'a Crate,
        owner: &Item,
        path: &str,
        form: &str,
        fields: &[Id],
    ) {
        let is_variant = matches!(owner.inner, ItemEnum::Variant(_));
        let mut names = Vec::new();
        for (name, field) in members(krate, fields) {
            if is_public(field) || is_variant && !is_hidden(field) {
                self.signature(writer, field, &format!("{path}.{name}"), "", NO_GENERICS);
                names.push(name.to_owned());
            }
        }
        if names.len() < fields.len() {
            return;
        }
        for attribute in &owner.attrs {
            if let Attribute::Repr(repr) = attribute
                && repr.kind != ReprKind::Rust
            {
                let alignment = repr.align.map(|bytes| format!(", aligned to {bytes}"));
                let (order, alignment) = (names.join(", "), alignment.unwrap_or_default());
                self.add(format!("{path} is laid out as ({order}){alignment}"), []);
            }
        }
        if !owner.attrs.contains(&Attribute::NonExhaustive) {
            self.add(format!("{path} can be written as {form}"), names);
        }
    }

    fn variants(
        &mut self,
        writer: &Writer<'_, 'a>,
        krate: &'a Crate,
        owner: &Item,
        path: &str,
        enumeration: &Enum,
    ) {
        let (mut numbers, mut next, mut can_be_cast) = (Vec::new(), 0, true);
        for (name, item) in members(krate, &enumeration.variants) {
            let ItemEnum::Variant(variant) = &item.inner else { continue };
            let (form, fields) = match &variant.kind {
                VariantKind::Plain => ("a unit", Vec::new()),
                VariantKind::Tuple(fields) => ("()", fields.iter().flatten().copied().collect()),
                VariantKind::Struct { fields, .. } => ("{}", fields.clone()),
            };
            can_be_cast &= variant.kind == VariantKind::Plain;
            if let Some(given) = &variant.discriminant {
                next = given.value.parse::<i128>().expect("a discriminant is an integer");
            }
            if !is_hidden(item) {
                let path = format!("{path}::{name}");
                self.add(format!("{path} variant"), []);
                self.fields(writer, krate, item, &path, form, &fields);
                numbers.push(format!("{path} casts to {next}"));
            }
            next += 1;
        }
        if can_be_cast {
            numbers.into_iter().for_each(|fact| self.add(fact, []));
        }
        if !owner.attrs.contains(&Attribute::NonExhaustive) {
            let arms = members(krate, &enumeration.variants).map(|(name, _)| name.to_owned());
            self.add(format!("{path} can be matched in full"), arms);
        }
    }

    /// The bounds that users can name, with those that private traits imply, and whether any is sealed.
    fn implied(
        &self,
        writer: &Writer<'_, 'a>,
        krate: &'a Crate,
        bounds: &[GenericBound],
    ) -> (BTreeSet<String>, bool) {
        let (mut implied, mut is_sealed) = (BTreeSet::new(), false);
        for bound in bounds {
            let key = match bound {
                GenericBound::TraitBound { trait_, .. } => key(krate, &trait_.id),
                _ => None,
            };
            let is_private = key.is_some_and(|key| self.names.is_private(key));
            if !is_private {
                implied.extend(writer.bounds(std::slice::from_ref(bound)));
            }
            if let Some((krate, item)) = key.and_then(|key| self.names.items.get(&key))
                && let ItemEnum::Trait(parent) = &item.inner
            {
                let (inherited, seals) = self.implied(&self.writer(krate), krate, &parent.bounds);
                implied.extend(inherited);
                is_sealed |= is_private || seals || requires_hidden_item(krate, parent);
            }
        }
        if implied.contains("Copy") || implied.contains("Clone") {
            implied.remove("Sized");
        }
        (implied, is_sealed)
    }

    /// Whether a private supertrait has an associated type, which `dyn` would have to spell out.
    fn inherits_private_type(&self, krate: &'a Crate, definition: &Trait) -> bool {
        definition.bounds.iter().any(|bound| {
            let GenericBound::TraitBound { trait_, .. } = bound else { return false };
            let private = key(krate, &trait_.id).filter(|&key| self.names.is_private(key));
            private.map(|key| self.names.items[&key]).is_some_and(|(krate, item)| {
                let ItemEnum::Trait(parent) = &item.inner else { return false };
                members(krate, &parent.items)
                    .any(|m| matches!(m.1.inner, ItemEnum::AssocType { .. }))
            })
        })
    }

    fn trait_(&mut self, krate: &'a Crate, definition: &'a Trait, path: &str) {
        let writer = || {
            let writer = Writer::new(self.names, krate);
            writer.parameters(&definition.generics, true);
            writer
        };
        let (supertraits, is_sealed) = self.implied(&writer(), krate, &definition.bounds);
        let is_open = !is_sealed && !requires_hidden_item(krate, definition);
        let mut duties: BTreeSet<_> = supertraits.iter().map(|s| format!("Self: {s}")).collect();
        duties.extend(definition.is_unsafe.then(|| "unsafe".to_owned()));
        for supertrait in supertraits {
            self.add(format!("{path} implies {supertrait}"), []);
        }
        if definition.is_dyn_compatible && !self.inherits_private_type(krate, definition) {
            self.add(format!("{path} can be dyn"), []);
        }
        for (name, item) in members(krate, &definition.items).filter(|m| !is_hidden(m.1)) {
            let (writer, path) = (writer(), format!("{path}::{name}"));
            duties.extend(is_required(item).then(|| name.to_owned()));
            if is_open {
                // An impl repeats the bounds, so they can be neither added nor dropped.
                let (text, generics) = describe(&writer, item);
                self.unnamed_types(&writer, &path);
                let bounds = writer.conditions(generics).into_iter().map(|c| format!(", {c}"));
                self.add(format!("{path} {text}{}", list(bounds, "")), []);
            } else {
                self.signature(&writer, item, &path, "", NO_GENERICS);
            }
            if let ItemEnum::AssocType { bounds, .. } = &item.inner {
                for bound in self.implied(&writer, krate, bounds).0 {
                    self.add(format!("{path} implies {bound}"), []);
                }
                duties.extend(writer.bounds(bounds).iter().map(|b| format!("{name}: {b}")));
            }
        }
        if is_open {
            self.add(format!("{path} can be implemented"), duties);
        }
    }

    fn impl_block(&mut self, krate: &'a Crate, block: &'a Impl) {
        let owner = self_key(krate, block).and_then(|key| self.names.paths.get(&key));
        let Some(trait_) = &block.trait_ else {
            let Some(owner) = owner else { return };
            for (name, item) in members(krate, &block.items).filter(|m| is_public(m.1)) {
                let writer = self.writer(krate);
                let self_type = writer.self_type(&block.for_);
                let context = self_type.find('<').map(|at| format!("on {} ", &self_type[at..]));
                let path = format!("{}::{name}", owner[0]);
                self.signature(&writer, item, &path, &context.unwrap_or_default(), &block.generics);
            }
            return;
        };
        // The impls of the private trait are listed in place of `impl<T: Private> Public for T`.
        if self.names.private_bound(krate, block).is_some() {
            return;
        }
        let writer = self.writer(krate);
        let self_type = writer.self_type(&block.for_);
        let Some(mut key) = key(krate, &trait_.id) else { return };
        let (name, types) = match self.names.is_private(key) {
            true => loop {
                match self.implied_by_blanket(key) {
                    Some(next) if self.names.is_private(next) => key = next,
                    Some(next) => break (self.names.paths[&next][0].clone(), vec![String::new()]),
                    None => return,
                }
            },
            false => (writer.path(trait_), associated_types(&writer, krate, block)),
        };
        for name in types.iter().map(|with| format!("{name}{with}")) {
            let is_ours =
                owner.is_some() || self.names.paths.contains_key(&key) || name.contains("::");
            let is_unnamed = self_key(krate, block).is_some_and(|key| self.names.is_private(key));
            if is_ours && !is_unnamed && !name.contains("<_>") && !UNSTABLE.contains(&&name[..]) {
                let subject = owner.map_or("impl", |paths| &paths[0]);
                let arguments = self_type.strip_prefix(subject).unwrap_or(&self_type);
                let context =
                    if arguments.is_empty() { String::new() } else { format!("on {arguments} ") };
                self.add(
                    format!("{subject} {context}is {name}"),
                    writer.conditions(&block.generics),
                );
            }
        }
    }

    /// The `Other` of an `impl<T: Private> Other for T`.
    fn implied_by_blanket(&self, private: Key<'a>) -> Option<Key<'a>> {
        let blankets = impls(self.crates)
            .filter(|&(krate, block)| self.names.private_bound(krate, block) == Some(private));
        let traits = blankets.filter_map(|(krate, block)| key(krate, &block.trait_.as_ref()?.id));
        traits.min_by_key(|&key| (self.names.is_private(key), key.0))
    }
}

fn self_key<'a>(krate: &'a Crate, block: &Impl) -> Option<Key<'a>> {
    match &block.for_ {
        rustdoc_types::Type::ResolvedPath(path) => key(krate, &path.id),
        _ => None,
    }
}

/// The end of each of an impl's lines. Each associated type has its own, so that one can be added.
fn associated_types(writer: &Writer<'_, '_>, krate: &Crate, block: &Impl) -> Vec<String> {
    let mut types: Vec<_> = members(krate, &block.items).collect();
    types.retain(|(_, item)| matches!(item.inner, ItemEnum::AssocType { .. }) && !is_hidden(item));
    if types.is_empty() {
        return vec![String::new()];
    }
    types.iter().map(|(name, item)| format!(", with {name} {}", describe(writer, item).0)).collect()
}

fn is_required(item: &Item) -> bool {
    match &item.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        _ => true,
    }
}

fn requires_hidden_item(krate: &Crate, definition: &Trait) -> bool {
    members(krate, &definition.items).any(|(_, item)| is_hidden(item) && is_required(item))
}

/// The signature of an item that has no members, and its own generics.
fn describe<'i>(writer: &Writer<'_, '_>, item: &'i Item) -> (String, &'i Generics) {
    let alias = |generics, target: Option<&_>| {
        let parameters = writer.parameters(generics, true);
        let target = target.map(|target| format!(" = {}", writer.type_(target)));
        (format!("type{parameters}{}", target.unwrap_or_default()), generics)
    };
    match &item.inner {
        ItemEnum::Function(function) => {
            let parameters = writer.parameters(&function.generics, false);
            (writer.function(&function.header, &parameters, &function.sig), &function.generics)
        }
        ItemEnum::Constant { type_, .. } | ItemEnum::AssocConst { type_, .. } => {
            (format!("const {}", writer.type_(type_)), NO_GENERICS)
        }
        ItemEnum::Static(value) => (format!("static {}", writer.type_(&value.type_)), NO_GENERICS),
        ItemEnum::StructField(type_) => (format!("field {}", writer.type_(type_)), NO_GENERICS),
        ItemEnum::TypeAlias(target) => alias(&target.generics, Some(&target.type_)),
        ItemEnum::AssocType { generics, type_, .. } => alias(generics, type_.as_ref()),
        _ => panic!("{:?} is of a kind that the listing does not know yet", item.name),
    }
}
