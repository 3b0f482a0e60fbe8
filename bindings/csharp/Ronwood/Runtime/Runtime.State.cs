using System;
using System.Collections.Generic;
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
        /// among <paramref name="trees"/>, and then among those running. If it fails, nothing changes. What it could
        /// not carry over comes as outputs of the kind <see cref="OutputKind.Loss"/>.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> snapshot, IReadOnlyList<BehaviourTree>? trees = null, Patch? patch = null)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            rw_tree* all = scratch.Array(trees ?? Array.Empty<BehaviourTree>(), out nuint count, (tree, _) =>
                (rw_tree)host.Hold(Argument.NotNull(tree, nameof(trees)).Handle));
            fixed (byte* data = snapshot)
            {
                rw_restore_with(call, data, (nuint)snapshot.Length, all, count, Patch.Describe(patch, host, scratch)).Check();
            }
        }

        /// <summary>
        /// Gives an agent the state from <see cref="SnapshotAgent"/>, and calls no task. It keeps its id, entity and
        /// tree, so put that id into any ticket that was saved with it. Of a patch, the keys and the entities apply.
        /// </summary>
        public void RestoreAgent(Agent agent, ReadOnlySpan<byte> snapshot, Patch? patch = null)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            fixed (byte* data = snapshot)
            {
                rw_restore_agent_with(call, agent.Raw, data, (nuint)snapshot.Length, Patch.Describe(patch, host, scratch)).Check();
            }
        }

        /// <summary>Copies the state of every agent, for <see cref="Rollback"/>.</summary>
        /// <param name="into">An old one to overwrite and return in place of a new one.</param>
        public Checkpoint Checkpoint(Checkpoint? into = null)
        {
            using var call = host.Enter();
            host.Writers.MayRollBack = true;
            if (into != null)
            {
                rw_checkpoint_update(call, host.Hold(into.Handle)).Check();
                return into;
            }
            rw_checkpoint made;
            rw_checkpoint_create(call, &made).Check();
            return new Checkpoint(made);
        }

        /// <summary>
        /// Goes back to a checkpoint of a runtime with the same tasks, and calls no task. Take all outputs after each
        /// tick, or none until this: it drops those of the ticks that it undoes.
        /// </summary>
        public void Rollback(Checkpoint checkpoint)
        {
            using var call = host.Enter();
            using var earlier = Argument.NotNull(checkpoint, nameof(checkpoint)).Handle.Borrow();
            rw_rollback(call, earlier).Check();
        }

        /// <summary>A hash of the clock and every agent. Peers that have had the same inputs get the same number.</summary>
        public ulong StateHash()
        {
            using var call = host.Enter();
            ulong hash;
            rw_state_hash(call, &hash).Check();
            return hash;
        }

        /// <summary>One agent's part of <see cref="StateHash"/>. When peers' hashes differ, this finds the agents that do.</summary>
        public ulong AgentHash(Agent agent)
        {
            using var call = host.Enter();
            ulong hash;
            rw_agent_hash(call, agent.Raw, &hash).Check();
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

        /// <summary>As <see cref="Reload"/>, for one agent. The trees need not be alike.</summary>
        public void ReloadAgent(Agent agent, BehaviourTree to)
        {
            using var call = host.Enter();
            using var tree = Argument.NotNull(to, nameof(to)).Handle.Borrow();
            call.Rethrow(rw_reload_agent(call, agent.Raw, tree));
        }
    }
}
