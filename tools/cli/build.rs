//! Links the `koine` command at a fixed address, on Linux with glibc.
//!
//! The dialects' tables hold some 20,000 pointers. Relocating them at every start would take a fifth
//! of the time that a small file needs.

fn main() {
    let setting = |name: &str| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if setting("OS") == "linux" && setting("ENV") == "gnu" && !setting("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
