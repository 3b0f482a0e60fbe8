//! Runs the Rust in the README and the manual as doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)+) => {$(
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )+};
}

pages! {
    readme: "README.md",
    debugging: "docs/debugging.md",
    embedding: "docs/embedding.md",
    maps: "docs/maps.md",
    platforms: "docs/platforms.md",
    saving: "docs/saving.md",
    tasks: "docs/tasks.md",
    testing: "docs/testing.md",
    traces: "docs/traces.md",
}
