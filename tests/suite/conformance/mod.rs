//! Scenes with known pictures. Each is written once and drawn by every driver and strategy.
