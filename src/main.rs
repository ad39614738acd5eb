//! The `madang` program.

fn main() -> std::process::ExitCode {
    madang::main()
}
