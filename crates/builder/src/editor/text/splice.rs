//! From a change of a value to the bytes that it replaces.
//!
//! Changes are made in rounds, each with one reading of the text. Those that touch only their own
//! value or their own lines share a round, so that moving a thousand nodes costs about what moving
//! one does.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::source::{Entry, Form};
use super::{Address, Source, Step, key};

/// The TOML to put at an address, or `None` to remove what is there.
pub(crate) type Change = (Address, Option<String>);

type Splice = (Range<usize>, String);

enum Plan {
    /// It cannot disturb another change.
    Apart(Vec<Splice>),
    /// It needs a round of its own, after which these changes are left to do.
    Alone(Vec<Splice>, Vec<Change>),
}

/// Makes `changes` in order. No two may be at the same address, or one within the other.
pub(crate) fn apply(text: &str, changes: Vec<Change>) -> String {
    let (mut text, mut pending) = (text.to_owned(), VecDeque::from(changes));
    while !pending.is_empty() {
        let (source, mut splices) = (Source::new(&text), Vec::new());
        while let Some(change) = pending.pop_front() {
            match source.plan(&change) {
                Plan::Apart(own) => {
                    splices.extend(own);
                    continue;
                }
                Plan::Alone(..) if !splices.is_empty() => pending.push_front(change),
                Plan::Alone(own, rest) => {
                    splices = own;
                    rest.into_iter().rev().for_each(|change| pending.push_front(change));
                }
            }
            break;
        }
        text = spliced(&text, splices);
    }
    text
}

/// Gives the last key of each address another name, wherever it is spelled out.
pub(crate) fn rename_keys(text: &str, names: &HashMap<Address, String>) -> String {
    let (source, mut splices) = (Source::new(text), Vec::new());
    for entry in &source.entries {
        for (depth, span) in &entry.keys {
            splices
                .extend(names.get(&entry.address[..=*depth]).map(|name| (span.clone(), key(name))));
        }
    }
    spliced(text, splices)
}

fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (range, new) in splices {
        result.extend([&text[done..range.start.max(done)], &new]);
        done = done.max(range.end);
    }
    result + &text[done..]
}

