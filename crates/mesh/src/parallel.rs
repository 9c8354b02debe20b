//! The little that baking asks of threads, with and without the `rayon` feature.

use crate::error::Result;

pub(crate) fn threads() -> usize {
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    1
}

/// Runs both, on two threads if that is `worthwhile` and possible.
pub(crate) fn both(worthwhile: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if worthwhile {
        #[cfg(feature = "rayon")]
        return rayon::join(first, second).0;
    }
    first();
    second();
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
    let mut results = (Ok(()), Ok(()));
    let (first, second) = (&mut results.0, &mut results.1);
    both(true, move || *first = try_each(early, work), move || *second = try_each(late, work));
    results.0.and(results.1)
}
