using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using AOT;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>Serves the library with the game's files during one load.</summary>
    internal sealed unsafe class FileReader : IDisposable
    {
        // The field keeps the delegate from being collected.
        private static readonly ReadFn ReadCallback = Read;

        private readonly Func<string, byte[]?> read;
        private readonly List<CallbackFailure> failures = new();
        private GCHandle self;
        private GCHandle lastFile;

        public FileReader(Func<string, byte[]?> read)
        {
            this.read = read;
            self = GCHandle.Alloc(this);
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte ReadFn(void* user, byte* path, void** data, nuint* size);

        public static void* Callback => (void*)Marshal.GetFunctionPointerForDelegate(ReadCallback);

        public void* User => (void*)GCHandle.ToIntPtr(self);

        /// <summary>Checks the load. A file that the game failed to read fails it.</summary>
        public void Check(rw_result result)
        {
            if (result != rw_result.RW_OK)
            {
                throw RonwoodException.Last(result, failures.Count == 0 ? null : new CallbackException(failures));
            }
        }

        public void Dispose()
        {
            Unpin();
            self.Free();
        }

        [MonoPInvokeCallback(typeof(ReadFn))]
        private static byte Read(void* user, byte* path, void** data, nuint* size)
        {
            var reader = (FileReader)GCHandle.FromIntPtr((IntPtr)user).Target;
            try
            {
                reader.Unpin();
                if (reader.read(Utf8.Read(path)) is not { } bytes)
                {
                    return 0;
                }
                reader.lastFile = GCHandle.Alloc(bytes, GCHandleType.Pinned);
                *data = (void*)reader.lastFile.AddrOfPinnedObject();
                *size = (nuint)bytes.Length;
                return 1;
            }
            catch (Exception exception)
            {
                reader.failures.Add(new CallbackFailure(nameof(read), null, exception));
                return 0;
            }
        }

        private void Unpin()
        {
            if (lastFile.IsAllocated)
            {
                lastFile.Free();
            }
        }
    }
}
