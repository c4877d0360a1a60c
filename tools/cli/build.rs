//! Links the `koine` command for a quick start, on Linux with glibc.

fn main() {
    let setting =
        |name: &str| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if setting("OS") == "linux"
        && setting("ENV") == "gnu"
        && !setting("FEATURE").contains("crt-static")
    {
        // The dialects' tables hold some 20,000 pointers, which would be relocated at every start.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // The unwinder is small, and loading it as a library of its own takes a twentieth of a small run.
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,-Bstatic,--whole-archive,-lgcc_eh,--pop-state"
        );
    }
    println!("cargo::rerun-if-changed=build.rs");
}
