using System;
using System.Collections.Generic;
using System.Globalization;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing: an unset point or entity, an optional input that was left out, or no payload.</summary>
        Unset = RW_UNSET,

        /// <summary>True or false.</summary>
        Bool = RW_BOOL,

        /// <summary>A whole number of 64 bits.</summary>
        Int = RW_INT,

        /// <summary>A finite number of 32 bits.</summary>
        Float = RW_FLOAT,

        /// <summary>A string.</summary>
        Text = RW_TEXT,

        /// <summary>The name of a variant.</summary>
        Enum = RW_ENUM,

        /// <summary>A point.</summary>
        Vec3 = RW_VEC3,

        /// <summary>One of the game's things.</summary>
        Entity = RW_ENTITY,

        /// <summary>Values of one kind, which is not a list.</summary>
        List = RW_LIST,
    }

    /// <summary>A value of any type, such as an event's payload. The default is unset.</summary>
    public readonly unsafe struct Value
    {
        // For a text or a list, only the kind is filled in, and `contents` is a string or a Value[].
        private readonly rw_value raw;
        private readonly object? contents;

        private Value(int kind, rw_payload payload, object? contents = null)
        {
            raw = new rw_value { kind = kind, @as = payload };
            this.contents = contents;
        }

        /// <summary>What it holds.</summary>
        public ValueKind Kind => (ValueKind)raw.kind;

        /// <summary>The elements of a list. Empty for any other kind.</summary>
        public IReadOnlyList<Value> Items => contents as Value[] ?? Array.Empty<Value>();

        /// <summary>Makes a Bool.</summary>
        public static implicit operator Value(bool value) => new(RW_BOOL, new() { boolean = value.ToByte() });

        /// <summary>Makes an Int, which is accepted in place of a Float.</summary>
        public static implicit operator Value(long value) => new(RW_INT, new() { integer = value });

        /// <summary>Makes a Float.</summary>
        public static implicit operator Value(float value) => new(RW_FLOAT, new() { number = value });

        /// <summary>Makes a Text, which is accepted in place of an Enum. Null is unset.</summary>
        public static implicit operator Value(string? value) => value is null ? default : new Value(RW_TEXT, default, value);

        /// <summary>Makes a Vec3.</summary>
        public static implicit operator Value(Vec3 value) => new(RW_VEC3, new() { vec3 = value.Raw });

        /// <summary>Makes an Entity.</summary>
        public static implicit operator Value(Entity value) => new(RW_ENTITY, new() { entity = value.Id });

        /// <summary>Makes a value from any type that a <see cref="Key{T}"/> takes, such as an enum or a list.</summary>
        public static Value Of<T>(T value)
        {
            using var scratch = Scratch.Open();
            return Read(Codecs.Of<T>().Write(value, scratch));
        }

        /// <summary>Reads it as any type that a <see cref="Key{T}"/> takes.</summary>
        /// <exception cref="RonwoodException">It is unset, or has another type.</exception>
        public T As<T>()
        {
            using var scratch = Scratch.Open();
            return Codecs.Of<T>().Read(Write(scratch), "the value");
        }

        /// <inheritdoc/>
        public override string ToString() => Kind switch
        {
            ValueKind.Bool => raw.@as.boolean != 0 ? "true" : "false",
            ValueKind.Int => raw.@as.integer.ToString(CultureInfo.InvariantCulture),
            ValueKind.Float => raw.@as.number.ToString(CultureInfo.InvariantCulture),
            ValueKind.Text or ValueKind.Enum => (string)contents!,
            ValueKind.Vec3 => new Vec3(raw.@as.vec3).ToString(),
            ValueKind.Entity => new Entity(raw.@as.entity).ToString(),
            ValueKind.List => $"[{string.Join(", ", Items)}]",
            _ => "unset",
        };

        internal static Value Read(in rw_value raw)
        {
            if (raw.kind is RW_TEXT or RW_ENUM)
            {
                return new Value(raw.kind, default, Utf8.Read(raw.@as.text));
            }
            if (raw.kind != RW_LIST)
            {
                return new Value(raw.kind, raw.@as);
            }
            rw_list list = raw.@as.list;
            Value[] items = list.count == 0 ? Array.Empty<Value>() : new Value[(int)list.count];
            for (int index = 0; index < items.Length; index++)
            {
                items[index] = Read(list.items[index]);
            }
            return new Value(RW_LIST, default, items);
        }

        internal static rw_named_value* WriteAll(Dictionary<string, Value>? values, Scratch scratch, string parameter, out nuint count)
        {
            count = 0;
            if (values is null)
            {
                return null;
            }
            int size = values.Count;
            rw_named_value* first = scratch.Allocate<rw_named_value>(size);
            var written = new Span<rw_named_value>(first, size);
            foreach ((string name, Value value) in values)
            {
                written[(int)count++] = new rw_named_value { name = scratch.Text(name, parameter), value = value.Write(scratch) };
            }
            return first;
        }

        internal rw_value Write(Scratch scratch)
        {
            rw_value written = raw;
            if (contents is string text)
            {
                written.@as.text = scratch.Text(text, "value");
            }
            else if (contents is Value[] items)
            {
                written.@as.list = new rw_list { items = scratch.Allocate<rw_value>(items.Length), count = (nuint)items.Length };
                for (int index = 0; index < items.Length; index++)
                {
                    written.@as.list.items[index] = items[index].Write(scratch);
                }
            }
            return written;
        }
    }
}
