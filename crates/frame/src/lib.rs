//! Daybook's frame nodes, events, and window and headless runners.
