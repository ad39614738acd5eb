//! Generated C# and the Unity package, under Mono.
