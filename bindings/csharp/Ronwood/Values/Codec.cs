using System.Diagnostics.CodeAnalysis;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>Converts one C# type to the library's values and back, without boxing.</summary>
    internal abstract class Codec<T>
    {
        protected Codec(int kind) => Kind = kind;

        /// <summary>The kind of a port of this type. For a list, that of its elements.</summary>
        public int Kind { get; }

        public virtual bool IsList => false;

        public virtual string[]? Variants => null;

        /// <summary>The integers that the type holds, if it does not hold them all.</summary>
        public virtual (long Min, long Max)? Range => null;

        public virtual string Name => typeof(T).Name;

        public abstract rw_value Write(T value, Scratch scratch);

        /// <summary>False if it has another type. A list goes into <paramref name="reused"/>, if there is one.</summary>
        public abstract bool TryConvert(in rw_value raw, T? reused, out T value);

        public T Read(in rw_value raw, object source, T? reused = default)
        {
            if (TryConvert(raw, reused, out T value))
            {
                return value;
            }
            string holds = raw.kind == RW_UNSET ? "is unset" : $"holds the {(ValueKind)raw.kind} `{Value.Read(raw)}`";
            throw new RonwoodException(ErrorKind.WrongType, $"{source} {holds}, which cannot be read as {Name}");
        }

        /// <summary>False if it is unset.</summary>
        public bool TryRead(in rw_value raw, object source, [MaybeNullWhen(false)] out T value)
        {
            value = raw.kind == RW_UNSET ? default : Read(raw, source);
            return raw.kind != RW_UNSET;
        }
    }
}
