//! The little that baking asks of threads, with and without the `rayon` feature.

use crate::error::Result;

pub(crate) fn threads() -> usize {
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    1
}

/// Runs both, on two threads if that is `worthwhile` and possible.
pub(crate) fn both<A: Send, B: Send>(
    worthwhile: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if worthwhile {
        #[cfg(feature = "rayon")]
        return rayon::join(first, second);
    }
    (first(), second())
}

/// Runs `work` on every job, and reports the failure of the earliest.
pub(crate) fn try_each<T: Send>(
    jobs: &mut [T],
    work: impl Fn(&mut T) -> Result<()> + Copy + Send,
) -> Result<()> {
    if jobs.len() <= 1 {
        return jobs.iter_mut().try_for_each(work);
    }
    let (early, late) = jobs.split_at_mut(jobs.len() / 2);
    let (early, late) = both(true, move || try_each(early, work), move || try_each(late, work));
    early.and(late)
}

/// `work` for each item, on every core if there is rayon.
#[cfg(feature = "solids")]
pub(crate) fn map_in_order<T: Send, U: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    #[cfg(feature = "rayon")]
    use rayon::prelude::*;
    #[cfg(feature = "rayon")]
    let items = items.into_par_iter();
    #[cfg(not(feature = "rayon"))]
    let items = items.into_iter();
    items.map(work).collect()
}
