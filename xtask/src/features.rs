//! A feature that builds only beside another is broken for someone, so check each one alone.

use crate::Result;
use crate::shell::{Run, cargo};

pub(crate) fn run() -> Result {
    let members = cargo("tree --workspace --all-features --depth 0 --format {p};{f}").read()?;
    for (package, features) in members.lines().filter_map(parse_member) {
        let check = format!("clippy --package {package} --no-default-features");
        cargo(&format!("{check} -- --deny warnings")).run()?;
        for feature in features {
            cargo(&format!("{check} --features {feature} -- --deny warnings")).run()?;
        }
    }
    eprintln!("Each feature builds by itself.");
    Ok(())
}

/// Reads `NAME VERSION (PATH);FEATURE,FEATURE`.
fn parse_member(line: &str) -> Option<(&str, Vec<&str>)> {
    let (package, features) = line.rsplit_once(';')?;
    let features = features.trim_end_matches(" (*)").split_terminator(',');
    Some((package.split(' ').next()?, features.collect()))
}

#[cfg(test)]
mod tests {
    use super::parse_member;

    #[test]
    fn a_member_lists_its_features() {
        assert_eq!(parse_member("a v1.0.0 (/x;y);gl,png"), Some(("a", vec!["gl", "png"])));
        assert_eq!(parse_member("a v1.0.0 (/x);"), Some(("a", vec![])));
        assert_eq!(parse_member(""), None);
    }
}
