using System;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>A copy of a runtime's agents and clock. It is far cheaper than a snapshot, and cannot be saved.</summary>
    public sealed class Checkpoint : IDisposable
    {
        internal Checkpoint(rw_checkpoint made) =>
            Handle = new NativeHandle(made.id, nameof(Checkpoint), static id => NativeMethods.rw_checkpoint_destroy(new() { id = id }));

        internal NativeHandle Handle { get; }

        /// <summary>Frees it. It may outlast its runtime.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
