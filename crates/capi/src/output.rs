//! Taking a runtime's outputs.

use crate::arguments::OutParam;
use crate::error::rw_result;
use crate::output_queue::rw_output;
use crate::runtime::rw_runtime;

/// Takes the next output, or gives null if there is none. It lasts until the next such call on
/// this runtime, which is free for other calls meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_next_output(
    runtime: rw_runtime,
    output: *mut *const rw_output,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let output = unsafe { OutParam::new(output, "output") }?;
        output.put(it.outputs.next(&mut it.runtime, &mut it.host))
    })
}
