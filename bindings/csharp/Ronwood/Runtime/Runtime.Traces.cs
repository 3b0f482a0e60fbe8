using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    public sealed unsafe partial class Runtime
    {
        /// <summary>Replays a trace against its tree as that is now, without the game.</summary>
        /// <exception cref="RonwoodException"><see cref="ErrorKind.Mismatch"/> tells where the two part.</exception>
        public static void Replay(string path)
        {
            using var scratch = Scratch.Open();
            rw_replay(scratch.Text(path, nameof(path))).Check();
        }

        /// <summary>
        /// Records an agent until <see cref="StopRecording"/>, or until it or the runtime ends. If writing fails
        /// later, the recording ends with an <see cref="OutputKind.Problem"/>.
        /// </summary>
        public void Record(Agent agent, TraceDestination to)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            rw_trace_desc desc = host.Writers.Open(to, scratch);
            rw_result result = rw_record(call, agent.Raw, &desc);
            if (result == rw_result.RW_OK)
            {
                host.Writers.BeginRecording(agent, desc);
            }
            else
            {
                host.Writers.Close(desc);
            }
            call.Rethrow(result);
        }

        /// <summary>Ends an agent's recording, if it has one.</summary>
        public void StopRecording(Agent agent)
        {
            using var call = host.Enter();
            rw_result result = rw_stop_recording(call, agent.Raw);
            host.Writers.EndRecording(agent);
            call.Rethrow(result);
        }

        /// <summary>Turns on an agent's flight recorder, which keeps at least its last <paramref name="seconds"/> in memory.</summary>
        public void RecordLast(Agent agent, double seconds)
        {
            using var call = host.Enter();
            call.Rethrow(rw_record_last(call, agent.Raw, seconds));
        }

        /// <summary>Writes what an agent's flight recorder holds. The recorder runs on.</summary>
        public void Dump(Agent agent, TraceDestination to)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            rw_trace_desc desc = host.Writers.Open(to, scratch);
            rw_result result = rw_dump(call, agent.Raw, &desc);
            host.Writers.Close(desc);
            call.Rethrow(result);
        }
    }
}
