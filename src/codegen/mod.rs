//! `.proto` to C#.
