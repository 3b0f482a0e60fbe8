//! `--live`: a run in real time, with a debug port.

use std::thread::sleep;
use std::time::{Duration, Instant};

use ronwood::{DebugPort, ErrorKind};
use ronwood_arena::Simulation;

use crate::exit::Stop;
use crate::output::{Output, style};

/// How much of each agent's past a debugger finds when it attaches.
const FLIGHT_WINDOW: Duration = Duration::from_secs(30);
/// The length of a frame in which no step is due.
const IDLE_FRAME: Duration = Duration::from_millis(10);

pub struct Live {
    port: DebugPort,
    /// Whether `--record` has the agents' recorders.
    is_recorded: bool,
    next_step: Instant,
}

impl Live {
    pub fn open(address: &str, is_recorded: bool) -> Result<Self, Stop> {
        let port = DebugPort::open(address).map_err(|error| match error.kind() {
            ErrorKind::Usage => Stop::Usage(error.message().into()),
            _ => error.into(),
        })?;
        Ok(Self { port, is_recorded, next_step: Instant::now() })
    }

    /// Serves the port until the next step is due and the debugger allows it.
    pub fn wait_for_step(&mut self, simulation: &mut Simulation) -> Result<(), Stop> {
        if simulation.ticks() == 0 {
            self.begin(simulation)?;
        }
        loop {
            let is_held = self.serve(simulation);
            let left = self.next_step.saturating_duration_since(Instant::now());
            if !is_held && left.is_zero() {
                break;
            }
            sleep(if is_held { IDLE_FRAME } else { left.min(IDLE_FRAME) });
        }
        // Time that was lost to a hold or to slow steps is not made up for.
        let step = simulation.scene().step();
        self.next_step =
            (self.next_step + step).max(Instant::now() + step.saturating_sub(IDLE_FRAME));
        Ok(())
    }

    fn begin(&mut self, simulation: &mut Simulation) -> Result<(), Stop> {
        for actor in 0..simulation.scene().actors() {
            let Some(agent) = simulation.agent(actor) else { continue };
            self.port.set_name(agent, simulation.scene().name(actor));
            if !self.is_recorded {
                simulation.runtime_mut().record_last(agent, FLIGHT_WINDOW)?;
            }
        }
        tell("Attach with: ", &format!("ronwood studio --attach {}", self.port.address()))
    }

    /// Keeps a run that has ended open to its debugger, if it has one.
    pub fn stay(mut self, simulation: &mut Simulation) -> Result<(), Stop> {
        self.serve(simulation);
        if self.port.is_attached() {
            tell("The run has ended. ", "It stays until the debugger leaves, or until Ctrl+C.")?;
        }
        while self.port.is_attached() {
            sleep(IDLE_FRAME);
            self.serve(simulation);
        }
        Ok(())
    }

    fn serve(&mut self, simulation: &mut Simulation) -> bool {
        let (runtime, world) = simulation.runtime_and_world();
        self.port.serve(runtime, world)
    }
}

/// On standard error, so that standard output is that of a plain run.
fn tell(label: &str, text: &str) -> Result<(), Stop> {
    let mut err = Output::stderr();
    err.labelled(style::STRONG, label, text)?;
    err.flush()
}
