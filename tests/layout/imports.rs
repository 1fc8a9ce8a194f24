//! Works out which source file imports from which, following re-exports to the file that defines each name.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::{Item, UseTree, Visibility};

/// A path such as `results::run::Run`, as its segments. A module's own path starts at the crate's root.
pub type ItemPath = Vec<String>;

/// What one file imports and mentions, without its inline tests.
#[derive(Default)]
struct Module {
    /// The path behind each name that a `use` brings into scope.
    aliases: BTreeMap<String, ItemPath>,
    /// The paths of its private `use` items, and every path in its other items.
    mentions: Vec<ItemPath>,
}

/// The modules of a crate, by their paths.
pub struct Modules(BTreeMap<ItemPath, Module>);

impl Modules {
    /// Takes each file's module path and its source code.
    pub fn parse(files: impl IntoIterator<Item = (ItemPath, String)>) -> Self {
        Self(files.into_iter().map(|(path, code)| (path, Module::parse(&code))).collect())
    }

    /// For each module, the other modules that define the names it uses. A re-export alone is not a use.
    pub fn imports(&self) -> BTreeMap<&ItemPath, BTreeSet<ItemPath>> {
        let imports_of = |path: &ItemPath, module: &Module| {
            let definers = module.mentions.iter().filter_map(|mention| self.definer(path, mention));
            definers.filter(|definer| definer != path).collect()
        };
        self.0.iter().map(|(path, module)| (path, imports_of(path, module))).collect()
    }

    /// The module that defines the item which `path` names in module `from`. `None` if `path` names a module.
    fn definer(&self, from: &[String], path: &[String]) -> Option<ItemPath> {
        let (first, rest) = path.split_first()?;
        let child = [from, &path[..1]].concat();
        match first.as_str() {
            "crate" => self.definer(&[], rest),
            "self" => self.definer(from, rest),
            "super" => self.definer(from.split_last()?.1, rest),
            _ if !rest.is_empty() && self.0.contains_key(&child) => self.definer(&child, rest),
            _ => match self.0.get(from)?.aliases.get(first) {
                // `use glob::glob` must not be followed for ever.
                Some(target) if target[0] != *first || self.0.contains_key(&child) => {
                    self.definer(from, &[target, rest].concat())
                }
                _ if self.0.contains_key(&child) => None,
                _ => Some(from.to_vec()),
            },
        }
    }

    /// Each group of modules that import each other, directly or through others.
    pub fn cycles(&self) -> BTreeSet<Vec<String>> {
        let imports = self.imports();
        let reachable_from = |start: &ItemPath| {
            let mut reached = BTreeSet::new();
            let mut waiting: Vec<_> = imports[start].iter().collect();
            while let Some(module) = waiting.pop() {
                if reached.insert(module) {
                    waiting.extend(&imports[module]);
                }
            }
            reached
        };
        let reachable: BTreeMap<_, _> = self.0.keys().map(|path| (path, reachable_from(path))).collect();
        let group_of = |path: &ItemPath| -> Vec<_> {
            let mutual = reachable[path].iter().filter(|other| reachable[**other].contains(path));
            mutual.map(|other| other.join("::")).collect()
        };
        self.0.keys().map(group_of).filter(|group| !group.is_empty()).collect()
    }
}

impl Module {
    fn parse(code: &str) -> Self {
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut module = Self::default();
        for item in syn::parse_file(code).unwrap().items {
            match item {
                Item::Use(item) => module.add_use(&item.tree, &[], matches!(item.vis, Visibility::Inherited)),
                Item::Mod(item) if item.content.is_none() => {}
                other => module.add_mentions(quote::ToTokens::into_token_stream(other)),
            }
        }
        module
    }

    fn add_use(&mut self, tree: &UseTree, prefix: &[String], is_private: bool) {
        let extended = |name: &syn::Ident| match name.to_string() {
            name if name == "self" && !prefix.is_empty() => prefix.to_vec(),
            name => [prefix, &[name]].concat(),
        };
        let (alias, path) = match tree {
            UseTree::Path(step) => return self.add_use(&step.tree, &extended(&step.ident), is_private),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.add_use(item, prefix, is_private));
            }
            UseTree::Name(name) => (None, extended(&name.ident)),
            UseTree::Rename(rename) => (Some(rename.rename.to_string()), extended(&rename.ident)),
            UseTree::Glob(_) => (None, [prefix, &["*".into()]].concat()),
        };
        self.aliases.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        if is_private {
            self.mentions.push(path);
        }
    }

    /// Reads tokens and not syntax, so that the paths inside macro calls count too.
    fn add_mentions(&mut self, tokens: TokenStream) {
        let mut punctuation = String::new();
        for token in tokens {
            match token {
                TokenTree::Punct(mark) => {
                    punctuation.push(mark.as_char());
                    continue;
                }
                TokenTree::Ident(name) if punctuation == "::" => {
                    self.mentions.last_mut().unwrap().push(name.to_string())
                }
                // A field or a method.
                TokenTree::Ident(_) if punctuation == "." => self.mentions.push(vec!["self".into()]),
                TokenTree::Ident(name) => self.mentions.push(vec![name.to_string()]),
                TokenTree::Group(group) => self.add_mentions(group.stream()),
                TokenTree::Literal(_) => {}
            }
            punctuation.clear();
        }
    }
}
