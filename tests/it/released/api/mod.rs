//! The library's public items, each with its exact type. The compiler is the test, and nothing here
//! is run: a fault in these files is one in some user's program.
#![allow(dead_code)]

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// Functions, constants, and variants that hold something.
macro_rules! items {
    ($owner:ty: $($name:ident: $type:ty),+ $(,)?) => {
        $(let _: $type = <$owner>::$name;)+
    };
}

macro_rules! fields {
    ($owner:ty: $($name:ident: $type:ty),+ $(,)?) => {
        $(let _ = |owner: $owner| -> $type { owner.$name };)+
    };
}

/// Variants that hold nothing, with the numbers that `as` gives.
macro_rules! variants {
    ($owner:ty: $($name:ident = $number:literal),+ $(,)?) => {
        $(const _: () = assert!(<$owner>::$name as i32 == $number);)+
    };
}

macro_rules! traits {
    ($owner:ty: $($bounds:tt)+) => {{
        fn has<T: $($bounds)+>() {}
        has::<$owner>();
    }};
}

mod root;
mod testing;

/// What a type of plain data has.
trait Plain {}
impl<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

/// An enum that gives its variant's name, by value and by reference.
trait Named {}
impl<T> Named for T where for<'a> &'static str: From<T> + From<&'a T> {}
