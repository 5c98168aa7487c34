//! Finds every path by which a user can name each item.

use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, ItemKind, Type, Visibility};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Where an item is defined. Unlike an [`Id`], it is the same in every crate's JSON.
pub type Key<'a> = (&'a [String], ItemKind);

pub fn key<'a>(krate: &'a Crate, id: &Id) -> Option<Key<'a>> {
    krate.paths.get(id).map(|summary| (&summary.path[..], summary.kind))
}

pub fn is_hidden(item: &Item) -> bool {
    item.attrs.contains(&Attribute::Other("#[doc(hidden)]".to_owned()))
}

pub fn is_public(item: &Item) -> bool {
    item.visibility == Visibility::Public && !is_hidden(item)
}

pub struct Names<'a> {
    /// Every item that the crates define.
    pub items: HashMap<Key<'a>, (&'a Crate, &'a Item)>,
    /// The public paths of each item that has any. Signatures use the first.
    pub paths: HashMap<Key<'a>, Vec<String>>,
    /// For each private trait `P` with an `impl<T: P> Public for T`, that public trait.
    pub stands_for: HashMap<Key<'a>, Key<'a>>,
}

impl<'a> Names<'a> {
    /// Walks the public modules of `roots`. An item keeps the name that it has in `recorded`, so
    /// that a new re-export renames nothing.
    pub fn new(crates: &'a [Crate], roots: &'a [Crate], recorded: &BTreeSet<&str>) -> Self {
        let items = crates
            .iter()
            .flat_map(|krate| krate.index.values().map(move |item| (krate, item)))
            .filter(|(_, item)| item.crate_id == 0)
            .filter_map(|(krate, item)| Some((key(krate, &item.id)?, (krate, item))))
            .collect();
        let mut names = Names { items, paths: HashMap::new(), stands_for: HashMap::new() };
        for krate in roots {
            let root = key(krate, &krate.root).expect("a crate has a path");
            names.visit(root, root.0.join("::"));
        }
        for (key, paths) in &mut names.paths {
            paths.sort_by_key(|path| {
                let is_abroad = path.split("::").next() != Some(&key.0[0]);
                (!recorded.contains(&path[..]), is_abroad, path.len(), path.clone())
            });
        }
        for krate in crates {
            names.find_blanket_impls(krate);
        }
        names
    }

    /// Whether one of the crates defines it, and no user can name it.
    pub fn is_private(&self, key: Key<'a>) -> bool {
        self.items.contains_key(&key) && !self.paths.contains_key(&key)
    }

    fn visit(&mut self, key: Key<'a>, path: String) {
        if key.1 == ItemKind::Module {
            for ((name, _), child) in self.exports(key) {
                self.visit(child, format!("{path}::{name}"));
            }
        }
        self.paths.entry(key).or_default().push(path);
    }

    /// What a module exports, by name and namespace. Its own names shadow those from a glob.
    fn exports(&self, module: Key<'a>) -> BTreeMap<(&'a str, u8), Key<'a>> {
        let (mut named, mut all) = (BTreeMap::new(), BTreeMap::new());
        let Some((krate, Item { inner: ItemEnum::Module(module), .. })) = self.items.get(&module)
        else {
            return all;
        };
        for item in module.items.iter().map(|id| &krate.index[id]).filter(|item| is_public(item)) {
            let (name, id) = match &item.inner {
                ItemEnum::Use(import) => (Some(&import.name), import.id),
                _ => (item.name.as_ref(), Some(item.id)),
            };
            let (Some(name), Some(key)) = (name, id.and_then(|id| key(krate, &id))) else {
                continue;
            };
            let namespace = match key.1 {
                ItemKind::Macro => 0,
                ItemKind::Function | ItemKind::Constant | ItemKind::Static => 1,
                _ => 2,
            };
            if matches!(&item.inner, ItemEnum::Use(import) if import.is_glob) {
                all.extend(self.exports(key));
            } else if !self.items.get(&key).is_some_and(|(_, target)| is_hidden(target)) {
                named.insert((&name[..], namespace), key);
            }
        }
        all.extend(named);
        all
    }

    fn find_blanket_impls(&mut self, krate: &'a Crate) {
        for item in krate.index.values() {
            let ItemEnum::Impl(block) = &item.inner else { continue };
            let public = block.trait_.as_ref().and_then(|path| key(krate, &path.id));
            if let (Type::Generic(_), Some(public)) = (&block.for_, public)
                && self.paths.contains_key(&public)
                && let Some(private) = self.private_bound(krate, block)
            {
                self.stands_for.insert(private, public);
            }
        }
    }

    /// The `P` of `impl<T: P> … for T`, if it is private.
    pub fn private_bound(&self, krate: &'a Crate, block: &rustdoc_types::Impl) -> Option<Key<'a>> {
        use rustdoc_types::{GenericBound::TraitBound, GenericParamDefKind as Kind};
        let (Type::Generic(_), [parameter]) = (&block.for_, &block.generics.params[..]) else {
            return None;
        };
        let Kind::Type { bounds, .. } = &parameter.kind else { return None };
        bounds.iter().find_map(|bound| match bound {
            TraitBound { trait_, .. } => key(krate, &trait_.id).filter(|&key| self.is_private(key)),
            _ => None,
        })
    }
}
