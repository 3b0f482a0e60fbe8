using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using System.Threading;
using AOT;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>The streams that one runtime writes traces to.</summary>
    internal sealed unsafe class TraceWriters
    {
        // The field keeps the delegate from being collected.
        private static readonly WriteFn WriteCallback = Write;
        private static int lastId;

        private readonly Dictionary<int, Stream> streams = new();
        private readonly Dictionary<Agent, int> recordings = new();

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte WriteFn(void* user, byte* data, nuint size);

        /// <summary>Whether the runtime has made a checkpoint, from which a despawned agent's recording can return.</summary>
        public bool MayRollBack { get; set; }

        /// <summary>The stream is kept until <see cref="Close"/>, or the end of its recording.</summary>
        public rw_trace_desc Open(TraceDestination to, Scratch scratch)
        {
            var desc = new rw_trace_desc
            {
                size = (nuint)sizeof(rw_trace_desc),
                path = scratch.OptionalText(Argument.NotNull(to, nameof(to)).Path, nameof(to)),
                tree_file = scratch.OptionalText(to.TreeFile, nameof(to.TreeFile)),
            };
            if (to.Stream != null)
            {
                int id = Interlocked.Increment(ref lastId);
                streams.Add(id, to.Stream);
                desc.write = (void*)Marshal.GetFunctionPointerForDelegate(WriteCallback);
                desc.user = (void*)id;
            }
            return desc;
        }

        public void Close(in rw_trace_desc desc) => streams.Remove((int)desc.user);

        public void BeginRecording(Agent agent, in rw_trace_desc desc)
        {
            EndRecording(agent);
            recordings.Add(agent, (int)desc.user);
        }

        public void EndRecording(Agent agent)
        {
            if (recordings.Remove(agent, out int id))
            {
                streams.Remove(id);
            }
        }

        public void Despawn(Agent agent)
        {
            if (recordings.Remove(agent, out int id) && !MayRollBack)
            {
                streams.Remove(id);
            }
        }

        [MonoPInvokeCallback(typeof(WriteFn))]
        private static byte Write(void* user, byte* data, nuint size)
        {
            // A runtime's finalizer ends its recordings, and must not touch a stream, which may be finalized too.
            if (Host.Current is not { } host || !host.Writers.streams.TryGetValue((int)user, out Stream? stream))
            {
                return 0;
            }
            try
            {
                stream.Write(new ReadOnlySpan<byte>(data, checked((int)size)));
                return 1;
            }
            catch (Exception exception)
            {
                host.Report("Stream.Write", null, exception);
                return 0;
            }
        }
    }
}
