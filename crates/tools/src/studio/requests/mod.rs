//! What a page can ask for. Each file here has one group of requests.

pub mod files;
mod level;
mod live;
mod live_breakpoints;
mod live_look;
mod markup;
mod moving;
mod request;
mod run;
mod sandbox;
mod text;
mod tree;

pub use request::Answer;
use request::Handler;

const GROUPS: &[&[(&str, Handler)]] = &[
    files::REQUESTS,
    level::REQUESTS,
    live::REQUESTS,
    live_breakpoints::REQUESTS,
    live_look::REQUESTS,
    moving::REQUESTS,
    run::REQUESTS,
    sandbox::REQUESTS,
    text::REQUESTS,
    tree::REQUESTS,
];

pub fn find(method: &str) -> Result<Handler, String> {
    let found = GROUPS.iter().copied().flatten().find(|(name, _)| *name == method);
    found.map(|&(_, handler)| handler).ok_or_else(|| format!("unknown request `{method}`"))
}
