//! The names that a program declares, and which of them may share a letter.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use quote::{ToTokens, format_ident};
use syn::{
    Block, Ident, ImplItem, Item,
    visit_mut::{self, VisitMut},
};

use crate::{plan::Plan, text, walk};

/// Each name is marked with its namespace, so that it can be found among the words.
const VALUE: &str = "value__";
const TYPE: &str = "type__";
const METHOD: &str = "method__";

enum Word {
    Fixed(String),
    Symbol(usize),
}

/// A program that lacks only its letters and its order.
pub struct Program {
    /// With their marks.
    pub symbols: Vec<String>,
    /// For each symbol, those whose letter it may not have.
    pub rivals: Vec<BTreeSet<usize>>,
    /// Each item's name, and its words.
    items: Vec<(String, Vec<Word>)>,
}

#[derive(Default)]
struct Declarations {
    /// With their marks.
    all: BTreeSet<String>,
    locals: BTreeSet<String>,
    functions: BTreeSet<String>,
    /// Statics, and tuple structs, which are values as well as types.
    unshadowable: BTreeSet<String>,
}

impl VisitMut for Declarations {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        self.locals.insert(binding.ident.to_string());
        self.all.insert(format!("{VALUE}{}", binding.ident));
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        let names = match &*item {
            Item::Fn(function) if function.sig.ident == "main" => vec![],
            Item::Fn(function) => vec![format!("{VALUE}{}", function.sig.ident)],
            Item::Static(table) => vec![format!("{VALUE}{}", table.ident)],
            Item::Type(alias) => vec![format!("{TYPE}{}", alias.ident)],
            Item::Struct(record) => vec![format!("{TYPE}{}", record.ident)],
            Item::Impl(block) => (block.items.iter())
                .filter_map(
                    |item| if let ImplItem::Fn(method) = item { Some(method) } else { None },
                )
                .map(|method| format!("{METHOD}{}", method.sig.ident))
                .collect(),
            _ => vec![],
        };
        match item {
            Item::Fn(_) => self.functions.extend(names.clone()),
            Item::Static(_) | Item::Struct(_) => self.unshadowable.extend(names.clone()),
            _ => {}
        }
        self.all.extend(names);
        visit_mut::visit_item_mut(self, item);
    }
}

/// The names that patterns bind in a block.
pub fn bindings(block: &mut Block) -> BTreeSet<String> {
    let mut declarations = Declarations::default();
    declarations.visit_block_mut(block);
    declarations.locals
}

struct Marker<'a>(&'a BTreeSet<String>);

impl Marker<'_> {
    fn mark(&self, name: &mut Ident, namespaces: &[&str]) {
        if let Some(space) =
            namespaces.iter().find(|space| self.0.contains(&format!("{space}{name}")))
        {
            *name = format_ident!("{space}{name}");
        }
    }
}

impl VisitMut for Marker<'_> {
    fn visit_ident_mut(&mut self, name: &mut Ident) {
        self.mark(name, &[VALUE, TYPE]);
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        // A longer path is the standard library's.
        if path.segments.len() == 1 {
            visit_mut::visit_path_mut(self, path);
        }
    }

    fn visit_item_use_mut(&mut self, _import: &mut syn::ItemUse) {}

    fn visit_impl_item_fn_mut(&mut self, method: &mut syn::ImplItemFn) {
        self.mark(&mut method.sig.ident, &[METHOD]);
        visit_mut::visit_impl_item_fn_mut(self, method);
    }

    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        self.mark(&mut call.method, &[METHOD]);
        self.visit_expr_mut(&mut call.receiver);
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        walk::visit_arguments(self, call);
    }
}

impl Program {
    pub fn new(mut items: Vec<Item>) -> Result<Self> {
        let mut declared = Declarations::default();
        items.iter_mut().for_each(|item| declared.visit_item_mut(item));
        let symbols: Vec<_> = declared.all.iter().cloned().collect();
        let mut program =
            Self { rivals: vec![BTreeSet::new(); symbols.len()], symbols, items: Vec::new() };
        for mut item in items {
            Marker(&declared.all).visit_item_mut(&mut item);
            let texts = text::words(item.into_token_stream());
            let name: String = texts.iter().take(3).map(|word| word.replace(' ', "_")).collect();
            let word =
                |text| program.symbols.binary_search(&text).map_or(Word::Fixed(text), Word::Symbol);
            let words: Vec<_> = texts.into_iter().map(word).collect();
            for function in
                words.chunk_by(|_, next| !matches!(next, Word::Fixed(text) if text == "fn"))
            {
                program.note_rivals_in(function, &declared.functions);
            }
            program.items.push((name, words));
        }
        program.note_global_rivals(&declared);
        Ok(program)
    }

    /// A local may take the letter of another that is not mentioned again. A function is in scope
    /// from the start, and a name that is never used may still clash with one bound beside it.
    fn note_rivals_in(&mut self, function: &[Word], functions: &BTreeSet<String>) {
        let mut spans = BTreeMap::new();
        for (place, word) in function.iter().enumerate() {
            if let &Word::Symbol(symbol) = word
                && self.symbols[symbol].starts_with(VALUE)
            {
                let first = if functions.contains(&self.symbols[symbol]) { 0 } else { place };
                spans
                    .entry(symbol)
                    .and_modify(|span: &mut [_; 2]| span[1] = place)
                    .or_insert([first, if first == 0 { place } else { usize::MAX }]);
            }
        }
        for (&symbol, [first, last]) in &spans {
            let overlapping = spans
                .iter()
                .filter(|(other, span)| **other != symbol && span[0] <= *last && *first <= span[1]);
            self.rivals[symbol].extend(overlapping.map(|(&other, _)| other));
        }
    }

    fn note_global_rivals(&mut self, declared: &Declarations) {
        let namespace = |symbol: &str| symbol.split("__").next().map(String::from);
        for (index, symbol) in self.symbols.iter().enumerate() {
            for (other_index, other) in self.symbols.iter().enumerate() {
                let is_either =
                    |set: &BTreeSet<String>| set.contains(symbol) || set.contains(other);
                let clashes =
                    match (namespace(symbol) == namespace(other), symbol.starts_with(VALUE)) {
                        (true, false) => true,
                        (true, true)
                            if declared.functions.contains(symbol)
                                && declared.functions.contains(other) =>
                        {
                            true
                        }
                        _ => {
                            is_either(&declared.unshadowable)
                                && ![symbol, other].iter().any(|name| name.starts_with(METHOD))
                        }
                    };
                if index != other_index && clashes {
                    self.rivals[index].insert(other_index);
                }
            }
        }
    }

    pub fn item_names(&self) -> Vec<&str> {
        self.items.iter().map(|item| &*item.0).collect()
    }

    pub fn text(&self, plan: &Plan) -> String {
        let mut text = String::new();
        for word in plan.order.iter().flat_map(|&item| &self.items[item].1) {
            match word {
                Word::Fixed(word) => text += word,
                Word::Symbol(symbol) => text.push(plan.letters[*symbol]),
            }
        }
        text
    }
}
