using System;
using System.Collections.Generic;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>The codec of each type.</summary>
    internal static unsafe class Codecs
    {
        private static readonly object[] All =
        {
            new BoolCodec(), new ListCodec<bool>(new BoolCodec()),
            new IntCodec(), new ListCodec<int>(new IntCodec()),
            new LongCodec(), new ListCodec<long>(new LongCodec()),
            new FloatCodec(), new ListCodec<float>(new FloatCodec()),
            new TextCodec(), new ListCodec<string>(new TextCodec()),
            new Vec3Codec(), new ListCodec<Vec3>(new Vec3Codec()),
            new EntityCodec(), new ListCodec<Entity>(new EntityCodec()),
            new PlaceCodec(),
            new ValueCodec(),
        };

        public static Codec<T> Of<T>() => Cache<T>.Found ?? throw new NotSupportedException(
            $"Ronwood has no type for {typeof(T)}. Use bool, int, long, float, string, Vec3, Entity, " +
            "a List of one of those, an enum, or Value.");

        private static Codec<T>? Find<T>() => (Codec<T>?)Array.Find(All, static codec => codec is Codec<T>);

        private static class Cache<T>
        {
            // No type is made by reflection, so an ahead-of-time compiler sees all that can be needed.
            public static readonly Codec<T>? Found = typeof(T).IsEnum ? new EnumCodec<T>() : Find<T>();
        }

        private sealed class BoolCodec : Codec<bool>
        {
            public BoolCodec() : base(RW_BOOL) { }

            public override rw_value Write(bool value, Scratch scratch) => ((Value)value).Write(scratch);

            public override bool TryConvert(in rw_value raw, bool reused, out bool value)
            {
                value = raw.@as.boolean != 0;
                return raw.kind == RW_BOOL;
            }
        }

        private sealed class IntCodec : Codec<int>
        {
            public IntCodec() : base(RW_INT) { }

            public override (long Min, long Max)? Range => (int.MinValue, int.MaxValue);

            public override rw_value Write(int value, Scratch scratch) => ((Value)value).Write(scratch);

            public override bool TryConvert(in rw_value raw, int reused, out int value)
            {
                value = unchecked((int)raw.@as.integer);
                return raw.kind == RW_INT && value == raw.@as.integer;
            }
        }

        private sealed class LongCodec : Codec<long>
        {
            public LongCodec() : base(RW_INT) { }

            public override rw_value Write(long value, Scratch scratch) => ((Value)value).Write(scratch);

            public override bool TryConvert(in rw_value raw, long reused, out long value)
            {
                value = raw.@as.integer;
                return raw.kind == RW_INT;
            }
        }

        private sealed class FloatCodec : Codec<float>
        {
            public FloatCodec() : base(RW_FLOAT) { }

            public override rw_value Write(float value, Scratch scratch) => ((Value)value).Write(scratch);

            public override bool TryConvert(in rw_value raw, float reused, out float value)
            {
                value = raw.@as.number;
                return raw.kind == RW_FLOAT;
            }
        }

        private sealed class TextCodec : Codec<string>
        {
            public TextCodec() : base(RW_TEXT) { }

            public override rw_value Write(string value, Scratch scratch) =>
                ((Value)Argument.NotNull(value, nameof(value))).Write(scratch);

            public override bool TryConvert(in rw_value raw, string? reused, out string value)
            {
                bool isText = raw.kind is RW_TEXT or RW_ENUM;
                value = isText ? Utf8.Read(raw.@as.text) : "";
                return isText;
            }
        }

        private sealed class Vec3Codec : Codec<Vec3>
        {
            public Vec3Codec() : base(RW_VEC3) { }

            public override rw_value Write(Vec3 value, Scratch scratch) => ((Value)value).Write(scratch);

            public override bool TryConvert(in rw_value raw, Vec3 reused, out Vec3 value)
            {
                value = new Vec3(raw.@as.vec3);
                return raw.kind == RW_VEC3;
            }
        }

        private sealed class EntityCodec : Codec<Entity>
        {
            public EntityCodec() : base(RW_ENTITY) { }

            public override rw_value Write(Entity value, Scratch scratch) => ((Value)value).Write(scratch);

            public override bool TryConvert(in rw_value raw, Entity reused, out Entity value)
            {
                value = new Entity(raw.@as.entity);
                return raw.kind == RW_ENTITY;
            }
        }

        private sealed class PlaceCodec : Codec<Place>
        {
            public PlaceCodec() : base(RW_PLACE) { }

            public override rw_value Write(Place value, Scratch scratch) =>
                value.Point is { } point ? ((Value)point).Write(scratch)
                : value.Entity is { } entity ? ((Value)entity).Write(scratch)
                : default;

            public override bool TryConvert(in rw_value raw, Place reused, out Place value)
            {
                value = raw.kind == RW_VEC3 ? new Place(new Vec3(raw.@as.vec3), null) : new Place(null, new Entity(raw.@as.entity));
                return raw.kind is RW_VEC3 or RW_ENTITY;
            }
        }

        private sealed class ValueCodec : Codec<Value>
        {
            public ValueCodec() : base(RW_UNSET) { }

            public override rw_value Write(Value value, Scratch scratch) => value.Write(scratch);

            public override bool TryConvert(in rw_value raw, Value reused, out Value value)
            {
                value = Value.Read(raw);
                return true;
            }
        }

        private sealed class ListCodec<T> : Codec<List<T>>
        {
            private readonly Codec<T> element;

            public ListCodec(Codec<T> element) : base(element.Kind) => this.element = element;

            public override bool IsList => true;

            public override (long Min, long Max)? Range => element.Range;

            public override string Name => $"List<{element.Name}>";

            public override rw_value Write(List<T> value, Scratch scratch)
            {
                int count = Argument.NotNull(value, nameof(value)).Count;
                var list = new rw_list { items = scratch.Allocate<rw_value>(count), count = (nuint)count };
                for (int index = 0; index < count; index++)
                {
                    list.items[index] = element.Write(value[index], scratch);
                }
                return new rw_value { kind = RW_LIST, @as = new() { list = list } };
            }

            public override bool TryConvert(in rw_value raw, List<T>? reused, out List<T> value)
            {
                value = reused ?? new List<T>();
                value.Clear();
                for (nuint index = 0; raw.kind == RW_LIST && index < raw.@as.list.count; index++)
                {
                    if (!element.TryConvert(raw.@as.list.items[index], default, out T item))
                    {
                        return false;
                    }
                    value.Add(item);
                }
                return raw.kind == RW_LIST;
            }
        }
    }
}
