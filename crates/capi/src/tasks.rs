//! Sets of tasks, and adding to them.

use std::ffi::c_char;
use std::sync::{Mutex, PoisonError};

use ronwood::Tasks;

use crate::abilities::rw_abilities_desc;
use crate::arguments::{Desc, OutParam, text};
use crate::bytes::rw_bytes;
use crate::error::{CallError, RW_ERROR_USAGE, Result, catch_errors, rw_result};
use crate::handles::HandleKind;
use crate::host::Host;
use crate::standard;
use crate::task::rw_task_desc;

/// A set of tasks. Trees are checked against it, and runtimes are made from it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rw_tasks {
    pub id: u64,
}

#[derive(Clone, Default)]
pub(crate) struct TaskSet {
    pub tasks: Tasks<Host>,
    pub abilities: Option<rw_abilities_desc>,
}

static TASKS: HandleKind<Mutex<TaskSet>> = HandleKind::new("rw_tasks");

impl rw_tasks {
    /// `work` must not call the game, which could then ask for the same lock.
    fn with<T>(self, work: impl FnOnce(&mut TaskSet) -> Result<T>) -> Result<T> {
        work(&mut TASKS.get(self.id)?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn copy(self) -> Result<TaskSet> {
        self.with(|set| Ok(set.clone()))
    }
}

/// Makes an empty set of tasks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tasks_create(tasks: *mut rw_tasks) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        unsafe { OutParam::new(tasks, "tasks") }?.put(rw_tasks { id: TASKS.add(Mutex::default()) })
    })
}

/// Trees and runtimes that were made from it live on.
#[unsafe(no_mangle)]
pub extern "C" fn rw_tasks_destroy(tasks: rw_tasks) -> rw_result {
    catch_errors(|| TASKS.remove(tasks.id))
}

/// Adds a task, which hides an earlier one of the same name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tasks_add(tasks: rw_tasks, desc: *const rw_task_desc) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        unsafe {
            let desc = rw_task_desc::read(desc, "desc")?;
            let name = text(desc.name, "name")?;
            let added = tasks.with(|set| desc.add_to(name, &mut set.tasks));
            added.map_err(|error| error.within(&format!("cannot add task `{name}`")))
        }
    })
}

/// Adds the standard tasks of the abilities that the game has. A set takes one such table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tasks_add_standard(
    tasks: rw_tasks,
    desc: *const rw_abilities_desc,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        let abilities = unsafe { rw_abilities_desc::read(desc, "desc") }?;
        tasks.with(|set| {
            if set.abilities.is_some() {
                return Err(CallError::new(RW_ERROR_USAGE, "the standard tasks are added already"));
            }
            standard::add_tasks(&abilities, &mut set.tasks)?;
            set.abilities = Some(abilities);
            Ok(())
        })
    })
}

/// Writes a tasks.ron, with which the `ronwood` command can check the game's trees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tasks_save(tasks: rw_tasks, path: *const c_char) -> rw_result {
    // SAFETY: the contract.
    catch_errors(|| Ok(tasks.copy()?.tasks.signatures().save(unsafe { text(path, "path") }?)?))
}

/// Gives the text that `rw_tasks_save` writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tasks_export(tasks: rw_tasks, ron: *mut rw_bytes) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        let ron = unsafe { OutParam::new(ron, "ron") }?;
        ron.put(tasks.copy()?.tasks.signatures().to_string().into_bytes().into())
    })
}