impl Source<'_> {
    fn plan(&self, change @ (address, value): &Change) -> Plan {
        let Some(value) = value else { return self.removal(address) };
        if let Some(entry) = self.entry(address).filter(|entry| entry.form != Form::Section) {
            return Plan::Apart(vec![(entry.value_start..entry.span.end, value.clone())]);
        }
        let around = &address[..address.len() - 1];
        let first = match address[around.len()] {
            // A list of `[[headers]]` can hold nothing but tables.
            Step::Index(_) if self.entry(around).is_none() => {
                vec![(around.to_vec(), Some(self.inline(around)))]
            }
            _ if self.under(address).next().is_some() => vec![(address.clone(), None)],
            _ => return self.insertion(address, value),
        };
        Plan::Alone(Vec::new(), first.into_iter().chain([change.clone()]).collect())
    }

    fn insertion(&self, address: &[Step], value: &str) -> Plan {
        let (around, newline) = (&address[..address.len() - 1], self.newline());
        let container = (0..address.len())
            .rev()
            .find_map(|length| self.entry(&address[..length]))
            .unwrap_or(&self.entries[0]);
        let (depth, mut children) =
            (container.address.len(), container.children.iter().map(|&child| &self.entries[child]));
        let written = |steps: &[Step]| {
            if let [Step::Index(_)] = steps {
                value.to_owned()
            } else {
                format!("{} = {value}", dotted(steps))
            }
        };
        if container.form != Form::Section {
            return Plan::Alone(
                self.append_inline(container, written(&address[depth..])),
                Vec::new(),
            );
        }
        // Dotted keys stay beside those that they have most in common with.
        let shared =
            |entry: &&Entry| entry.address.iter().zip(around).take_while(|(a, b)| a == b).count();
        let neighbour =
            if depth == around.len() { children.next_back() } else { children.max_by_key(shared) };
        let is_dotted = neighbour.as_ref().map_or(0, shared) > depth;
        if depth < around.len()
            && !is_dotted
            && around.iter().all(|step| matches!(step, Step::Key(_)))
        {
            let gap =
                if self.text.ends_with('\n') { newline.to_owned() } else { newline.repeat(2) };
            let section = format!(
                "{gap}[{}]{newline}{}{newline}",
                dotted(around),
                written(&address[around.len()..])
            );
            return Plan::Alone(vec![(self.text.len()..self.text.len(), section)], Vec::new());
        }
        let line = match neighbour.or(container.keys.first().map(|_| container)) {
            Some(before) => self.line_after(before, &written(&address[depth..])),
            None => (0..0, written(&address[depth..]) + newline),
        };
        if depth == around.len() {
            Plan::Apart(vec![line])
        } else {
            Plan::Alone(vec![line], Vec::new())
        }
    }

    fn append_inline(&self, container: &Entry, written: String) -> Vec<Splice> {
        let Some(last) = container.children.last().map(|&child| &self.entries[child]) else {
            let (inside, is_bare) =
                (container.value_start + 1, container.span.end - container.value_start == 2);
            return vec![(
                inside..inside,
                if is_bare && container.form == Form::Table {
                    format!(" {written} ")
                } else {
                    written
                },
            )];
        };
        let end = last.span.end..last.span.end;
        match (self.has_own_lines(last), last.comma) {
            (true, Some(_)) => vec![self.line_after(last, &(written + ","))],
            (true, None) => vec![(end, ",".to_owned()), self.line_after(last, &written)],
            (false, _) => vec![(end, format!(", {written}"))],
        }
    }

    fn removal(&self, address: &[Step]) -> Plan {
        let parent = |entry: &Entry| {
            entry.parent.map(|parent| &self.entries[parent]).filter(|it| it.form != Form::Section)
        };
        let outermost = Vec::from_iter(
            self.under(address)
                .filter(|entry| parent(entry).is_none_or(|it| !it.address.starts_with(address))),
        );
        let Some((entry, parent)) =
            outermost.first().and_then(|&first| Some((first, parent(first)?)))
        else {
            let lines =
                outermost.iter().map(|entry| (self.lines_of(entry), String::new())).collect();
            // The items after it get other indices.
            return if let Some(Step::Index(_)) = address.last() {
                Plan::Alone(lines, Vec::new())
            } else {
                Plan::Apart(lines)
            };
        };
        let Range { start, end } = entry.span;
        let range = match entry.comma {
            _ if self.has_own_lines(entry) => self.lines_of(entry),
            Some(comma) => {
                start..self.text.len() - self.text[comma + 1..].trim_start_matches(' ').len()
            }
            None => {
                let mut commas =
                    parent.children.iter().rev().filter_map(|&child| self.entries[child].comma);
                commas
                    .next()
                    .filter(|&comma| self.text[comma + 1..start].trim().is_empty())
                    .unwrap_or(start)..end
            }
        };
        Plan::Alone(
            vec![(range, String::new())],
            Vec::from_iter((outermost.len() > 1).then(|| (address.to_vec(), None))),
        )
    }

    fn newline(&self) -> &'static str {
        if self.text.split('\n').next().is_some_and(|line| line.ends_with('\r')) {
            "\r\n"
        } else {
            "\n"
        }
    }

    /// From the start of its first line to the start of the line after it and its comma.
    fn lines_of(&self, entry: &Entry) -> Range<usize> {
        let (start, end) = (entry.span.start, entry.comma.unwrap_or(entry.span.end));
        self.text[..start].rfind('\n').map_or(0, |at| at + 1)
            ..self.text[end..].find('\n').map_or(self.text.len(), |at| end + at + 1)
    }

    fn has_own_lines(&self, entry: &Entry) -> bool {
        let lines = self.lines_of(entry);
        let after =
            self.text[entry.comma.map_or(entry.span.end, |comma| comma + 1)..lines.end].trim();
        self.text[lines.start..entry.span.start].trim().is_empty()
            && (after.is_empty() || after.starts_with('#'))
    }

    /// A new line under `before`, which is indented as that is.
    fn line_after(&self, before: &Entry, line: &str) -> Splice {
        let (lines, newline) = (self.lines_of(before), self.newline());
        let indent = &self.text[lines.start..before.span.start];
        let line = match self.text[..lines.end].ends_with('\n') {
            true => [indent, line, newline],
            false => [newline, indent, line],
        };
        (lines.end..lines.end, line.concat())
    }
}

fn dotted(steps: &[Step]) -> String {
    let keys = steps
        .iter()
        .filter_map(|step| if let Step::Key(name) = step { Some(key(name)) } else { None });
    Vec::from_iter(keys).join(".")
}
