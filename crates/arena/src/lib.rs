//! Kalah between programs.
