//! The tasks of a replay, whose signatures may have changed since the recording.

use std::collections::BTreeMap;

use crate::signature::{Port, Signature, Signatures};
use crate::value::{Text, Value};

pub(super) struct ReplayTasks {
    pub recorded: Signatures,
    /// What today's tree is checked against.
    pub today: Signatures,
}

impl ReplayTasks {
    /// `declared` are the game's tasks as they are now. One that they lack is as recorded.
    pub(super) fn new(recorded: Signatures, declared: &Signatures) -> Self {
        let standard = Signatures::standard();
        let mut today = standard.clone();
        today.extend(recorded.iter().cloned());
        // The standard tasks come with any list, and must not hide a recorded task of the game's.
        today.extend(
            declared.iter().filter(|task| standard.get(task.name()) != Some(task)).cloned(),
        );
        Self { recorded, today }
    }

    /// The recorded tasks, with the ports that they have gained or lost at their ends. With these,
    /// such a change does not count as an edit of a node that is running when the trace begins.
    pub(super) fn recorded_with_todays_ports(&self) -> Signatures {
        let adapt = |old: &Signature| {
            let mut task = old.clone();
            let ports = self.today.get(old.name()).map_or(old.ports(), Signature::ports);
            let gained = ports.get(old.ports.len()..).unwrap_or_default();
            let same_names = old.ports.iter().zip(ports).all(|(old, new)| old.name() == new.name());
            if same_names && gained.iter().all(|port| port.is_optional() || port.default.is_some())
            {
                task.ports.truncate(ports.len());
                task.ports.extend_from_slice(gained);
            }
            task
        };
        let mut tasks = Signatures::new();
        tasks.extend(self.recorded.iter().map(adapt));
        tasks
    }

    /// Whether two starts of a task ask for the same. A port that only one side has makes no
    /// difference while it has its default. If each side has such ports, they count as renamed.
    pub(super) fn same_arguments(
        &self,
        task: &str,
        recorded: &BTreeMap<Text, Value>,
        actual: &BTreeMap<Text, Value>,
    ) -> bool {
        fn significant<'a>(
            arguments: &'a BTreeMap<Text, Value>,
            [own, other]: [Option<&'a Signature>; 2],
        ) -> impl Iterator<Item = (&'a Text, &'a Value)> {
            let port = |task: Option<&'a Signature>, name: &str| -> Option<&'a Port> {
                task.and_then(|task| task.ports.get(task.port_index(name)?))
            };
            arguments.iter().filter(move |&(name, value)| {
                port(other, name).is_some()
                    || port(own, name).and_then(Port::default_value) != Some(value)
            })
        }
        if recorded == actual {
            return true;
        }
        let (then, now) = (self.recorded.get(task), self.today.get(task));
        if let Some((then, now)) =
            then.zip(now).filter(|(a, b)| lacks_a_port(a, b) && lacks_a_port(b, a))
        {
            let recorded = then.ports.iter().map(|port| recorded.get(port.name()));
            return recorded.eq(now.ports.iter().map(|port| actual.get(port.name())));
        }
        significant(recorded, [then, now]).eq(significant(actual, [now, then]))
    }
}

fn lacks_a_port(task: &Signature, of: &Signature) -> bool {
    of.ports.iter().any(|port| task.port_index(port.name()).is_none())
}
