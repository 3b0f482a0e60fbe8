//! The internals that the arena, `ronwood-tools` and the command may use.
//!
//! Nothing here is covered by the compatibility promise: any release may change it.

mod access;
mod scenes;
mod stock;

// The table of nodes, and the loader's help with names and ports.
pub use crate::load::{Advice, FUNCTIONS, LIBRARIES, Library, is_required, node_help, port_type};
pub use crate::model::{
    BUILT_INS, BuiltIn, Children, Gate, Group, Parameter, Remembers, Takes, find_built_in,
};

// A checked tree, and its expressions.
pub use crate::expr::{Arithmetic, Comparison, Expr, Function, KeyId, Scope, Term};
pub use crate::model::{KeyRole, LogPart, Model, NodeId, Op, Part};
pub use access::model_of;

// An agent's state, and the engine's record of what it did.
pub use crate::engine::{
    AgentCopy, AgentView, Cause, ClaimView, Decision, Ending, EngineEvent, GateState, Nanos, Pool,
    reached,
};
pub use crate::runtime::{AgentRef, JumpCause, Moment};
pub use crate::trace::{ReplayEvent, follow_stream, trace_beginning, trace_header, tree_of_trace};
pub use access::{ObservationView, agent_ref, all_observations, follow_replay, holder_of};

// Reading and checking a RON file, with places, diagnostics and the names that it mentions.
pub use crate::load::{ParsedFile, check_part, check_tree, load_part, read_tasks};
pub use crate::source::{Mention, Referent, Report, Role, Source, Span, nearest, place_of};
pub use crate::syntax::{
    Arguments, CallSyntax, Cursor, Expected, Form, Name, ParseState, Reader, Syntax,
};

// What an editor asks of the checker and the manual.
pub use crate::load::{TREE_FIELDS, TokenKind, expression_tokens, is_identifier};
pub use crate::source::{Probe, ScopeName, Wanted};
pub use stock::{EXPLORING_PAGE, LANGUAGE_PAGE, MATCHES_PAGE, SCENES_PAGE, TESTING_PAGE};

// Running test files.
pub use crate::testing::explore::report::{Notice, NoticeKind};
pub use crate::testing::explore::search::{Batch, Search, Strategy};
pub use crate::testing::failure::{CaseFailure, FoundCase};
pub use crate::testing::file::TestFile;
pub use crate::testing::known_tasks::{KnownTasks, Loader};
pub use crate::testing::run::{TestResults, run_file, try_properties};
pub use crate::testing::stub::Stubs;

// The expectations and the stubs of a scene.
pub use scenes::{Intercepted, Interceptor, intercept, read_condition};

// Finding, reading and writing files.
pub use crate::files::{Replacement, replace_file};
pub use crate::map::decode::{declared as map_encoding, decode as decode_map};
pub use crate::source::{Links, TASKS_FILE, referenced_files, relative};
pub use crate::testing::find::{
    FoundFiles, has_ending, identity, is_test, is_test_or_trace, is_trace, search_files,
};
pub use access::read_error;
pub use stock::STOCK_FILES;

/// The protocol of the debug port.
#[cfg(feature = "debug-port")]
pub mod debug {
    pub use crate::debug::protocol::*;
    pub use crate::debug::{Address, Stream, connect};
    pub use crate::runtime::debugging::{
        Breakpoint, Carried, Hit, NodeEvent, Reload, Scope, Trigger, text_hash,
    };
}
