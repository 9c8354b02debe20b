//! The clipboard: the system's under a window, and otherwise a string, so that a test never touches
//! what its user has copied.

use crate::error::Result;

pub(crate) enum Clipboard {
    Private(Option<String>),
    /// It is opened at first use, and kept: under X11, what was copied lasts only as long as this.
    #[cfg(all(feature = "window", not(target_family = "wasm")))]
    System(Option<arboard::Clipboard>),
    #[cfg(all(feature = "window", target_family = "wasm"))]
    Page,
}

impl Clipboard {
    pub(crate) fn text(&mut self) -> Result<Option<String>> {
        match self {
            Self::Private(text) => Ok(text.clone()),
            #[cfg(all(feature = "window", target_family = "wasm"))]
            Self::Page => Ok(crate::page::pasted()),
            #[cfg(all(feature = "window", not(target_family = "wasm")))]
            Self::System(system) => match open(system).and_then(arboard::Clipboard::get_text) {
                Err(arboard::Error::ContentNotAvailable) => Ok(None),
                text => text.map(Some).map_err(failure),
            },
        }
    }

    pub(crate) fn set_text(&mut self, text: &str) -> Result {
        match self {
            Self::Private(kept) => *kept = Some(text.to_owned()),
            #[cfg(all(feature = "window", target_family = "wasm"))]
            Self::Page => crate::page::copy(text),
            #[cfg(all(feature = "window", not(target_family = "wasm")))]
            Self::System(system) => {
                open(system).and_then(|it| it.set_text(text)).map_err(failure)?;
            }
        }
        Ok(())
    }
}

#[cfg(all(feature = "window", not(target_family = "wasm")))]
fn open(
    system: &mut Option<arboard::Clipboard>,
) -> Result<&mut arboard::Clipboard, arboard::Error> {
    match system {
        Some(open) => Ok(open),
        None => Ok(system.insert(arboard::Clipboard::new()?)),
    }
}

#[cfg(all(feature = "window", not(target_family = "wasm")))]
fn failure(error: arboard::Error) -> crate::FrameError {
    crate::FrameError::Clipboard(error.to_string())
}

/// What was copied may be a password, so it is never printed.
impl std::fmt::Debug for Clipboard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Clipboard").finish_non_exhaustive()
    }
}
