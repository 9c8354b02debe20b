//! The user's choice of a GPU, which every backend reads in the same way.

/// A part of a GPU's name, in any case, from the environment variable `DAYBOOK_GPU`. Without one,
/// any GPU will do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WantedGpu(String);

impl WantedGpu {
    /// What `DAYBOOK_GPU` says.
    pub fn from_env() -> Self {
        Self::default().or_from("DAYBOOK_GPU")
    }

    /// The same, or if that is no choice, what another variable says.
    #[must_use]
    pub fn or_from(self, variable: &str) -> Self {
        if self.0.is_empty() { Self(std::env::var(variable).unwrap_or_default()) } else { self }
    }

    /// Whether the GPU of this name is wanted.
    pub fn is(&self, name: &str) -> bool {
        name.to_lowercase().contains(&self.0.to_lowercase())
    }

    /// The message for when these are all that there are.
    pub fn is_none_of(&self, names: &[String]) -> String {
        format!("no GPU has {:?} in its name; there are {names:?}", self.0)
    }
}
