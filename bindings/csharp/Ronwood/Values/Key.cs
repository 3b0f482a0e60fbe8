using Ronwood.Native;

namespace Ronwood
{
    /// <summary>The name of a key, with the type that the game reads and writes it as. Make it once, and keep it.</summary>
    /// <typeparam name="T">
    /// <see cref="bool"/>, <see cref="int"/>, <see cref="long"/>, <see cref="float"/>, <see cref="string"/>,
    /// <see cref="Vec3"/> or <see cref="Entity"/>; a <c>List</c> of one of those; an enum whose names are the
    /// tree's variants; or <see cref="Value"/> for any.
    /// </typeparam>
    public sealed class Key<T>
    {
        /// <summary>Names a key. Whether a tree has it is checked at each use.</summary>
        /// <exception cref="System.NotSupportedException">No key can hold a <typeparamref name="T"/>.</exception>
        public Key(string name)
        {
            Encoded = new byte[Utf8.SizeWithNul(name, nameof(name))];
            Utf8.Encode(name, Encoded);
            Name = name;
        }

        /// <summary>As the tree declares it.</summary>
        public string Name { get; }

        internal byte[] Encoded { get; }

        internal Codec<T> Codec { get; } = Codecs.Of<T>();

        /// <inheritdoc/>
        public override string ToString() => $"key `{Name}`";
    }
}
