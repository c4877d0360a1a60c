//! The `koine` command.

/// Functions are built on several threads from many small allocations, which is slow with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    koine_cli::Driver::standard().main()
}
