#![no_main]

use madang_fuzz::model::{Script, check};

libfuzzer_sys::fuzz_target!(|script: Script| check(&script));
