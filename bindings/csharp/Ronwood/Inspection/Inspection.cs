using System.Collections.Generic;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>An agent between ticks. Nodes are indexes into its tree's <see cref="BehaviourTree.Nodes"/>.</summary>
    public sealed class Inspection
    {
        private readonly List<RunningNode> running = new();
        private readonly List<KeyState> keys = new();
        private readonly List<ClaimState> claims = new();

        /// <summary>Each before those below it.</summary>
        public IReadOnlyList<RunningNode> Running => running;

        /// <summary>The tree's own, and then those of each call of a subtree.</summary>
        public IReadOnlyList<KeyState> Keys => keys;

        /// <summary>The claims that hold an element, or wait for one.</summary>
        public IReadOnlyList<ClaimState> Claims => claims;

        internal unsafe Inspection Fill(rw_inspection* raw)
        {
            Conversions.Fill(running, raw->running, raw->running_count, static node => new RunningNode(node));
            Conversions.Fill(keys, raw->keys, raw->key_count, static key => new KeyState(key));
            Conversions.Fill(claims, raw->claims, raw->claim_count, static claim => new ClaimState(claim));
            return this;
        }
    }

    /// <summary>A node that has started and not ended.</summary>
    public readonly struct RunningNode
    {
        internal RunningNode(in rw_running_node raw) =>
            (Node, Activity, Ticket) = (raw.node, (NodeActivity)raw.activity, raw.ticket.ToOptional());

        /// <summary>Its index.</summary>
        public int Node { get; }

        /// <summary>What it is doing.</summary>
        public NodeActivity Activity { get; }

        /// <summary>For a task whose ticket can still be finished.</summary>
        public Ticket? Ticket { get; }
    }

    /// <summary>One of an agent's keys.</summary>
    public readonly struct KeyState
    {
        internal unsafe KeyState(in rw_key_state raw) =>
            (Name, Value, Subtree, IsShared) = (Utf8.Read(raw.name), Value.Read(raw.value), raw.subtree.ToNode(), raw.is_shared != 0);

        /// <summary>As the tree declares it.</summary>
        public string Name { get; }

        /// <summary>What it holds.</summary>
        public Value Value { get; }

        /// <summary>For a subtree's own key, the <c>Subtree</c> node of that call.</summary>
        public int? Subtree { get; }

        /// <summary>Whether its group shares it.</summary>
        public bool IsShared { get; }
    }

    /// <summary>A <c>Claim</c> that holds an element, or waits for one.</summary>
    public readonly struct ClaimState
    {
        internal unsafe ClaimState(in rw_claim_state raw) =>
            (Pool, Element, Node, Everyone) = (Utf8.Read(raw.pool), Value.Read(raw.element), raw.node, raw.everyone != 0);

        /// <summary>The pool's name.</summary>
        public string Pool { get; }

        /// <summary>Unset while it waits.</summary>
        public Value Element { get; }

        /// <summary>The index of the <c>Claim</c>.</summary>
        public int Node { get; }

        /// <summary>Whether the pool is that of all groups.</summary>
        public bool Everyone { get; }
    }
}
