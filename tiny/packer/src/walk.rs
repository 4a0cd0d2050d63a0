//! Ways through a syntax tree.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{
    Block, Expr, Macro,
    visit_mut::{self, VisitMut},
};

/// Visits the arguments of a macro, which are all expressions in these programs.
pub fn visit_arguments(visitor: &mut impl VisitMut, call: &mut Macro) {
    let arguments = &call.tokens;
    if let Ok(mut list) = syn::parse2::<Expr>(quote!([#arguments])) {
        visitor.visit_expr_mut(&mut list);
        if let Some(TokenTree::Group(brackets)) = list.into_token_stream().into_iter().next() {
            call.tokens = brackets.stream();
        }
    }
}

/// Changes each expression, after those inside it.
pub struct EachExpression<F>(pub F);

impl<F: FnMut(&mut Expr)> VisitMut for EachExpression<F> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        (self.0)(expression);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        visit_arguments(self, call);
    }
}

/// Changes each block, after those inside it.
pub struct EachBlock<F>(pub F);

impl<F: FnMut(&mut Block)> VisitMut for EachBlock<F> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        (self.0)(block);
    }
}

/// The name of an expression that is just a name.
pub fn name_of(expression: &Expr) -> Option<String> {
    let Expr::Path(path) = expression else { return None };
    path.path.get_ident().map(ToString::to_string)
}

/// How often a word stands in some code.
pub fn mentions(code: &impl ToTokens, word: &str) -> usize {
    fn count(tokens: TokenStream, word: &str) -> usize {
        let of_token = |token| match token {
            TokenTree::Group(group) => count(group.stream(), word),
            TokenTree::Ident(name) => usize::from(name == word),
            _ => 0,
        };
        tokens.into_iter().map(of_token).sum()
    }
    count(code.to_token_stream(), word)
}

/// A block as an expression, without its braces if it needs none.
pub fn unbraced(block: Block) -> Expr {
    match &block.stmts[..] {
        [syn::Stmt::Expr(only, None)] => only.clone(),
        _ => syn::parse_quote!(#block),
    }
}
