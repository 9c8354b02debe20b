//! The registry as text: help for a terminal, and the reference page.

use std::fmt::{self, Write};

use super::{Kind, Param, Registry, Type};

/// A choice of more words than this, such as a key, shows only its first few.
const MAX_CHOICES_SHOWN: usize = 16;

impl Registry {
    /// The reference of every kind, as a Markdown page.
    pub fn reference(&self) -> String {
        let mut page = String::new();
        self.write_reference(&mut page).expect("a string takes any text");
        page
    }

    fn write_reference(&self, page: &mut String) -> fmt::Result {
        writeln!(page, "# Node reference\n")?;
        writeln!(page, "Every kind of node that a [scene file](scenes.md) can use. This page is")?;
        writeln!(page, "the output of `daybook nodes --markdown`.\n")?;
        writeln!(page, "| Type | Kinds |\n|---|---|")?;
        let groups = self.by_type();
        for (heading, kinds) in &groups {
            let links = kinds.iter().map(|kind| format!("[{0}](#{0})", kind.name()));
            writeln!(page, "| {heading} | {} |", links.collect::<Vec<_>>().join(", "))?;
        }
        for (heading, kinds) in &groups {
            writeln!(page, "\n## {heading} kinds")?;
            for kind in kinds {
                writeln!(page, "\n### {}\n\n{}", kind.name(), kind.help())?;
                if !kind.params().is_empty() {
                    writeln!(
                        page,
                        "\n| Parameter | Type | Default | Meaning |\n|---|---|---|---|"
                    )?;
                }
                for param in kind.params() {
                    let (name, param_type) = (param.name(), param.param_type());
                    let (default, help) = (default(param), explained(param).replace('|', "\\|"));
                    writeln!(page, "| `{name}` | `{param_type}` | {default} | {help} |")?;
                }
            }
        }
        Ok(())
    }

    fn by_type(&self) -> Vec<(String, Vec<&Kind>)> {
        let mut kinds: Vec<_> = self.kinds().iter().collect();
        kinds.sort_by_key(|kind| (kind.output().is_none(), kind.output()));
        let groups = kinds.chunk_by(|a, b| a.output() == b.output());
        groups.map(|group| (heading(group[0].output()), group.to_vec())).collect()
    }
}

fn heading(output: Option<Type>) -> String {
    let mut heading = output.map_or("other".to_owned(), |output| output.to_string());
    heading[..1].make_ascii_uppercase();
    heading
}

fn default(param: &Param) -> String {
    match param.default_text {
        "" if param.is_required() => "required".to_owned(),
        "" => "optional".to_owned(),
        text => format!("`{text}`"),
    }
}

/// The help, and the words to choose from.
fn explained(param: &Param) -> String {
    let words = param.param_type().choices();
    match words.len() {
        0 => param.help().to_owned(),
        1..=MAX_CHOICES_SHOWN => format!("{} One of `{}`.", param.help(), words.join("`, `")),
        all => format!("{} One of {all}, such as `{}`.", param.help(), words[..3].join("`, `")),
    }
}

/// A line for each kind, by type.
impl fmt::Display for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.kinds().iter().map(|kind| kind.name().len()).max().unwrap_or(0);
        for (heading, kinds) in self.by_type() {
            writeln!(f, "{heading}:")?;
            for kind in kinds {
                let first_sentence = kind.help().split(". ").next().unwrap_or_default();
                writeln!(f, "  {:width$}  {}", kind.name(), first_sentence.trim_end_matches('.'))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let output = self.output().map_or("any type".to_owned(), |output| output.to_string());
        writeln!(f, "{} -> {output}\n{}", self.name(), self.help())?;
        for param in self.params() {
            write!(f, "\n  {}: {}", param.name(), param.param_type())?;
            match param.default_text {
                "" => writeln!(f, " ({})", default(param))?,
                text => writeln!(f, " = {text}")?,
            }
            writeln!(f, "      {}", explained(param))?;
        }
        Ok(())
    }
}
