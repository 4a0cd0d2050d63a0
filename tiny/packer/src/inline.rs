//! Names that are there only for the reader give way to what they stand for.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use quote::ToTokens;
use syn::{
    Block, Expr, FnArg, ImplItem, Item, Pat, Signature, Type,
    visit_mut::{self, VisitMut},
};

use crate::{
    load::has,
    walk::{EachExpression, mentions, name_of, unbraced},
};

/// An array's alias that is used this often is shorter than the array.
const WORTHWHILE_USES: usize = 5;

/// Replaces names by expressions, in expressions and in the arms of a `match`.
struct Substitution<'a>(&'a BTreeMap<String, Expr>);

impl VisitMut for Substitution<'_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match name_of(expression).and_then(|name| self.0.get(&name)) {
            Some(value) => *expression = value.clone(),
            None => visit_mut::visit_expr_mut(self, expression),
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        if let Some(Expr::Lit(value)) = self.0.get(&arm.pat.to_token_stream().to_string()) {
            arm.pat = Pat::Lit(value.clone());
        }
        visit_mut::visit_arm_mut(self, arm);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        crate::walk::visit_arguments(self, call);
    }
}

/// Every `const`. Those named in `without` become `false`.
pub fn constants(items: &mut Vec<Item>, without: &[String]) -> Result<()> {
    let mut values = BTreeMap::new();
    for item in items.extract_if(.., |item| matches!(item, Item::Const(_))) {
        let Item::Const(constant) = item else { continue };
        let name = constant.ident.to_string();
        ensure!(
            values.insert(name.clone(), *constant.expr).is_none(),
            "there are two constants named {name}"
        );
    }
    for name in without {
        let is_switch = values.get(name).is_some_and(|value| mentions(value, "true") == 1);
        ensure!(is_switch, "there is no feature named {name}");
        values.insert(name.clone(), syn::parse_quote!(false));
    }
    while values.values().any(|value| values.keys().any(|name| mentions(value, name) > 0)) {
        let known = values.clone();
        values.values_mut().for_each(|value| Substitution(&known).visit_expr_mut(value));
    }
    items.iter_mut().for_each(|item| Substitution(&values).visit_item_mut(item));
    Ok(())
}

/// Every function that is marked `#[inline(always)]`.
pub fn functions(items: &mut Vec<Item>) -> Result<()> {
    while let Some((signature, body)) = take_marked(items) {
        let name = &signature.ident;
        ensure!(mentions(&body, "return") == 0, "{name} returns early, so it cannot be inlined");
        let mut fault = Ok(());
        let mut replace_call = |expression: &mut Expr| {
            let arguments = match &*expression {
                Expr::Call(call) if name_of(&call.func).is_some_and(|called| *name == called) => {
                    &call.args
                }
                Expr::MethodCall(call)
                    if call.method == *name
                        && name_of(&call.receiver).as_deref() == Some("self") =>
                {
                    &call.args
                }
                _ => return,
            };
            match expand(&signature, body.clone(), arguments.iter()) {
                Ok(expanded) => *expression = expanded,
                Err(cause) => fault = Err(cause),
            }
        };
        items.iter_mut().for_each(|item| EachExpression(&mut replace_call).visit_item_mut(item));
        fault?;
    }
    Ok(())
}

fn take_marked(items: &mut Vec<Item>) -> Option<(Signature, Block)> {
    const MARK: &str = "inline(always)";
    let mut marked = items
        .extract_if(.., |item| matches!(item, Item::Fn(function) if has(&function.attrs, MARK)));
    if let Some(Item::Fn(function)) = marked.next() {
        return Some((function.sig, *function.block));
    }
    drop(marked);
    items.iter_mut().find_map(|item| {
        let Item::Impl(block) = item else { return None };
        let is_marked =
            |item: &mut ImplItem| matches!(item, ImplItem::Fn(method) if has(&method.attrs, MARK));
        let ImplItem::Fn(method) = block.items.extract_if(.., is_marked).next()? else {
            return None;
        };
        Some((method.sig, method.block))
    })
}

/// Each argument is evaluated wherever its parameter stood, so it must have no effects.
fn expand<'a>(
    signature: &Signature,
    mut body: Block,
    arguments: impl Iterator<Item = &'a Expr>,
) -> Result<Expr> {
    let parameters = signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(parameter.pat.to_token_stream().to_string()),
        FnArg::Receiver(_) => None,
    });
    let locals = crate::symbols::bindings(&mut body);
    let mut values = BTreeMap::new();
    for (parameter, argument) in parameters.zip(arguments) {
        let argument = if let Expr::Reference(borrow) = argument { &borrow.expr } else { argument };
        if name_of(argument).as_ref() != Some(&parameter) {
            let clash =
                locals.iter().find(|&local| *local == parameter || mentions(argument, local) > 0);
            ensure!(
                clash.is_none(),
                "inlining {} would confuse two things named {clash:?}",
                signature.ident
            );
            values.insert(parameter, argument.clone());
        }
    }
    Substitution(&values).visit_block_mut(&mut body);
    Ok(unbraced(body))
}

/// Every alias that does not pay for itself.
pub fn types(items: &mut Vec<Item>) {
    struct Expansion(syn::ItemType);

    impl VisitMut for Expansion {
        fn visit_type_mut(&mut self, kind: &mut Type) {
            if matches!(kind, Type::Path(path) if path.path.is_ident(&self.0.ident)) {
                kind.clone_from(&self.0.ty);
            }
            visit_mut::visit_type_mut(self, kind);
        }
    }

    let is_wasteful = |items: &[Item], alias: &syn::ItemType| {
        let uses: usize = items.iter().map(|item| mentions(item, &alias.ident.to_string())).sum();
        uses < WORTHWHILE_USES || !matches!(*alias.ty, Type::Array(_))
    };
    while let Some(place) =
        items.iter().position(|item| matches!(item, Item::Type(alias) if is_wasteful(items, alias)))
    {
        let Item::Type(alias) = items.remove(place) else { continue };
        let mut expansion = Expansion(alias);
        items.iter_mut().for_each(|item| expansion.visit_item_mut(item));
    }
}

/// Every struct becomes a tuple struct, whose fields need no names. No two may share a field's name,
/// and each literal must list the fields in their order.
pub fn fields(items: &mut [Item]) {
    let mut places = BTreeMap::new();
    for item in items.iter_mut() {
        if let Item::Struct(syn::ItemStruct { ident, fields, .. }) = &*item {
            places.extend(fields.iter().flat_map(|field| field.ident.clone()).zip(0..));
            let types = fields.iter().map(|field| &field.ty);
            *item = syn::parse_quote!(struct #ident(#(#types),*););
        }
    }
    let mut renumber = |expression: &mut Expr| match expression {
        Expr::Field(syn::ExprField { member, .. }) => {
            if let syn::Member::Named(name) = &*member {
                *member = places.get(name).map_or(member.clone(), |&place: &usize| place.into());
            }
        }
        Expr::Struct(syn::ExprStruct { path, fields, .. }) => {
            let values = fields.iter().map(|field| &field.expr);
            *expression = syn::parse_quote!(#path(#(#values),*));
        }
        _ => {}
    };
    items.iter_mut().for_each(|item| EachExpression(&mut renumber).visit_item_mut(item));
}
