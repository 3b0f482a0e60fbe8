using System;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>A point or a direction. Y is up.</summary>
    public readonly struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>Makes one from its coordinates.</summary>
        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        internal Vec3(rw_vec3 raw) => (X, Y, Z) = (raw.x, raw.y, raw.z);

        /// <summary>Along the ground.</summary>
        public float X { get; }

        /// <summary>Up.</summary>
        public float Y { get; }

        /// <summary>Along the ground.</summary>
        public float Z { get; }

        internal rw_vec3 Raw => new() { x = X, y = Y, z = Z };

        /// <summary>Whether the two are equal.</summary>
        public static bool operator ==(Vec3 left, Vec3 right) => left.Equals(right);

        /// <summary>Whether the two differ.</summary>
        public static bool operator !=(Vec3 left, Vec3 right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Vec3 other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Vec3 other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }
}
