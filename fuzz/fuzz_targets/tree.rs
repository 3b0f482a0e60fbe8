//! A tree and its subtrees. The first file is `0.ron`, the next `1.ron`, and so on. Text that is a
//! tasks file must also read the same when it is written out again.
#![no_main]

use std::io::ErrorKind;
use std::path::Path;

use ronwood::{Signatures, Tree};
use ronwood_fuzz::{folder, game, shown};
use ronwood_tools::explain::TreeInfo;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let read = |path: &Path| {
        let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
        let part = number.and_then(|number| folder::parts(input).nth(number));
        part.map(<[u8]>::to_vec).ok_or(ErrorKind::NotFound.into())
    };
    if let Some(text) = str::from_utf8(input).ok().filter(|text| text.contains("Tasks")) {
        if let Some(tasks) = shown(Signatures::parse(text)) {
            let written = tasks.to_string();
            assert_eq!(Signatures::parse(&written).unwrap().to_string(), written);
        }
    } else if let Some(tree) = shown(Tree::load_from("0.ron", game::signatures(), read)) {
        TreeInfo::new(&tree);
        game::live(&tree, input.len(), 12);
    }
});
