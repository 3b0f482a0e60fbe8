using static Ronwood.Native.rw_reason;

namespace Ronwood
{
    /// <summary>Why a node failed or was stopped.</summary>
    public enum Reason
    {
        /// <summary>Its children's results, its task's answer, or chance. Also where a kind has no reason.</summary>
        Result = RW_REASON_RESULT,

        /// <summary>A <c>cond</c> is false or undefined.</summary>
        False = RW_REASON_FALSE,

        /// <summary>An <c>until</c> holds.</summary>
        Until = RW_REASON_UNTIL,

        /// <summary>An argument reads the key <see cref="Observation.Name"/>, which is unset.</summary>
        Unset = RW_REASON_UNSET,

        /// <summary>An argument is undefined for another reason.</summary>
        Undefined = RW_REASON_UNDEFINED,

        /// <summary>An argument is out of range.</summary>
        OutOfRange = RW_REASON_OUT_OF_RANGE,

        /// <summary>A <c>Cooldown</c> is cooling.</summary>
        Cooling = RW_REASON_COOLING,

        /// <summary>A <c>Timeout</c> ran out.</summary>
        Deadline = RW_REASON_DEADLINE,

        /// <summary>A <c>Switch</c> has no case for its value.</summary>
        NoCase = RW_REASON_NO_CASE,

        /// <summary>The value of a <c>Switch</c> or a <c>Watch</c> changed.</summary>
        Changed = RW_REASON_CHANGED,

        /// <summary>The gate that ends at <see cref="Observation.OtherNode"/> opened.</summary>
        Opened = RW_REASON_OPENED,

        /// <summary><see cref="Observation.OtherNode"/> scored better.</summary>
        Outscored = RW_REASON_OUTSCORED,

        /// <summary><see cref="Observation.OtherNode"/> settled its parent or took over.</summary>
        Decided = RW_REASON_DECIDED,

        /// <summary>A list is at its limit.</summary>
        Full = RW_REASON_FULL,

        /// <summary>A pause ended.</summary>
        Resumed = RW_REASON_RESUMED,

        /// <summary>A <c>Claim</c> got its element.</summary>
        Granted = RW_REASON_GRANTED,

        /// <summary>A <c>Claim</c> lost its element or its place.</summary>
        Revoked = RW_REASON_REVOKED,

        /// <summary>The <c>meanwhile</c> of a <c>Claim</c> ended first.</summary>
        GaveUp = RW_REASON_GAVE_UP,

        /// <summary>The exits that it waited for have ended.</summary>
        WoundDown = RW_REASON_WOUND_DOWN,

        /// <summary>The game despawned or reset the agent.</summary>
        Stopped = RW_REASON_STOPPED,

        /// <summary>A reload touched the node.</summary>
        Reloaded = RW_REASON_RELOADED,
    }
}
