using System.Collections.Generic;

namespace Ronwood
{
    /// <summary>How an agent begins.</summary>
    public sealed class SpawnOptions
    {
        /// <summary>The game's id for it: <c>self</c> in its tree.</summary>
        public Entity Entity { get; set; }

        /// <summary>Keys to write before its first tick.</summary>
        public Dictionary<string, Value> Keys { get; } = new();

        /// <summary>It has a turn only on every so many ticks, up to 65,535.</summary>
        public int Interval { get; set; } = 1;

        /// <summary>If null, its seed is made from the runtime's and the number of agents before it.</summary>
        public ulong? Seed { get; set; }

        /// <summary>The agents that it shares keys with, tells and takes turns with.</summary>
        public ulong Group { get; set; }
    }
}
