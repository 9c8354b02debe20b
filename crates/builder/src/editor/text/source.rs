//! Where each thing is written in a TOML text.

use std::collections::HashMap;
use std::ops::Range;

use toml_parser::parser::{Event, EventKind, parse_document};

use super::{Address, Step, inline_list, inline_table, within};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// A `[header]` with the lines under it, or the lines before the first.
    #[default]
    Section,
    Table,
    List,
    Scalar,
}

/// A header, a key with its value, or an item of a list. All ranges are of bytes.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub(super) address: Address,
    pub(super) form: Form,
    /// Each key that it spells out, with its place in the address.
    pub(super) keys: Vec<(usize, Range<usize>)>,
    pub(super) span: Range<usize>,
    /// Where the value starts, within the span.
    pub(super) value_start: usize,
    pub(super) comma: Option<usize>,
    /// The entry that it is written in. Sections have none.
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
}

pub(crate) struct Source<'a> {
    pub(super) text: &'a str,
    /// In the order of the text. The first is the top of the file.
    pub(super) entries: Vec<Entry>,
    by_address: HashMap<Address, usize>,
}

impl<'a> Source<'a> {
    /// `text` must be TOML.
    pub(crate) fn new(text: &'a str) -> Self {
        let (lexed, mut events) = (toml_parser::Source::new(text), Vec::<Event>::new());
        parse_document(&lexed.lex().into_vec(), &mut events, &mut ());
        let mut reader =
            Reader { entries: vec![Entry::default()], open: vec![0], ..Reader::default() };
        for event in events {
            let span = event.span().start()..event.span().end();
            if event.kind() == EventKind::SimpleKey {
                let mut key = String::new();
                lexed.get(event).inspect(|raw| raw.decode_key(&mut key, &mut ()));
                reader.keys.push((key, span));
            } else {
                reader.take(event.kind(), span);
            }
        }
        let by_address =
            reader.entries.iter().map(|entry| entry.address.clone()).zip(0..).collect();
        Self { text, entries: reader.entries, by_address }
    }

    pub(super) fn entry(&self, address: &[Step]) -> Option<&Entry> {
        self.by_address.get(address).map(|&index| &self.entries[index])
    }

    /// All that is written of the value at `address`.
    pub(super) fn under<'s>(&'s self, address: &'s [Step]) -> impl Iterator<Item = &'s Entry> {
        self.entries.iter().filter(move |entry| entry.address.starts_with(address))
    }

    /// The value at `address` as one piece of TOML, spelled as it is here.
    pub(crate) fn inline(&self, address: &[Step]) -> String {
        if let Some(entry) = self.entry(address).filter(|entry| entry.form != Form::Section) {
            return self.text[entry.value_start..entry.span.end].to_owned();
        }
        let mut steps = Vec::new();
        for step in self.under(address).filter_map(|entry| entry.address.get(address.len())) {
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
        let value = |step: &Step| self.inline(&within(address, step.clone()));
        if let [Step::Index(_), ..] = steps[..] {
            return inline_list(steps.into_iter().map(value));
        }
        inline_table(steps.into_iter().filter_map(|step| match step {
            Step::Key(key) => Some((&**key, value(step))),
            Step::Index(_) => None,
        }))
    }
}

#[derive(Default)]
struct Reader {
    entries: Vec<Entry>,
    /// The section, and then the tables and lists that have yet to close.
    open: Vec<usize>,
    keys: Vec<(String, Range<usize>)>,
    header_start: usize,
    /// How many `[[headers]]` each list has had.
    lengths: HashMap<Address, usize>,
}

impl Reader {
    fn take(&mut self, kind: EventKind, span: Range<usize>) {
        let innermost = self.open.last().copied().unwrap_or(0);
        match kind {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => self.header_start = span.start,
            EventKind::StdTableClose => self.header(span.end, false),
            EventKind::ArrayTableClose => self.header(span.end, true),
            EventKind::Scalar => self.value(Form::Scalar, span, innermost),
            EventKind::InlineTableOpen => self.value(Form::Table, span, innermost),
            EventKind::ArrayOpen => self.value(Form::List, span, innermost),
            EventKind::InlineTableClose | EventKind::ArrayClose => {
                self.entries[innermost].span.end = span.end;
                self.open.pop();
            }
            EventKind::ValueSep => {
                if let Some(&last) = self.entries[innermost].children.last() {
                    self.entries[last].comma = Some(span.start);
                }
            }
            _ => {}
        }
    }

    fn header(&mut self, end: usize, is_item: bool) {
        let (mut entry, count) =
            (Entry { span: self.header_start..end, ..Entry::default() }, self.keys.len());
        for (key, span) in self.keys.drain(..) {
            entry.keys.push((entry.address.len(), span));
            entry.address.push(Step::Key(key.into()));
            if is_item && entry.keys.len() == count {
                *self.lengths.entry(entry.address.clone()).or_default() += 1;
            }
            // A header that passes through a list of tables means the last of them.
            entry
                .address
                .extend(self.lengths.get(&entry.address).map(|length| Step::Index(length - 1)));
        }
        self.open = vec![self.entries.len()];
        self.entries.push(entry);
    }

    fn value(&mut self, form: Form, span: Range<usize>, parent: usize) {
        let (index, mut address) = (self.entries.len(), self.entries[parent].address.clone());
        let start = self.keys.first().map_or(span.start, |key| key.1.start);
        address.extend(
            self.keys.is_empty().then_some(Step::Index(self.entries[parent].children.len())),
        );
        let mut keys = Vec::new();
        for (key, span) in self.keys.drain(..) {
            keys.push((address.len(), span));
            address.push(Step::Key(key.into()));
        }
        self.entries[parent].children.push(index);
        self.open.extend((form != Form::Scalar).then_some(index));
        let (value_start, span, parent) = (span.start, start..span.end, Some(parent));
        self.entries.push(Entry {
            address,
            form,
            keys,
            span,
            value_start,
            parent,
            ..Entry::default()
        });
    }
}
