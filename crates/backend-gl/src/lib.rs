//! Draws Daybook's batches with OpenGL 3.3 or OpenGL ES 3.0.
