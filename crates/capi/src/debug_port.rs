//! The library's debug port, or in a build without the feature a type that cannot be opened.

#[cfg(not(feature = "debug-port"))]
pub(crate) use absent::{DebugPort, edited, open};
#[cfg(feature = "debug-port")]
pub(crate) use present::{DebugPort, edited, open};

#[cfg(feature = "debug-port")]
mod present {
    pub(crate) use ronwood::DebugPort;
    use ronwood::{Runtime, Tree};

    use crate::error::Result;
    use crate::host::Host;

    pub(crate) fn open(address: &str) -> Result<DebugPort> {
        Ok(DebugPort::open(address)?)
    }

    pub(crate) fn edited(runtime: &Runtime<Host>, tree: &Tree) -> Option<Tree> {
        runtime.edited(tree).cloned()
    }
}

#[cfg(not(feature = "debug-port"))]
mod absent {
    use ronwood::{AgentId, Runtime, Tree};

    use crate::error::{CallError, RW_ERROR_UNSUPPORTED, Result};
    use crate::host::Host;

    pub(crate) enum DebugPort {}

    impl DebugPort {
        pub(crate) fn address(&self) -> &str {
            match *self {}
        }

        pub(crate) fn set_name(&mut self, _: AgentId, _: &str) {
            match *self {}
        }

        pub(crate) fn is_attached(&self) -> bool {
            match *self {}
        }

        pub(crate) fn serve(&mut self, _: &mut Runtime<Host>, _: &mut Host) -> bool {
            match *self {}
        }
    }

    pub(crate) fn open(_: &str) -> Result<DebugPort> {
        let message = "this library has no debug port: build it with `--features debug-port`";
        Err(CallError::new(RW_ERROR_UNSUPPORTED, message))
    }

    pub(crate) fn edited(_: &Runtime<Host>, _: &Tree) -> Option<Tree> {
        None
    }
}
