//! From text to terms, by recursive descent.

use super::{Expression, Function, Operator, Problem, Term};
use crate::wording::quoted;
use crate::{Scene, SceneErrorKind};

/// From the loosest to the tightest. Within a level, a symbol comes before any that it begins with.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("||", Operator::Or)],
    &[("&&", Operator::And)],
    &[
        ("==", Operator::Equal),
        ("!=", Operator::Unequal),
        ("<=", Operator::AtMost),
        (">=", Operator::AtLeast),
        ("<", Operator::Less),
        (">", Operator::Greater),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];
const COMPARISONS: usize = 2;

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether an expression can refer to this.
pub(crate) fn is_name(text: &str) -> bool {
    text.chars().all(is_in_name) && text.starts_with(|first: char| !first.is_ascii_digit())
}

fn too_large(message: String) -> Problem {
    Problem { kind: SceneErrorKind::TooLarge, message }
}

impl Expression {
    pub(crate) fn parse(text: &str) -> Result<Self, Problem> {
        let (length, limit) = (text.len(), Scene::MAX_EXPRESSION_BYTES);
        if length > limit {
            return Err(too_large(format!(
                "the expression has {length} bytes, and the limit is {limit}"
            )));
        }
        let mut parser = Parser { rest: text.trim_start(), names: Vec::new(), depth: 0 };
        let root = parser.level(0)?;
        if parser.rest.is_empty() {
            Ok(Self { root, names: parser.names })
        } else {
            Err(parser.expected("an operator"))
        }
    }
}

struct Parser<'a> {
    /// It never starts with a space.
    rest: &'a str,
    names: Vec<String>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn skip(&mut self, symbol: &str) -> bool {
        let is_next = self.rest.starts_with(symbol);
        self.take(if is_next { symbol.len() } else { 0 });
        is_next
    }

    fn expected(&self, what: &str) -> Problem {
        match self.rest {
            "" => Problem::new(format!("{what} is missing at the end")),
            rest => Problem::new(format!("there must be {what} before {}", quoted(rest))),
        }
    }

    fn close(&mut self) -> Result<(), Problem> {
        if self.skip(")") { Ok(()) } else { Err(self.expected("a `)`")) }
    }

    fn level(&mut self, level: usize) -> Result<Term, Problem> {
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        let (first, mut rest) = (self.level(level + 1)?, Vec::new());
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.skip(symbol)) {
            rest.push((operator, self.level(level + 1)?));
        }
        match rest.len() {
            0 => Ok(first),
            2.. if level == COMPARISONS => {
                Err(Problem::new("comparisons must be joined with `&&`, as in `a < b && b < c`"))
            }
            _ => Ok(Term::Chain(Box::new(first), rest)),
        }
    }

    /// Every way to nest comes through here. A sign applies after a power, so `-2 ^ 2` is -4.
    fn signed(&mut self) -> Result<Term, Problem> {
        self.depth += 1;
        if self.depth > Scene::MAX_EXPRESSION_DEPTH {
            let limit = Scene::MAX_EXPRESSION_DEPTH;
            return Err(too_large(format!("the expression is nested past the limit of {limit}")));
        }
        let term = if self.skip("-") {
            Term::Negative(Box::new(self.signed()?))
        } else if self.skip("!") {
            Term::Not(Box::new(self.signed()?))
        } else if self.skip("+") {
            self.signed()?
        } else {
            let base = self.atom()?;
            if self.skip("^") {
                Term::Chain(Box::new(base), vec![(Operator::Power, self.signed()?)])
            } else {
                base
            }
        };
        self.depth -= 1;
        Ok(term)
    }

    fn atom(&mut self) -> Result<Term, Problem> {
        if self.skip("(") {
            let term = self.level(0)?;
            return self.close().map(|()| term);
        }
        if self.rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return self.number();
        }
        let name = self
            .take(self.rest.find(|character| !is_in_name(character)).unwrap_or(self.rest.len()));
        if name.is_empty() {
            return Err(self.expected("a number or a name"));
        }
        if self.skip("(") {
            return self.call(name);
        }
        let place = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
        self.names.extend((place == self.names.len()).then(|| name.to_owned()));
        Ok(Term::Name(place))
    }

    fn number(&mut self) -> Result<Term, Problem> {
        let ends = |&(at, character): &(usize, char)| {
            let is_sign_of_exponent =
                matches!(character, '+' | '-') && self.rest[..at].ends_with(['e', 'E']);
            !(is_in_name(character) || character == '.' || is_sign_of_exponent)
        };
        let word =
            self.take(self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at));
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        number
            .map(Term::Number)
            .ok_or_else(|| Problem::new(format!("{} is not a number", quoted(word))))
    }

    fn call(&mut self, name: &str) -> Result<Term, Problem> {
        let mut terms = vec![self.level(0)?];
        while self.skip(",") {
            terms.push(self.level(0)?);
        }
        self.close()?;
        match name {
            "if" => terms
                .try_into()
                .map(Term::If)
                .map_err(|_| Problem::new("`if` takes a test and two numbers")),
            _ => Ok(Term::Call(Function::find(name, terms.len())?, terms)),
        }
    }
}
