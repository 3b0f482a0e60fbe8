//! Prints what `pins.txt` holds, or fails.

fn main() {
    #[cfg(target_family = "wasm")]
    std::panic::set_hook(Box::new(|panic| print(&format!("{panic}\n"))));
    print(&ronwood_platforms::report().unwrap());
}

#[cfg(not(target_family = "wasm"))]
fn print(text: &str) {
    print!("{text}");
}

/// Wasm has no standard output, so `.ci/platforms` gives it this function.
#[cfg(target_family = "wasm")]
#[expect(unsafe_code)]
fn print(text: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn print(start: *const u8, length: usize);
    }
    // SAFETY: the host only reads these bytes, during the call.
    unsafe { print(text.as_ptr(), text.len()) }
}
