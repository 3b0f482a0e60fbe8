using Ronwood.Native;

namespace Ronwood
{
    /// <summary>What one node has cost, over all the agents of its tree.</summary>
    public sealed class NodeCost
    {
        internal unsafe NodeCost(in rw_node_cost raw) =>
            (Name, Place, Calls, Seconds) = (Utf8.Read(raw.name), Utf8.Read(raw.place), (long)raw.calls, raw.seconds);

        /// <summary>The node or task as written.</summary>
        public string Name { get; }

        /// <summary>Its file, line and column.</summary>
        public string Place { get; }

        /// <summary>How often it was ticked.</summary>
        public long Calls { get; }

        /// <summary>Of wall time.</summary>
        public double Seconds { get; }
    }
}
