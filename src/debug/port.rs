//! The game's side of the debug port.

use std::fmt;

use super::address::Address;
use super::connection::Close;
use super::debugger::Debugger;
use super::listener::Listener;
use super::names::Names;
use super::reload::follow_edits;
use crate::engine::AgentId;
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::Runtime;
use crate::task::Game;

/// Lets `ronwood studio --attach` watch a running game, hold it, and look back.
///
/// One port serves one [`Runtime`], and one debugger at a time. It has no thread, and never blocks.
///
/// ```no_run
/// # use ronwood::{DebugPort, Runtime, Tasks};
/// # let (mut runtime, mut game) = (Runtime::new(Tasks::<()>::new()), ());
/// # let dt = std::time::Duration::from_millis(16);
/// let mut port = DebugPort::open("7457")?;
/// loop {
///     let is_held = port.serve(&mut runtime, &mut game);
///     if !is_held {
///         runtime.tick(dt, &mut game)?;
///     }
///     // Draw.
/// }
/// # Ok::<(), ronwood::Error>(())
/// ```
pub struct DebugPort {
    address: String,
    listener: Listener,
    debugger: Option<Debugger>,
    names: Names,
}

impl DebugPort {
    /// Listens at `address`, which is `[TOKEN@][HOST:]PORT`.
    ///
    /// With no `HOST`, only this machine can connect. With no `TOKEN`, a debugger needs the user's
    /// own, which is kept in `.ronwood-token` in the home folder. Port 0 is any that is free.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Usage`] for a bad address, and for one that other machines can reach and that has
    /// no `TOKEN`. [`ErrorKind::Io`] if the port is taken, or the user's token cannot be had.
    pub fn open(address: &str) -> Result<Self> {
        let mut address = Address::parse(address)?;
        let listener = Listener::open(&mut address).map_err(|cause| {
            let message = format!("cannot open a debug port at {}: {cause}", address.socket);
            Error::new(ErrorKind::Io, message)
        })?;
        Ok(Self { address: address.to_string(), listener, debugger: None, names: Names::default() })
    }

    /// What `ronwood studio --attach` takes. It has the token only if [`DebugPort::open`] was given one.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Gives an agent the name that a debugger lists, and finds it by after the game has restarted.
    pub fn set_name(&mut self, agent: AgentId, name: impl Into<String>) {
        self.names.set(agent, name.into());
    }

    /// Whether a debugger was there at the last [`DebugPort::serve`].
    pub fn is_attached(&self) -> bool {
        self.debugger.is_some()
    }

    /// Answers the debugger, and gives `true` while it holds the game. Then skip the tick and the
    /// game's own update, but go on calling this in each frame.
    ///
    /// Call it before each tick, so that a breakpoint holds the game at the end of the right one.
    /// `game` is for the tasks that a reload halts.
    #[must_use = "the game must hold still while this is true"]
    pub fn serve<G: Game + ?Sized>(
        &mut self,
        runtime: &mut Runtime<G>,
        game: &mut G::Frame<'_>,
    ) -> bool {
        self.names.prune(&runtime.core);
        follow_edits(runtime, game);
        self.debugger.take_if(|debugger| !debugger.is_attached_to(&runtime.core));
        // The debugger is served first, so that one that has left makes room for the next.
        let is_held = self.serve_debugger(runtime, game);
        match self.listener.poll() {
            None => is_held,
            Some(second) if self.is_attached() => {
                second.close(Close::because("another debugger is attached"));
                is_held
            }
            Some(connection) => {
                self.debugger = Some(Debugger::new(connection, &mut runtime.core));
                self.serve_debugger(runtime, game)
            }
        }
    }

    fn serve_debugger<G: Game + ?Sized>(
        &mut self,
        runtime: &mut Runtime<G>,
        game: &mut G::Frame<'_>,
    ) -> bool {
        let Some(debugger) = &mut self.debugger else { return false };
        debugger.serve(runtime, game, &self.names).unwrap_or_else(|close| {
            runtime.core.end_session();
            if let Some(debugger) = self.debugger.take() {
                debugger.connection.close(close);
            }
            false
        })
    }
}

/// Gives a port a connection that is no socket.
#[cfg(feature = "unstable-tools")]
pub fn connect(port: &mut DebugPort, stream: impl super::Stream + 'static) {
    port.listener.add(Box::new(stream));
}

impl fmt::Debug for DebugPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DebugPort")
            .field("is_attached", &self.is_attached())
            .finish_non_exhaustive()
    }
}
