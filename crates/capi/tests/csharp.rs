//! The C# package's raw bindings that are checked in are the ones that the source gives.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

mod drift;

const KEPT: &str = "../../bindings/csharp/Ronwood/Native/NativeMethods.g.cs";

/// A C# struct with a `bool` is converted field by field when it is passed, which would overwrite
/// the first byte of a union's other members. With bytes, every struct is passed as it is.
/// A callback is a plain pointer, where each function that takes it would get a delegate type of its own.
const ALIASES: &str = "type bool = u8; type rw_read_fn = *mut c_void;";

fn sources(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| if path.is_dir() { sources(&path, ending) } else { vec![path] })
        .collect();
    files.retain(|path| path.extension() == Some(ending.as_ref()) && !path.ends_with("tests.rs"));
    files.sort();
    files
}

fn generate(root: &Path) -> String {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (aliases, output) = (scratch.join("aliases.rs"), scratch.join("NativeMethods.g.cs"));
    fs::write(&aliases, ALIASES).unwrap();
    let builder = csbindgen::Builder::new()
        .csharp_file_header("// RONWOOD_WRITE_CSHARP=1 cargo test -p ronwood-capi --test csharp")
        .csharp_namespace("Ronwood.Native")
        .csharp_dll_name("ronwood_c")
        .csharp_dll_name_if("RONWOOD_STATIC", "__Internal")
        // Unity has no unmanaged function pointers.
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("RW_"))
        // C needs these to fill in a union. C# does not.
        .method_filter(|name| !name.starts_with("rw_value_"));
    let files = sources(&root.join("src"), "rs");
    let builder = files.iter().fold(builder, csbindgen::Builder::input_extern_file);
    // Last, so that they replace the source's.
    builder.input_extern_file(aliases).generate_csharp_file(&output).unwrap();
    // csbindgen copies Rust's raw identifiers.
    fs::read_to_string(output).unwrap().replace(" r#", " @")
}

#[test]
fn the_csharp_bindings_have_not_drifted_from_the_source() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    drift::check(&root.join(KEPT), &generate(root), "RONWOOD_WRITE_CSHARP");
}

/// Each is a special case of another function, which the package calls.
const SHORTHANDS: [&str; 3] = ["rw_map_from_bytes", "rw_restore", "rw_restore_agent"];

/// The other functions that `raw` imports and that `code` never names.
fn unwrapped<'a>(raw: &'a str, code: &str) -> Vec<&'a str> {
    let names = raw.split("EntryPoint = \"").skip(1).filter_map(|rest| rest.split('"').next());
    let words = code.split(|it: char| it != '_' && !it.is_alphanumeric());
    let named: HashSet<_> = words.chain(SHORTHANDS).collect();
    names.filter(|name| !named.contains(name)).collect()
}

#[test]
fn the_csharp_package_calls_every_function() {
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join(KEPT);
    let mut files = sources(kept.ancestors().nth(2).unwrap(), "cs");
    files.retain(|file| *file != kept);
    let code: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let raw = fs::read_to_string(kept).unwrap();
    assert_eq!(unwrapped(&raw, &code), [""; 0]);
    assert_eq!(unwrapped(&raw, &code.replace("rw_tick(", "")), ["rw_tick"]);
}
