using System;
using System.Runtime.InteropServices;

namespace Ronwood.Native
{
    /// <summary>Owns one of the library's objects. These can be destroyed in any order, on any thread.</summary>
    internal sealed class NativeHandle : SafeHandle
    {
        // Not in `handle`, which has only 32 bits on some platforms.
        private readonly ulong id;
        private readonly string owner;
        private readonly Func<ulong, rw_result> destroy;
        private volatile bool disposed;

        public NativeHandle(ulong id, string owner, Func<ulong, rw_result> destroy)
            : base(IntPtr.Zero, ownsHandle: true)
        {
            (this.id, this.owner, this.destroy) = (id, owner, destroy);
        }

        public override bool IsInvalid => id == 0;

        /// <summary>Keeps the object, and whatever points into it, until the lease is disposed.</summary>
        public Lease Borrow() => TryBorrow(out Lease lease) ? lease : throw new ObjectDisposedException(owner);

        public bool TryBorrow(out Lease lease)
        {
            bool added = false;
            try
            {
                if (!disposed)
                {
                    DangerousAddRef(ref added);
                }
            }
            catch (ObjectDisposedException)
            {
                // Another thread has just disposed it.
            }
            lease = added ? new Lease(this) : default;
            return added;
        }

        protected override void Dispose(bool disposing)
        {
            disposed = true;
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle() => destroy(id) == rw_result.RW_OK;

        internal readonly struct Lease : IDisposable
        {
            private readonly NativeHandle? held;

            public Lease(NativeHandle held) => this.held = held;

            public ulong Id => held?.id ?? 0;

            public static implicit operator rw_tasks(Lease lease) => new() { id = lease.Id };

            public static implicit operator rw_tree(Lease lease) => new() { id = lease.Id };

            public static implicit operator rw_map(Lease lease) => new() { id = lease.Id };

            public static implicit operator rw_checkpoint(Lease lease) => new() { id = lease.Id };

            public void Dispose() => held?.DangerousRelease();
        }
    }
}
