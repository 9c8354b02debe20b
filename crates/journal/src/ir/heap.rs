//! Mesa's software rasteriser takes some 500 bytes a quad from `malloc`, and frees them all when the
//! frame ends. glibc then returns them to the system, and up to a third of the next frame goes on
//! faulting them in again.

/// For our backends to call when they open that rasteriser. A host's process is left alone.
///
/// glibc keeps twice the largest block of up to 32 MiB that it has seen freed, unless the program
/// has set its thresholds: see `M_MMAP_THRESHOLD` in mallopt(3). This block is never touched.
#[doc(hidden)]
pub fn __keep_heap_between_frames() {
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
    }
}
