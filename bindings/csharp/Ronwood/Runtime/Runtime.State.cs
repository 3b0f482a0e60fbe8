using System;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    public sealed unsafe partial class Runtime
    {
        /// <summary>Saves the clock and every agent in mid-run, with their tasks' states and tickets.</summary>
        public byte[] Snapshot()
        {
            using var call = host.Enter();
            rw_bytes bytes;
            rw_snapshot(call, &bytes).Check();
            return bytes.Take();
        }

        /// <summary>Saves one agent.</summary>
        public byte[] SnapshotAgent(Agent agent)
        {
            using var call = host.Enter();
            rw_bytes bytes;
            rw_snapshot_agent(call, agent.Raw, &bytes).Check();
            return bytes.Take();
        }

        /// <summary>
        /// Replaces the clock and all agents with a snapshot's, and calls no task. Its trees are looked for by path
        /// among <paramref name="trees"/>, and then among those running. If it fails, nothing changes.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> snapshot, params BehaviourTree[] trees)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            int count = Argument.NotNull(trees, nameof(trees)).Length;
            rw_tree* all = scratch.Allocate<rw_tree>(count);
            for (int index = 0; index < count; index++)
            {
                all[index] = host.Hold(Argument.NotNull(trees[index], nameof(trees)).Handle);
            }
            fixed (byte* data = snapshot)
            {
                rw_restore(call, data, (nuint)snapshot.Length, all, (nuint)count).Check();
            }
        }

        /// <summary>
        /// Gives an agent the state from <see cref="SnapshotAgent"/>, and calls no task. It keeps its id, entity and
        /// tree, so put that id into any ticket that was saved with it.
        /// </summary>
        public void RestoreAgent(Agent agent, ReadOnlySpan<byte> snapshot)
        {
            using var call = host.Enter();
            fixed (byte* data = snapshot)
            {
                rw_restore_agent(call, agent.Raw, data, (nuint)snapshot.Length).Check();
            }
        }

        /// <summary>A hash of the clock and every agent. Peers that have had the same inputs get the same number.</summary>
        public ulong StateHash()
        {
            using var call = host.Enter();
            ulong hash;
            rw_state_hash(call, &hash).Check();
            return hash;
        }

        /// <summary>
        /// Moves every agent of one tree to another, usually the same file loaded again. Keys and running nodes that
        /// the edit did not touch carry over, and the others are halted.
        /// </summary>
        public void Reload(BehaviourTree from, BehaviourTree to)
        {
            using var call = host.Enter();
            using var old = Argument.NotNull(from, nameof(from)).Handle.Borrow();
            using var edited = Argument.NotNull(to, nameof(to)).Handle.Borrow();
            call.Rethrow(rw_reload(call, old, edited));
        }
    }
}
