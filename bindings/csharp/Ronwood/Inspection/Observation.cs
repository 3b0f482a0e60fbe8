using Ronwood.Native;

namespace Ronwood
{
    /// <summary>One thing that an observed agent did, or that was done to it.</summary>
    public readonly struct Observation
    {
        private readonly string? name;
        private readonly string? text;

        internal unsafe Observation(rw_observation* raw)
        {
            (Kind, Reason, Agent) = ((ObservationKind)raw->kind, (Reason)raw->reason, new Agent(raw->agent.id));
            (Tick, Time) = ((long)raw->tick, raw->time);
            (Node, OtherNode, Value) = (raw->node.ToNode(), raw->other_node.ToNode(), Value.Read(raw->value));
            (name, text) = (Utf8.Read(raw->name), Utf8.Read(raw->text));
        }

        /// <summary>What happened.</summary>
        public ObservationKind Kind { get; }

        /// <summary>Why, for the kinds that say so.</summary>
        public Reason Reason { get; }

        /// <summary>Whose it is.</summary>
        public Agent Agent { get; }

        /// <summary>The tick that it happened in or after.</summary>
        public long Tick { get; }

        /// <summary>On the agent's clock.</summary>
        public double Time { get; }

        /// <summary>An index among the nodes of the tree that the agent ran then. Null for what came from outside.</summary>
        public int? Node { get; }

        /// <summary>The node that the reason names, if it names one.</summary>
        public int? OtherNode { get; }

        /// <summary>A key, an event, a port or a pool. Empty where the kind has none.</summary>
        public string Name => name ?? "";

        /// <summary>Unset where the kind has none.</summary>
        public Value Value { get; }

        /// <summary>All of it as a line of text.</summary>
        public override string ToString() => text ?? "";
    }
}
