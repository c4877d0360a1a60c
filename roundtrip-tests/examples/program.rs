//! Writes the program in the standard dialects that the benchmark measures, to the file that it is given.

fn main() -> std::io::Result<()> {
    let path = std::env::args_os().nth(1).expect("a file is named");
    std::fs::write(path, roundtrip_tests::random_program(1, 600))
}
