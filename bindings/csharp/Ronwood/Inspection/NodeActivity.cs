using static Ronwood.Native.rw_activity;

namespace Ronwood
{
    /// <summary>What a running node is doing.</summary>
    public enum NodeActivity
    {
        /// <summary>It is ticked as usual.</summary>
        Active = RW_ACTIVE,

        /// <summary>A <c>Pause</c> above it holds it.</summary>
        SetAside = RW_SET_ASIDE,

        /// <summary>It is being stopped, and waits for an exit below it.</summary>
        WindingDown = RW_WINDING_DOWN,
    }
}
