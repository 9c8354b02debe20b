//! The words that a hook may use and the names that it may declare.
//!
//! naga translates more than GLSL 3.30 and GLSL ES 3.00 have, so built-ins go by an allow-list.

use naga::keywords::wgsl::BUILTIN_IDENTIFIERS;
use naga::{Module, StructMember, TypeInner};

use super::Fault;
use super::tokens::Token;

/// The conformance suite runs each of these on every backend.
const PORTABLE_FUNCTIONS: &str = include_str!("portable_functions.txt");

/// What Daybook declares for hooks to use.
const PROVIDED: [&str; 5] = ["Vertex", "Fragment", "uniforms", "attributes", "sample_layer"];

/// How the rest of Daybook's names start.
const RESERVED_PREFIXES: [&str; 3] = ["db_", "Db", "DB_"];

/// naga recurses along chains of declarations that use each other.
const MAX_DECLARATIONS: usize = 256;

/// A source whose words have been checked.
pub(super) struct Declarations<'a> {
    tokens: &'a [Token<'a>],
    /// Where in `tokens` the name of each module-level declaration is.
    names: Vec<usize>,
}

/// A member of a struct, with the place to point at if it is wrong.
pub(super) struct Field<'a> {
    pub(super) name: Token<'a>,
    pub(super) member: &'a StructMember,
}

impl<'a> Declarations<'a> {
    pub(super) fn contains(&self, name: &str) -> bool {
        self.tokens_from(name).is_some()
    }

    /// The fields of the struct `name`; none if it is not declared.
    pub(super) fn fields(&self, module: &'a Module, name: &str) -> Vec<Field<'a>> {
        let declared = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
        let (Some(tokens), Some(TypeInner::Struct { members, .. })) =
            (self.tokens_from(name), declared.map(|(_, ty)| &ty.inner))
        else {
            return Vec::new();
        };
        let names = tokens.windows(2).filter(|pair| pair[1].text == ":").map(|pair| pair[0]);
        names.zip(members).map(|(name, member)| Field { name, member }).collect()
    }

    fn tokens_from(&self, name: &str) -> Option<&'a [Token<'a>]> {
        self.names.iter().map(|&at| &self.tokens[at..]).find(|tokens| tokens[0].text == name)
    }
}

pub(super) fn check<'a>(tokens: &'a [Token<'a>]) -> Result<Declarations<'a>, Fault> {
    let text_at = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let mut names = Vec::new();
    let mut open_braces = 0;
    for (index, &token) in tokens.iter().enumerate() {
        let (word, next) = (token.text, text_at(index + 1));
        match word {
            "{" => open_braces += 1,
            "}" => open_braces -= 1,
            "@" if !matches!(next, "location" | "must_use") => {
                return Err(token.fault(refusal_of_attribute(next)));
            }
            "enable" | "requires" | "diagnostic" | "override" => {
                return Err(token.fault(format!("`{word}` is not available in a hook")));
            }
            "fn" | "struct" | "const" | "alias" | "var" if open_braces == 0 => {
                if word == "var" && text_at(index + 2) != "private" {
                    return Err(token.fault(BINDINGS_ARE_DAYBOOKS));
                }
                let at = index + if word == "var" { 4 } else { 1 };
                if let Some(&name) = tokens.get(at) {
                    check_declaration(word, name)?;
                    names.push(at);
                }
                if names.len() > MAX_DECLARATIONS {
                    return Err(
                        token.fault(format!("a hook has at most {MAX_DECLARATIONS} declarations"))
                    );
                }
            }
            _ if next == "(" && BUILTIN_IDENTIFIERS.contains(&word) && !is_portable(word) => {
                return Err(token.fault(format!("`{word}` is not available on every backend")));
            }
            _ => {}
        }
    }
    Ok(Declarations { tokens, names })
}

const BINDINGS_ARE_DAYBOOKS: &str =
    "a hook's only globals are `var<private>`: use `struct Uniforms` and `sample_layer` instead";

fn refusal_of_attribute(name: &str) -> String {
    match name {
        "group" | "binding" => BINDINGS_ARE_DAYBOOKS.to_owned(),
        "vertex" | "fragment" => format!("a hook is a plain `fn {name}`, without `@{name}`"),
        _ => format!("`@{name}` is not available in a hook"),
    }
}

fn check_declaration(keyword: &str, name: Token<'_>) -> Result<(), Fault> {
    let text = name.text;
    let complaint = match text {
        "vertex" | "fragment" if keyword != "fn" => "must be a function",
        "Uniforms" | "Attributes" if keyword != "struct" => "must be a struct",
        _ if PROVIDED.contains(&text) => "is declared by Daybook",
        _ if RESERVED_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) => {
            "is reserved: names that start with `db_`, `Db` or `DB_` are Daybook's"
        }
        // WGSL allows this, but it would change the meaning of Daybook's part of the program.
        _ if BUILTIN_IDENTIFIERS.contains(&text) || is_vector_or_matrix(text) => {
            "would hide the built-in of that name"
        }
        _ => return Ok(()),
    };
    Err(name.fault(format!("`{text}` {complaint}")))
}

fn is_portable(builtin: &str) -> bool {
    matches!(builtin, "bool" | "i32" | "u32" | "f32" | "array")
        || is_vector_or_matrix(builtin)
        || PORTABLE_FUNCTIONS.split_whitespace().any(|portable| portable == builtin)
}

fn is_vector_or_matrix(word: &str) -> bool {
    let generic = word.strip_suffix(['f', 'h', 'i', 'u']).unwrap_or(word);
    (word.starts_with("vec") || word.starts_with("mat")) && BUILTIN_IDENTIFIERS.contains(&generic)
}
