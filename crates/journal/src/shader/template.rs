//! Just enough of a preprocessor to keep every variant of the shaders in readable WGSL files.
//!
//! | Text | Means |
//! |---|---|
//! | `#if A \|\| B`, `#else`, `#end` | lines that depend on flags |
//! | `#for list`, `#end` | lines that repeat, with the names of each item in scope |
//! | `$NAME` | a value, which is never read as template again |
//! | `$LOCATION` | 0, 1, 2 and so on |

/// The names that a template can use.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) flags: Vec<(&'static str, bool)>,
    pub(super) values: Vec<(&'static str, String)>,
    pub(super) lists: Vec<(&'static str, Vec<Scope>)>,
}

pub(super) fn expand(template: &str, scope: &Scope) -> String {
    let mut expansion = Expansion { scopes: vec![scope], text: String::new(), locations: 0 };
    expansion.add_lines(&template.lines().collect::<Vec<_>>());
    expansion.text
}

struct Expansion<'a> {
    /// The innermost is last.
    scopes: Vec<&'a Scope>,
    text: String,
    locations: u32,
}

impl<'a> Expansion<'a> {
    fn add_lines(&mut self, mut lines: &[&str]) {
        while let Some((line, rest)) = lines.split_first() {
            lines = match line.trim().split_once(' ') {
                Some(("#if", condition)) => {
                    let [then, otherwise, after] = split_block(rest);
                    let is_set = |name| *self.find(name, |scope| &scope.flags);
                    self.add_lines(if condition.split(" || ").any(is_set) {
                        then
                    } else {
                        otherwise
                    });
                    after
                }
                Some(("#for", list)) => {
                    let [body, _, after] = split_block(rest);
                    for item in self.find(list, |scope| &scope.lists) {
                        self.scopes.push(item);
                        self.add_lines(body);
                        self.scopes.pop();
                    }
                    after
                }
                _ => {
                    self.add_text(line);
                    rest
                }
            };
        }
    }

    fn add_text(&mut self, mut line: &str) {
        while let Some((before, after)) = line.split_once('$') {
            line = after.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '_');
            self.text += before;
            match &after[..after.len() - line.len()] {
                "LOCATION" => {
                    self.text += &self.locations.to_string();
                    self.locations += 1;
                }
                name => self.text += self.find::<String>(name, |scope| &scope.values),
            }
        }
        self.text += line;
        self.text.push('\n');
    }

    fn find<T>(
        &self,
        name: &str,
        table: impl Fn(&'a Scope) -> &'a Vec<(&'static str, T)>,
    ) -> &'a T {
        let mut entries = self.scopes.iter().rev().flat_map(|scope| table(scope));
        let entry = entries.find(|(key, _)| *key == name);
        &entry.unwrap_or_else(|| panic!("a shader template uses the unknown name {name}")).1
    }
}

/// The lines up to a block's `#else`, those up to its `#end`, and those after it.
fn split_block<'a, 'b>(lines: &'a [&'b str]) -> [&'a [&'b str]; 3] {
    let (mut depth, mut else_at) = (0, None);
    for (index, line) in lines.iter().enumerate() {
        match line.split_whitespace().next() {
            Some("#if" | "#for") => depth += 1,
            Some("#else") if depth == 0 => else_at = Some(index),
            Some("#end") if depth == 0 => {
                let otherwise = else_at.map_or(index, |at| at + 1)..index;
                return [
                    &lines[..else_at.unwrap_or(index)],
                    &lines[otherwise],
                    &lines[index + 1..],
                ];
            }
            Some("#end") => depth -= 1,
            _ => {}
        }
    }
    panic!("a shader template lacks an #end")
}
