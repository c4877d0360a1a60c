//! Links the `koine` command for a quick start, on Linux with glibc.

fn main() {
    let setting =
        |name: &str| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if setting("OS") == "linux"
        && setting("ENV") == "gnu"
        && !setting("FEATURE").contains("crt-static")
    {
        // The unwinder is small, and loading it as a library of its own takes a twentieth of a small run.
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,-Bstatic,--whole-archive,-lgcc_eh,--pop-state"
        );
    }
    println!("cargo::rerun-if-changed=build.rs");
}
