//! Every `koine` command, with the colour dialect and its lowering added.

fn main() -> std::process::ExitCode {
    koine_color::driver()
        .name(env!("CARGO_PKG_NAME"))
        .version(env!("CARGO_PKG_VERSION"))
        .main()
}
