//! A program's modules as one flat list of items, less all that only the readable build has.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use quote::ToTokens;
use syn::{
    Attribute, Block, Expr, ExprMatch, Item, Stmt, UseTree,
    visit_mut::{self, VisitMut},
};

pub fn has(attributes: &[Attribute], wanted: &str) -> bool {
    attributes.iter().any(|one| one.meta.to_token_stream().to_string().replace(' ', "") == wanted)
}

fn is_readable_only(attributes: &[Attribute]) -> bool {
    has(attributes, "cfg(not(packed))") || has(attributes, "cfg(test)")
}

/// Names must be unique across the modules.
pub fn items(path: &Path) -> Result<Vec<Item>> {
    let text = fs::read_to_string(path).with_context(|| path.display().to_string())?;
    let mut all = Vec::new();
    for mut item in syn::parse_file(&text).with_context(|| path.display().to_string())?.items {
        match &item {
            Item::Mod(module) if is_readable_only(&module.attrs) => {}
            Item::Mod(module) => {
                let named = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"));
                let named = named.and_then(|attribute| attribute.meta.require_name_value().ok());
                let file = match named {
                    Some(named) => {
                        syn::parse2::<syn::LitStr>(named.value.to_token_stream())?.value()
                    }
                    None => format!("{}.rs", module.ident),
                };
                all.extend(items(&path.with_file_name(file))?);
            }
            Item::Use(import) if !matches!(&import.tree, UseTree::Path(root) if root.ident == "std") =>
                {}
            _ => {
                let mut sieve = Sieve(Vec::new());
                sieve.visit_item_mut(&mut item);
                all.extend(sieve.0.into_iter().chain([item]));
            }
        }
    }
    Ok(all)
}

/// Drops readable-only statements and arms, and gathers the items that stand inside functions.
struct Sieve(Vec<Item>);

impl VisitMut for Sieve {
    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts.retain(|statement| match statement {
            Stmt::Item(item) => {
                self.0.push(item.clone());
                false
            }
            Stmt::Expr(Expr::If(branch), _) => !is_readable_only(&branch.attrs),
            _ => true,
        });
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_match_mut(&mut self, choice: &mut ExprMatch) {
        choice.arms.retain(|arm| !is_readable_only(&arm.attrs));
        visit_mut::visit_expr_match_mut(self, choice);
    }
}
