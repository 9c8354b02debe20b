//! Loading stops at the first mistake. The editor wants them all, and every node that has none.

use crate::SceneError;
use crate::error::Result;

#[derive(Debug, Default)]
pub(crate) struct Mistakes {
    /// Each with the name of its node, if it is in one.
    pub(crate) found: Vec<(Option<String>, SceneError)>,
    /// How many may be noted before reading stops.
    patience: usize,
}

impl Mistakes {
    /// Each mistake may cost a look at every name, so there is an end to them.
    #[cfg(feature = "editor")]
    pub(crate) fn patient() -> Self {
        Self { found: Vec::new(), patience: 1000 }
    }

    pub(super) fn note(&mut self, node: Option<&str>, error: SceneError) -> Result {
        if self.found.len() == self.patience {
            return Err(error);
        }
        self.found.push((node.map(str::to_owned), error));
        Ok(())
    }

    /// What `result` holds, unless that is a mistake that could be noted.
    pub(super) fn keep<T>(&mut self, node: Option<&str>, result: Result<T>) -> Result<Option<T>> {
        result.map(Some).or_else(|error| self.note(node, error).map(|()| None))
    }
}
