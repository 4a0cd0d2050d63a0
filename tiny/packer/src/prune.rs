//! Shorter ways to say the same: constants are folded, and what is unused or used once goes.

use quote::{ToTokens, quote};
use syn::{
    BinOp, Block, Expr, ImplItem, Item, Lit, Pat, Stmt, UnOp, parse_quote,
    visit_mut::{self, VisitMut},
};

use crate::walk::{EachBlock, EachExpression, mentions, name_of, unbraced};

pub fn simplify(items: &mut Vec<Item>) {
    loop {
        let before = quote!(#(#items)*).to_string();
        for item in items.iter_mut() {
            EachExpression(fold).visit_item_mut(item);
            EachBlock(tidy).visit_item_mut(item);
        }
        drop_unused(items);
        if quote!(#(#items)*).to_string() == before {
            return;
        }
    }
}

fn truth(expression: &Expr) -> Option<bool> {
    let Expr::Lit(syn::ExprLit { lit: Lit::Bool(truth), .. }) = expression else { return None };
    Some(truth.value)
}

fn number(expression: &Expr) -> Option<u64> {
    let Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) = expression else { return None };
    number.base10_parse().ok()
}

fn fold(expression: &mut Expr) {
    let folded = match &*expression {
        // Printing puts back the brackets that are needed.
        Expr::Paren(bracketed) => Some((*bracketed.expr).clone()),
        Expr::Block(block) => Some(unbraced(block.block.clone())),
        Expr::Binary(binary) => fold_binary(binary),
        Expr::Unary(syn::ExprUnary { op: UnOp::Not(_), expr, .. }) => {
            truth(expr).map(|truth| !truth).map(|truth| parse_quote!(#truth))
        }
        Expr::If(choice) => truth(&choice.cond).map(|truth| match &choice.else_branch {
            _ if truth => unbraced(choice.then_branch.clone()),
            Some((_, otherwise)) => (**otherwise).clone(),
            None => parse_quote!({}),
        }),
        // An optimised build wraps anyway.
        Expr::MethodCall(call) => {
            let (left, right) = (&call.receiver, &call.args);
            match &*call.method.to_string() {
                "wrapping_add" => Some(parse_quote!((#left) + (#right))),
                "wrapping_sub" => Some(parse_quote!((#left) - (#right))),
                "wrapping_mul" => Some(parse_quote!((#left) * (#right))),
                _ => None,
            }
        }
        // Text that is printed as it stands needs no format.
        Expr::Macro(call) => {
            let text = call
                .mac
                .tokens
                .to_string()
                .strip_prefix(r#""{}" , "#)
                .and_then(|rest| syn::parse_str::<syn::LitStr>(rest).ok());
            let name = &call.mac.path;
            text.filter(|text| !text.value().contains(['{', '}']))
                .map(|text| parse_quote!(#name!(#text)))
        }
        _ => None,
    };
    if let Some(folded) = folded {
        *expression = folded;
    }
    if let Expr::If(choice) = expression
        && let Some((_, otherwise)) = &mut choice.else_branch
        && !matches!(**otherwise, Expr::If(_) | Expr::Block(_))
    {
        **otherwise = parse_quote!({ #otherwise });
    }
}

fn fold_binary(syn::ExprBinary { left, op, right, .. }: &syn::ExprBinary) -> Option<Expr> {
    let (left, right) = (&**left, &**right);
    let literal = |value: Option<u64>| {
        let value = proc_macro2::Literal::u64_unsuffixed(value?);
        Some(parse_quote!(#value))
    };
    match (op, truth(left), truth(right), number(left), number(right)) {
        (BinOp::And(_), Some(false), ..) | (BinOp::Or(_), Some(true), ..) => Some(left.clone()),
        (BinOp::And(_), _, Some(true), ..) | (BinOp::Or(_), _, Some(false), ..) => {
            Some(left.clone())
        }
        (BinOp::And(_) | BinOp::Or(_), Some(_), ..) | (BinOp::Add(_), _, _, Some(0), _) => {
            Some(right.clone())
        }
        (BinOp::Add(_), _, _, Some(left), Some(right)) => literal(left.checked_add(right)),
        (BinOp::Sub(_), _, _, Some(left), Some(right)) => literal(left.checked_sub(right)),
        (BinOp::Mul(_), _, _, Some(left), Some(right)) => literal(left.checked_mul(right)),
        _ => None,
    }
}

fn tidy(block: &mut Block) {
    let statements = &mut block.stmts;
    for index in (0..statements.len()).rev() {
        let is_last = index + 1 == statements.len();
        match &mut statements[index] {
            // Its names could leak only into later statements.
            Stmt::Expr(Expr::Block(inner), end)
                if is_last
                    || !inner.block.stmts.iter().any(|one| matches!(one, Stmt::Local(_))) =>
            {
                let (mut inner, end) = (std::mem::take(&mut inner.block.stmts), *end);
                if let Some(Stmt::Expr(_, own_end @ None)) = inner.last_mut() {
                    *own_end = if is_last { end } else { Some(Default::default()) };
                }
                statements.splice(index..=index, inner);
            }
            Stmt::Expr(Expr::If(_) | Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_), end) => {
                *end = None
            }
            Stmt::Expr(expression, end) if is_last && gives_nothing(expression) => *end = None,
            Stmt::Expr(expression, end @ None)
                if !is_last && !matches!(expression, Expr::Block(_) | Expr::Match(_)) =>
            {
                *end = Some(Default::default());
            }
            Stmt::Macro(call) if is_last => call.semi_token = None,
            Stmt::Local(_) => drop_or_move(statements, index),
            _ => {}
        }
    }
}

fn gives_nothing(expression: &Expr) -> bool {
    match expression {
        Expr::Assign(_) | Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => true,
        Expr::Binary(binary) => {
            let operator = binary.op.to_token_stream().to_string();
            operator.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&*operator)
        }
        Expr::MethodCall(call) => call.method == "push",
        _ => false,
    }
}

/// A constant local that nothing uses goes. One that only the next statement uses, once, moves there.
/// Only calls on `self` and on iterators have effects in these programs, and they stay where they are.
fn drop_or_move(statements: &mut Vec<Stmt>, index: usize) {
    let Stmt::Local(syn::Local { pat: Pat::Ident(binding), init: Some(value), .. }) =
        &statements[index]
    else {
        return;
    };
    let (name, value) = (binding.ident.to_string(), (*value.expr).clone());
    let is_movable = binding.mutability.is_none()
        && mentions(&value, "self") == 0
        && !matches!(value, Expr::Closure(_));
    let uses: usize = statements[index + 1..].iter().map(|later| mentions(later, &name)).sum();
    let mut mover = Mover { name, value: Some(value) };
    if uses == 1 && is_movable {
        mover.visit_stmt_mut(&mut statements[index + 1]);
    }
    if uses == 0 && is_movable || mover.value.is_none() {
        statements.remove(index);
    }
}

/// It does not go where the value would be worked out again and again, or after other statements.
struct Mover {
    name: String,
    value: Option<Expr>,
}

impl VisitMut for Mover {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Closure(_) | Expr::While(_) => {}
            _ if name_of(expression).as_ref() == Some(&self.name) => {
                *expression = self.value.take().expect("the name is used once");
            }
            _ => visit_mut::visit_expr_mut(self, expression),
        }
    }

    fn visit_block_mut(&mut self, _block: &mut Block) {}
}

fn drop_unused(items: &mut Vec<Item>) {
    let all = quote!(#(#items)*);
    let is_used = |name: &syn::Ident, own: &dyn ToTokens| {
        name == "main" || mentions(&all, &name.to_string()) > mentions(&own, &name.to_string())
    };
    items.retain_mut(|item| match item {
        Item::Fn(function) => is_used(&function.sig.ident, function),
        Item::Static(table) => is_used(&table.ident, table),
        Item::Impl(block) => {
            block.items.retain(
                |item| !matches!(item, ImplItem::Fn(method) if !is_used(&method.sig.ident, method)),
            );
            true
        }
        _ => true,
    });
}
