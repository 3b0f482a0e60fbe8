using System;
using System.Collections.Generic;
using System.Threading;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>One runtime's handle, and the game as that runtime's callbacks see it.</summary>
    /// <remarks>
    /// Callbacks run on the thread that made the call, so they find their host in <see cref="Current"/>. The library
    /// therefore holds no reference to a managed object, and a runtime that the game forgets is collected whole.
    /// </remarks>
    internal sealed class Host : IDisposable
    {
        [ThreadStatic]
        private static Host? current;

        private readonly NativeHandle handle;
        private readonly Dictionary<NativeHandle, NativeHandle.Lease> held = new();
        private List<CallbackFailure>? failures;
        private int busy;

        public Host(rw_runtime runtime, GameTask[] tasks, IAbilities? abilities)
        {
            handle = new NativeHandle(runtime.id, nameof(Runtime), static id => NativeMethods.rw_runtime_destroy(new() { id = id }));
            (Tasks, Abilities) = (tasks, abilities);
        }

        /// <summary>The host of this thread's innermost call. Null in a finalizer.</summary>
        public static Host? Current => current;

        public GameTask[] Tasks { get; }

        public IAbilities? Abilities { get; }

        public TraceWriters Writers { get; } = new();

        /// <summary>Takes the runtime for one call, and for reading what that call's pointers point to.</summary>
        public Call Enter()
        {
            NativeHandle.Lease lease = handle.Borrow();
            return TryEnter(lease, out Call call) ? call : throw new InvalidOperationException(
                "The runtime is in another call: it cannot be used from its own tasks, or from two threads at once.");
        }

        public void Report(string callback, Entity? entity, Exception exception) =>
            (failures ??= new List<CallbackFailure>()).Add(new CallbackFailure(callback, entity, exception));

        /// <summary>Keeps another object until this call ends, although the game may dispose or forget it.</summary>
        public NativeHandle.Lease Hold(NativeHandle other)
        {
            if (!held.TryGetValue(other, out NativeHandle.Lease lease))
            {
                held.Add(other, lease = other.Borrow());
            }
            return lease;
        }

        /// <summary>During a call, the runtime is destroyed when that call ends.</summary>
        public void Dispose()
        {
            // Destroying it ends its recordings, so it happens as a call ends: then the writers can be found.
            _ = handle.TryBorrow(out NativeHandle.Lease lease);
            handle.Dispose();
            if (!TryEnter(lease, out Call call))
            {
                return;
            }
            call.Dispose();
            if (TakeFailures() is { } thrown)
            {
                throw thrown;
            }
        }

        private bool TryEnter(NativeHandle.Lease lease, out Call call)
        {
            if (Interlocked.Exchange(ref busy, 1) == 1)
            {
                lease.Dispose();
                call = default;
                return false;
            }
            call = new Call(this, current, lease);
            current = this;
            return true;
        }

        private CallbackException? TakeFailures()
        {
            List<CallbackFailure>? taken = failures;
            failures = null;
            return taken is null ? null : new CallbackException(taken);
        }

        internal readonly ref struct Call
        {
            private readonly Host host;
            private readonly Host? outer;
            private readonly NativeHandle.Lease lease;

            public Call(Host host, Host? outer, NativeHandle.Lease lease)
            {
                this.host = host;
                this.outer = outer;
                this.lease = lease;
            }

            public static implicit operator rw_runtime(Call call) => new() { id = call.lease.Id };

            /// <summary>Checks a call that runs the game's code, and throws what that has thrown.</summary>
            public void Rethrow(rw_result result)
            {
                CallbackException? thrown = host.TakeFailures();
                if (result != rw_result.RW_OK)
                {
                    throw RonwoodException.Last(result, thrown);
                }
                if (thrown != null)
                {
                    throw thrown;
                }
            }

            public void Dispose()
            {
                if (host.held.Count != 0)
                {
                    foreach (KeyValuePair<NativeHandle, NativeHandle.Lease> other in host.held)
                    {
                        other.Value.Dispose();
                    }
                    host.held.Clear();
                }
                lease.Dispose();
                current = outer;
                Volatile.Write(ref host.busy, 0);
            }
        }
    }
}
