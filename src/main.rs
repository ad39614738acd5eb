//! The `madang` program.

fn main() -> std::process::ExitCode {
    madang::Server::new().run()
}
