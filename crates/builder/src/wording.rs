//! Pieces of messages. A file's own text reaches a message only through [`quoted`].

/// Longer text is cut short in a message, and is not compared with the known names.
const MAX_CHARS: usize = 60;
const MAX_LISTED: usize = 12;

/// `text` in backticks: short, on one line, and with what is invisible spelled out.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars().take(MAX_CHARS) {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    format!("`{shown}{}`", if text.chars().nth(MAX_CHARS).is_some() { "..." } else { "" })
}

/// The first few of `names`, quoted, with `separator` between them.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>, separator: &str) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(MAX_LISTED).map(quoted).collect();
    shown.extend(names.next().map(|_| "...".to_owned()));
    shown.join(separator)
}

/// The end of a message about the unknown name `wrong`: the nearest of `names`, or else a list.
pub(crate) fn suggestion<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().collect();
    match nearest(wrong, &names) {
        Some(name) => format!("; did you mean {}?", quoted(name)),
        None if names.is_empty() || names.len() > MAX_LISTED => String::new(),
        None => format!("; the choices are {}", listed(names, ", ")),
    }
}

fn nearest<'a>(wrong: &str, names: &[&'a str]) -> Option<&'a str> {
    let wrong = wrong.chars().take(MAX_CHARS).collect::<String>().to_lowercase();
    let short = names.iter().filter(|name| name.len() <= 4 * MAX_CHARS);
    let score = |name: &str| {
        // Jaro-Winkler misses two swapped letters in a short name.
        let is_one_slip = name.len() > 2 && strsim::osa_distance(&wrong, name) == 1;
        strsim::jaro_winkler(&wrong, name).max(if is_one_slip { 0.9 } else { 0.0 })
    };
    let scored = short.map(|name| (score(&name.to_lowercase()), *name));
    scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
