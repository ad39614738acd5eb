#![no_main]

use madang_fuzz::model::{Script, play};

libfuzzer_sys::fuzz_target!(|script: Script| drop(play(&script, None)));
