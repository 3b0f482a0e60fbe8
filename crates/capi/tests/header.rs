//! The header that is checked in is the one that the source gives.

use std::path::Path;

mod drift;

fn generate(root: &Path) -> String {
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    String::from_utf8(header).unwrap()
}

#[test]
fn the_header_has_not_drifted_from_the_source() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    drift::check(&root.join("include/ronwood.h"), &generate(root), "RONWOOD_WRITE_HEADER");
}
