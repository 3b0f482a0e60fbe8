using static Ronwood.Native.rw_observed;

namespace Ronwood
{
    /// <summary>What an <see cref="Observation"/> tells. Skip a kind that you do not know.</summary>
    public enum ObservationKind
    {
        /// <summary>The node started.</summary>
        Started = RW_OBSERVED_STARTED,

        /// <summary>The node succeeded.</summary>
        Succeeded = RW_OBSERVED_SUCCEEDED,

        /// <summary>The node failed, for a <see cref="Observation.Reason"/>.</summary>
        Failed = RW_OBSERVED_FAILED,

        /// <summary>The node was halted, for a <see cref="Observation.Reason"/>.</summary>
        Halted = RW_OBSERVED_HALTED,

        /// <summary>The <c>Pause</c> set its child aside.</summary>
        Paused = RW_OBSERVED_PAUSED,

        /// <summary>The <c>Pause</c> went on with its child.</summary>
        Resumed = RW_OBSERVED_RESUMED,

        /// <summary>The node began to stop its child, for a <see cref="Observation.Reason"/>, and waits for exits.</summary>
        WindingDown = RW_OBSERVED_WINDING_DOWN,

        /// <summary>The running node started afresh.</summary>
        Restarted = RW_OBSERVED_RESTARTED,

        /// <summary>The key <see cref="Observation.Name"/> got <see cref="Observation.Value"/>: from the node, or with no node from the game.</summary>
        Wrote = RW_OBSERVED_WROTE,

        /// <summary>The group gave the shared key <see cref="Observation.Name"/> a <see cref="Observation.Value"/>.</summary>
        Received = RW_OBSERVED_RECEIVED,

        /// <summary>The game sent the event <see cref="Observation.Name"/>, with the payload <see cref="Observation.Value"/>.</summary>
        Sent = RW_OBSERVED_SENT,

        /// <summary>Another agent's <c>Tell</c> of the event <see cref="Observation.Name"/> arrived.</summary>
        Heard = RW_OBSERVED_HEARD,

        /// <summary>The handler of the event <see cref="Observation.Name"/> is about to start.</summary>
        Handling = RW_OBSERVED_HANDLING,

        /// <summary>The <c>Emit</c> of <see cref="Observation.Name"/> ran.</summary>
        Emitted = RW_OBSERVED_EMITTED,

        /// <summary>The <c>Tell</c> of the event <see cref="Observation.Name"/> ran.</summary>
        Told = RW_OBSERVED_TOLD,

        /// <summary>The task began a run, whose number is <see cref="Observation.Value"/>.</summary>
        TaskStarted = RW_OBSERVED_TASK_STARTED,

        /// <summary>The task's port <see cref="Observation.Name"/> has <see cref="Observation.Value"/>: at the start, or because it has changed.</summary>
        TaskInput = RW_OBSERVED_TASK_INPUT,

        /// <summary>The task wrote <see cref="Observation.Value"/> to its port <see cref="Observation.Name"/>.</summary>
        TaskOutput = RW_OBSERVED_TASK_OUTPUT,

        /// <summary>The task's run ended. <see cref="Observation.Value"/> says whether it succeeded, and is unset for a halt.</summary>
        TaskEnded = RW_OBSERVED_TASK_ENDED,

        /// <summary>The <c>Claim</c> joined the queue of the pool <see cref="Observation.Name"/>.</summary>
        Asked = RW_OBSERVED_ASKED,

        /// <summary>The waiting <c>Claim</c> would now take any of the list <see cref="Observation.Value"/>.</summary>
        Wanted = RW_OBSERVED_WANTED,

        /// <summary>The <c>Claim</c> was given the element <see cref="Observation.Value"/>.</summary>
        Granted = RW_OBSERVED_GRANTED,

        /// <summary>The <c>Claim</c> lost its element or its place.</summary>
        Revoked = RW_OBSERVED_REVOKED,

        /// <summary>The <c>Claim</c> gave up its element or its place.</summary>
        Released = RW_OBSERVED_RELEASED,
    }
}
