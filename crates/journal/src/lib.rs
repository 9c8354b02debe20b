//! Daybook's draw log and batcher, with no graphics API.
