//! The files of the page, which are part of the command.

/// Each is served under its path in this crate, so that the scripts' imports hold as written.
macro_rules! files {
    ($($folder:literal: [$($name:literal,)*],)*) => {
        &[$($((concat!($folder, $name), include_str!(concat!("../", $folder, $name))),)*)*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "view/page/": [
        "base.css",
        "camera.js",
        "dom.js",
        "ground.js",
        "layout.js",
    ],
    "studio/page/": [
        "actions.js",
        "banners.js",
        "connection.js",
        "dialogs.js",
        "dock.js",
        "documents.js",
        "files.js",
        "index.html",
        "keys.js",
        "level/commands.js",
        "level/editor.js",
        "level/form.js",
        "level/geometry.js",
        "level/level.css",
        "level/list.js",
        "level/paint.js",
        "level/pointer.js",
        "level/shapes.js",
        "level/toolbar.js",
        "live/agent.js",
        "live/agents.js",
        "live/breakpoints.js",
        "live/copy.js",
        "live/debugger.js",
        "live/follower.js",
        "live/live.css",
        "live/live.js",
        "live/questions.js",
        "live/reloads.js",
        "live/strip.js",
        "live/timeline.js",
        "main.js",
        "move-file.js",
        "new-file.js",
        "picker.js",
        "popups.css",
        "problems.js",
        "shell.css",
        "shell.js",
        "suggestions.js",
        "tabs.js",
        "text/editor.js",
        "text/sheet.js",
        "text/source.js",
        "text/text.css",
        "text/typing.js",
        "tree/declarations.js",
        "tree/delta.js",
        "tree/dragging.js",
        "tree/editor.js",
        "tree/edits.js",
        "tree/fields.js",
        "tree/form.js",
        "tree/matching.js",
        "tree/model.js",
        "tree/navigation.js",
        "tree/palette.js",
        "tree/picture.js",
        "tree/rows.js",
        "tree/session.js",
        "tree/tree.css",
        "trying/job.js",
        "trying/key-row.js",
        "trying/node-table.js",
        "trying/results.js",
        "trying/sandbox-dialogs.js",
        "trying/sandbox-panels.js",
        "trying/sandbox.js",
        "trying/trying.css",
        "trying/trying.js",
        "trying/viewer.js",
        "typeahead.js",
        "widgets.js",
    ],
};

/// The media type and the text of the file at `path`. The page itself has the empty path.
pub fn asset(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path.is_empty() { "studio/page/index.html" } else { path };
    let &(name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let media = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media, text))
}
