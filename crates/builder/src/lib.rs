//! Daybook's scene files and the daybook command.
