using System.Collections.Generic;

namespace Ronwood
{
    /// <summary>The name and options of one of a task's ports. A string converts to one without options.</summary>
    public sealed class Port
    {
        /// <summary>Names a port.</summary>
        public Port(string name) => Name = Argument.NotNull(name, nameof(name));

        /// <summary>The name that trees use.</summary>
        public string Name { get; }

        /// <summary>For <c>ronwood nodes</c>.</summary>
        public string? Doc { get; set; }

        /// <summary>The value of an input that a tree leaves out.</summary>
        public Value Default { get; set; }

        /// <summary>The key to use if a tree leaves the port out and has such a key.</summary>
        public string? DefaultKey { get; set; }

        /// <summary>A tree may leave it out. An input then reads as unset, and an output is dropped.</summary>
        public bool IsOptional { get; set; }

        /// <summary>Limits an input of integers, with both ends included. The limits of its C# type apply too.</summary>
        public (long Min, long Max)? Range { get; set; }

        /// <summary>Makes a port of strings one of an enum with these variants, for when C# has no such enum.</summary>
        public IReadOnlyList<string>? Variants { get; set; }

        /// <summary>An output of an enum also takes a key that has further variants.</summary>
        public bool AllowsMoreVariants { get; set; }

        /// <summary>Names a port.</summary>
        public static implicit operator Port(string name) => new(name);

        internal Port Copy()
        {
            var copy = (Port)MemberwiseClone();
            copy.Variants = Variants is null ? null : new List<string>(Variants);
            return copy;
        }
    }

    /// <summary>A declared port, which its task uses through a <see cref="TaskContext"/>.</summary>
    /// <typeparam name="T">Its type.</typeparam>
    public abstract class PortHandle<T>
    {
        private readonly string name;

        private protected PortHandle(Signature owner, int index, string name) =>
            (Owner, Index, this.name) = (owner, (nuint)index, name);

        internal Signature Owner { get; }

        internal nuint Index { get; }

        internal Codec<T> Codec { get; } = Codecs.Of<T>();

        /// <inheritdoc/>
        public override string ToString() => $"port `{name}` of `{Owner.Name}`";
    }

    /// <summary>An input: the tree gives an expression, and the task reads its value.</summary>
    /// <typeparam name="T">Its type.</typeparam>
    public sealed class In<T> : PortHandle<T>
    {
        internal In(Signature owner, int index, string name) : base(owner, index, name) { }
    }

    /// <summary>An output: the tree names a key, and the task writes it.</summary>
    /// <typeparam name="T">Its type.</typeparam>
    public sealed class Out<T> : PortHandle<T>
    {
        internal Out(Signature owner, int index, string name) : base(owner, index, name) { }
    }
}
