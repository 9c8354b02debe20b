//! Peak memory as the kernel counts it, which covers C libraries and drivers too. Linux only.

use std::fs;

/// Runs `work`, and returns by how many bytes the resident memory rose at its highest.
pub(crate) fn peak_bytes<T>(work: impl FnOnce() -> T) -> (T, Option<u64>) {
    // Writing 5 restarts the high-water mark from the present size.
    let before = fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| high_water_mark());
    let result = work();
    (result, before.zip(high_water_mark()).map(|(before, after)| after.saturating_sub(before)))
}

fn high_water_mark() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(value.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
}
