//! Tokens as the shortest text that means the same.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::Lit;

/// Neighbours that would read as one operator, or as a comment.
const MUST_STAY_APART: [&str; 9] = ["<-", "&&", "||", "//", "/*", "<<", ">=", "==", "!="];

/// The words, with a space as a word of its own where one is needed. Attributes, `pub` and commas
/// that end a list are left out.
pub fn words(tokens: TokenStream) -> Vec<String> {
    let mut words = Vec::new();
    flatten(tokens, &mut words);
    let mut spaced = Vec::<String>::new();
    for word in words {
        let is_wordy = |c: char| c.is_alphanumeric() || c == '_';
        if let Some(last) = spaced.last() {
            let edge: String = last.chars().last().into_iter().chain(word.chars().next()).collect();
            let closes_generics = last == ">" && word == "=";
            if edge.chars().all(is_wordy) || MUST_STAY_APART.contains(&&*edge) && !closes_generics {
                spaced.push(" ".into());
            }
        }
        spaced.push(word);
    }
    spaced
}

fn flatten(tokens: TokenStream, words: &mut Vec<String>) {
    let (mut tokens, mut is_joined) = (tokens.into_iter().peekable(), false);
    while let Some(token) = tokens.next() {
        let joins = std::mem::take(&mut is_joined);
        match token {
            TokenTree::Punct(mark) if mark.as_char() == '#' => drop(tokens.next()),
            TokenTree::Punct(mark) if mark.as_char() == ',' && tokens.peek().is_none() => {}
            TokenTree::Punct(mark) => {
                is_joined = mark.spacing() == Spacing::Joint;
                match words.last_mut() {
                    Some(operator) if joins => operator.push(mark.as_char()),
                    _ => words.push(mark.to_string()),
                }
            }
            TokenTree::Ident(name) => words.extend((name != "pub").then(|| name.to_string())),
            TokenTree::Literal(literal) => words.push(shortest(Lit::new(literal))),
            TokenTree::Group(group) => {
                let [open, close] = match group.delimiter() {
                    Delimiter::Parenthesis => ["(", ")"],
                    Delimiter::Bracket => ["[", "]"],
                    Delimiter::Brace | Delimiter::None => ["{", "}"],
                };
                words.push(open.into());
                flatten(group.stream(), words);
                words.push(close.into());
            }
        }
    }
}

fn shortest(literal: Lit) -> String {
    match literal {
        Lit::Int(number) => format!("{}{}", number.base10_digits(), number.suffix()),
        Lit::Str(text) => {
            format!("\"{}\"", text.value().replace('\\', "\\\\").replace('"', "\\\""))
        }
        other => quote::ToTokens::into_token_stream(other).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_spaces_that_matter_are_kept() {
        let tokens = quote::quote! {
            /// Why.
            pub fn f(a: u8,) -> bool { a < -0x10 && a & &1_000 >= "\x41\"" }
        };
        assert_eq!(words(tokens).concat(), r#"fn f(a:u8)->bool{a< -16&&a& &1000>="A\""}"#);
    }
}
