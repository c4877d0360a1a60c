//! The `koine` command.

fn main() -> std::process::ExitCode {
    koine_cli::Driver::standard().main()
}
