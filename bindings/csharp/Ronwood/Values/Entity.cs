using System;

namespace Ronwood
{
    /// <summary>The game's own id for one of its things. Any number will do.</summary>
    public readonly struct Entity : IEquatable<Entity>
    {
        /// <summary>Wraps an id.</summary>
        public Entity(ulong id) => Id = id;

        /// <summary>The game's number.</summary>
        public ulong Id { get; }

        /// <summary>Whether the two are equal.</summary>
        public static bool operator ==(Entity left, Entity right) => left.Equals(right);

        /// <summary>Whether the two differ.</summary>
        public static bool operator !=(Entity left, Entity right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Entity other) => Id == other.Id;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Entity other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"entity {Id}";
    }
}
