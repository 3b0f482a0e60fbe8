using System;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>Remembers each agent's value of one key, for <see cref="Runtime.GetChanges"/>.</summary>
    public sealed unsafe class KeyTracker<T> : IDisposable
    {
        /// <summary>One that has seen no agent yet. Track a key that may be unset as a <see cref="Value"/>.</summary>
        public KeyTracker(Key<T> key)
        {
            Key = Argument.NotNull(key, nameof(key));
            Handle = Create();
        }

        internal Key<T> Key { get; }

        internal NativeHandle Handle { get; private set; }

        /// <summary>Frees it. It may outlast its runtime.</summary>
        public void Dispose() => Handle.Dispose();

        /// <summary>From now on it has seen no agent.</summary>
        internal void Forget()
        {
            Handle.Dispose();
            Handle = Create();
        }

        private NativeHandle Create()
        {
            rw_tracker made;
            fixed (byte* name = Key.Encoded)
            {
                rw_tracker_create(name, &made).Check();
            }
            return new NativeHandle(made.id, nameof(KeyTracker<T>), static id => rw_tracker_destroy(new() { id = id }));
        }
    }
}
