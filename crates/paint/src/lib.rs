//! Shapes, paths and text, drawn through Daybook's journal.
