//! Draws Daybook's batches with wgpu.
