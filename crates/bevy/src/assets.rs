//! Trees and maps as assets.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::{fmt, io};

use bevy_asset::io::{AssetSourceId, Reader};
use bevy_asset::{
    Asset, AssetEvent, AssetId, AssetLoadError, AssetLoadFailedEvent, AssetLoader, AssetPath,
    AssetServer, AssetServerMode, Handle, LoadContext,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use ronwood::map::Map;
use ronwood::{Diagnostic, Signatures, Tree};

use crate::Problem;

macro_rules! asset {
    ($(#[$doc:meta])* $name:ident($inner:ty)) => {
        $(#[$doc])*
        #[derive(Asset, TypePath, Clone, Debug)]
        pub struct $name($inner);

        impl From<$inner> for $name {
            fn from(inner: $inner) -> Self {
                Self(inner)
            }
        }

        impl Deref for $name {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.0
            }
        }
    };
}

asset! {
    /// A tree file with its subtrees, checked against the app's tasks. When the asset changes,
    /// the agents that run it are reloaded.
    TreeAsset(Tree)
}

asset! {
    /// An XML map or, with the feature `tiled`, a Tiled map. Give it to an agent with
    /// [`OnMap`](crate::OnMap).
    MapAsset(Map)
}

/// Where the default asset source is on disk, or empty. Files are named by their place in it, so
/// that a trace finds its tree and a message names a file that an editor can open.
#[derive(Clone, Default)]
pub(crate) struct AssetFolder(pub PathBuf);

impl AssetFolder {
    fn locate(&self, asset: &AssetPath<'_>) -> PathBuf {
        match asset.source() {
            AssetSourceId::Default => self.0.join(asset.path()),
            AssetSourceId::Name(_) => asset.path().to_owned(),
        }
    }

    /// Loads an asset. The files that it leads to become its dependencies.
    async fn load<T>(
        &self,
        reader: &mut dyn Reader,
        context: &mut LoadContext<'_>,
        load: impl Fn(PathBuf, Read<'_>) -> Result<T, ronwood::Error>,
    ) -> Result<T> {
        let asset = context.path().clone();
        let own = read_all(reader).await?;
        let mut files = BTreeMap::from([(asset.path().to_owned(), Ok(own))]);
        // Bevy reads asynchronously and the loader does not, so each round fetches the files that
        // the last one asked for and did not get.
        loop {
            let mut wanted = Vec::new();
            let loaded = self.attempt(&asset, &load, |file| match files.get(file) {
                Some(read) => read.clone(),
                None => {
                    wanted.push(file.to_owned());
                    Err(String::new())
                }
            });
            let in_source = |file: PathBuf| {
                AssetPath::from_path_buf(file).with_source(asset.source().clone_owned())
            };
            if wanted.is_empty() {
                files.remove(asset.path());
                let others = files.into_keys().map(in_source).collect();
                return Ok(loaded.map_err(|error| BrokenAsset { error, others })?);
            }
            for file in wanted {
                let read = context.read_asset_bytes(in_source(file.clone())).await;
                files.insert(file, read.map_err(|cause| cause.to_string()));
            }
        }
    }

    /// `read` is given paths inside the asset's source.
    fn attempt<T>(
        &self,
        asset: &AssetPath<'_>,
        load: impl Fn(PathBuf, Read<'_>) -> T,
        mut read: impl FnMut(&Path) -> Result<Vec<u8>, String>,
    ) -> T {
        let depth = asset.path().components().count();
        let mut top = None;
        load(self.locate(asset), &mut |path| {
            // The asset's own file comes first, which shows how the folder has been normalised.
            let Some(top) = &top else {
                top = Some(path.ancestors().nth(depth).unwrap_or(Path::new("")).to_owned());
                return read(asset.path()).map_err(io::Error::other);
            };
            let inside = path.strip_prefix(top).ok();
            match inside.filter(|inside| !AssetPath::from_path(inside).is_unapproved()) {
                Some(inside) => read(inside).map_err(io::Error::other),
                None => Err(io::Error::other("it is outside the assets folder")),
            }
        })
    }
}

type Read<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

/// Those of `wanted` that a loader is to claim. Bevy finds the loader of an unprocessed asset by its
/// type, so then it claims none. The processor has only a file's name to go by. A loader that
/// claims an extension later takes it over, and one that has it already keeps it.
pub(crate) fn extensions(server: &AssetServer, wanted: &[&'static str]) -> Vec<&'static str> {
    let is_free = |extension: &&str| {
        // This is pending only for a loader that is announced and not yet there.
        let owner = pin!(server.get_asset_loader_with_extension(extension));
        matches!(owner.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Err(_)))
    };
    wanted.iter().copied().filter(|_| is_processed(server)).filter(is_free).collect()
}

fn is_processed(server: &AssetServer) -> bool {
    server.mode() == AssetServerMode::Processed
}

/// Processed assets' `.meta` files hold the path of this type, and that of [`MapLoader`].
#[derive(TypePath)]
pub(crate) struct TreeLoader {
    pub folder: AssetFolder,
    pub extensions: Vec<&'static str>,
    pub signatures: Signatures,
}

impl AssetLoader for TreeLoader {
    type Asset = TreeAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TreeAsset> {
        let load = |path, read: Read<'_>| Tree::load_from(path, &self.signatures, read);
        let tree = self.folder.load(reader, context, load).await?;
        log_warnings(tree.warnings());
        Ok(TreeAsset(tree))
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}

#[derive(TypePath)]
pub(crate) struct MapLoader {
    pub folder: AssetFolder,
    pub extensions: Vec<&'static str>,
}

impl AssetLoader for MapLoader {
    type Asset = MapAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<MapAsset> {
        let map =
            self.folder.load(reader, context, |path, read| Map::load_from(path, read)).await?;
        log_warnings(map.warnings());
        Ok(MapAsset(map))
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}

async fn read_all(reader: &mut dyn Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

fn log_warnings(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
}

#[derive(Debug)]
struct BrokenAsset {
    error: ronwood::Error,
    /// The other files that the load asked for.
    others: Vec<AssetPath<'static>>,
}

impl fmt::Display for BrokenAsset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for BrokenAsset {}

/// A file that is only watched. Bevy forgets what a failed load has read, so without these a tree
/// would stay broken after its subtree was fixed. The type is its own loader.
#[derive(Asset, TypePath)]
pub(crate) struct WatchedFile;

impl AssetLoader for WatchedFile {
    type Asset = Self;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, _: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<Self> {
        Ok(Self)
    }
}

/// Why an asset did not load the last time.
pub(crate) struct LoadFailure {
    path: AssetPath<'static>,
    text: String,
    others: Vec<Handle<WatchedFile>>,
}

/// Reports each new mistake once, and tries a broken asset again when a file that it needs changes.
/// The asset server does the logging.
pub(crate) fn follow_failures<A: Asset>(
    mut failures: Local<BTreeMap<AssetId<A>, LoadFailure>>,
    mut changes: MessageReader<AssetEvent<A>>,
    mut failed: MessageReader<AssetLoadFailedEvent<A>>,
    mut touched: MessageReader<AssetEvent<WatchedFile>>,
    mut problems: MessageWriter<Problem>,
    server: Res<AssetServer>,
) {
    for change in changes.read() {
        if let AssetEvent::LoadedWithDependencies { id } = change {
            failures.remove(id);
        }
    }
    failures.retain(|&id, _| server.is_managed(id));
    for AssetLoadFailedEvent { id, path, error } in failed.read() {
        let (text, others) = explain(error);
        if failures.get(id).is_none_or(|last| last.text != text) {
            problems.write(Problem { entity: None, text: text.clone() });
        }
        // A processed file loads only as the type that its `.meta` names.
        let watched =
            others.iter().filter(|_| server.watching_for_changes() && !is_processed(&server));
        let others = watched.map(|file| server.load(file)).collect();
        failures.insert(*id, LoadFailure { path: path.clone(), text, others });
    }
    let touched: Vec<_> = touched.read().collect();
    let is_touched = |file| touched.iter().any(|it| it.is_added(file) || it.is_modified(file));
    for failure in failures.values() {
        if failure.others.iter().map(Handle::id).any(is_touched) {
            server.reload(&failure.path);
        }
    }
}

fn explain(error: &AssetLoadError) -> (String, &[AssetPath<'static>]) {
    if let AssetLoadError::AssetLoaderError(failure) = error
        && let Some(broken) = failure.error().downcast_ref::<BrokenAsset>()
    {
        return (broken.to_string(), &broken.others);
    }
    (error.to_string(), &[])
}
