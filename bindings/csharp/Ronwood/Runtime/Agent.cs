using System;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>One of a runtime's agents. In an unrelated runtime it may stand for another agent.</summary>
    public readonly struct Agent : IEquatable<Agent>
    {
        /// <summary>Makes it again from its <see cref="Id"/>.</summary>
        public Agent(ulong id) => Id = id;

        /// <summary>Snapshots keep it, so it can go in a save game. Zero is no agent.</summary>
        public ulong Id { get; }

        internal rw_agent Raw => new() { id = Id };

        /// <summary>Whether the two are equal.</summary>
        public static bool operator ==(Agent left, Agent right) => left.Equals(right);

        /// <summary>Whether the two differ.</summary>
        public static bool operator !=(Agent left, Agent right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Agent other) => Id == other.Id;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Agent other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"agent {Id:x}";
    }
}
