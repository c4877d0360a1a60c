//! Files as people save them read as clean ones do.

use crate::reprint;
use koine_parser::decode;

const CLEAN: &str = "// café\n\"test.op\"() ({\n  \"test.say\"() {text = \"é🎨\", body = #test<a\n  b>} : () -> () // end\n}) : () -> ()\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_encoding_and_line_end_gives_the_same_ir() {
    let windows = CLEAN.replace('\n', "\r\n");
    let marked = format!("\u{feff}{CLEAN}");
    let variants = [
        windows.clone().into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.replace("  \"", "\t\"").into_bytes(),
        CLEAN.trim_end().into(),
        marked.clone().into_bytes(),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ];
    for bytes in variants {
        assert_eq!(
            reprint(&decode(&bytes).unwrap()).unwrap(),
            reprint(CLEAN).unwrap()
        );
    }
}

#[test]
fn bytes_that_are_not_text_are_located() {
    let error = |bytes: &[u8]| decode(bytes).unwrap_err().to_string();
    assert_eq!(
        error(b"// a\n// caf\xe9\n"),
        "line 2 is not UTF-8 text at column 7; save the file as UTF-8"
    );
    assert_eq!(
        error(b"// \xef\xbf\xbd\r\xff"),
        "line 2 is not UTF-8 text at column 1; save the file as UTF-8"
    );
    assert_eq!(
        error(&utf16(CLEAN, u16::to_le_bytes)),
        "line 1 has a zero byte at column 2, as UTF-16 without a byte order mark does; save the file as UTF-8"
    );
    assert_eq!(
        error(&utf16(CLEAN, u16::to_be_bytes)),
        "line 1 has a zero byte at column 1, as UTF-16 without a byte order mark does; save the file as UTF-8"
    );
    assert_eq!(
        error(b"\xff\xfea\0b"),
        "line 1 is not UTF-16 text at column 2; save the file as UTF-8"
    );
}
