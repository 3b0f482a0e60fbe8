//! `ronwood studio`.

mod access;
mod http;

use std::fs::{File, TryLockError};
use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ronwood::tools::debug::Address;
use ronwood_tools::studio::{Connection, Server};

use crate::exit::{Outcome, Stop};
use crate::output::{Output, style};
use access::Access;

/// Edit a project's trees, levels, tests and scenes in the browser
#[derive(clap::Args)]
pub struct Args {
    /// The project. Nothing outside it is read or written
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Debug the game whose debug port is at [TOKEN@][HOST:]PORT, now or as soon as it runs
    #[arg(long, value_name = "ADDRESS", value_parser = Address::parse)]
    attach: Option<Address>,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let (mut server, inbox) = Server::new(&args.folder, dial).map_err(|cause| {
        Stop::Problem(format!("cannot open the folder {}: {cause}", args.folder.display()))
    })?;
    let _lock = lock(&args.folder)?;
    let port = args.port.unwrap_or(0);
    let listen = || {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let access = Access::new(listener.local_addr()?.port())?;
        let address = access.address();
        http::serve(listener, access, inbox).map(|()| address)
    };
    let address = listen().map_err(|cause| {
        Stop::Problem(format!("cannot listen on port {port}: {cause}. Give another with --port"))
    })?;

    args.attach.into_iter().for_each(|address| server.attach(address));
    let mut err = Output::stderr();
    for warning in server.restore() {
        err.labelled(style::NOTICE, "warning: ", warning)?;
    }
    out.line(&address)?;
    out.flush()?;
    if !args.no_open && open::that_detached(&address).is_err() {
        err.line("No browser could be started: open the address in one.")?;
    }
    err.line("Stop the studio with Ctrl+C. Unsaved edits are kept for the next time.")?;
    err.flush()?;
    server.run()
}

fn dial(game: SocketAddr) -> io::Result<Connection> {
    let stream = TcpStream::connect_timeout(&game, Duration::from_secs(3))?;
    stream.set_nodelay(true)?;
    let (reader, writer) = (Box::new(stream.try_clone()?), Box::new(stream.try_clone()?));
    Ok(Connection {
        reader,
        writer,
        close: Box::new(move || drop(stream.shutdown(Shutdown::Both))),
    })
}

/// Two studios in one folder would overwrite each other's record of the unsaved edits.
/// Windows and some network drives cannot lock a folder.
fn lock(folder: &Path) -> Result<Option<File>, Stop> {
    let opened = File::open(folder).ok();
    match opened.as_ref().map(File::try_lock) {
        Some(Err(TryLockError::WouldBlock)) => Err(Stop::Problem(format!(
            "a studio is running in {} already. Open the address that it has printed, or stop it",
            folder.display()
        ))),
        _ => Ok(opened),
    }
}
