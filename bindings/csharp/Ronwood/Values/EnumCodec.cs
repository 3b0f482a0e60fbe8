using System;
using System.Collections.Generic;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>An enum goes by its members' names, so their numbers and order do not matter.</summary>
    internal sealed unsafe class EnumCodec<T> : Codec<T>
    {
        private readonly string[] names = Enum.GetNames(typeof(T));
        private readonly T[] members;

        public EnumCodec() : base(RW_ENUM)
        {
            members = new T[names.Length];
            for (int index = 0; index < names.Length; index++)
            {
                members[index] = (T)Enum.Parse(typeof(T), names[index]);
            }
        }

        public override string[] Variants => names;

        public override rw_value Write(T value, Scratch scratch)
        {
            for (int index = 0; index < members.Length; index++)
            {
                if (EqualityComparer<T>.Default.Equals(members[index], value))
                {
                    return new rw_value { kind = RW_ENUM, @as = new() { text = scratch.Text(names[index], nameof(value)) } };
                }
            }
            throw new RonwoodException(ErrorKind.WrongType, $"{value} is not a member of {Name}");
        }

        public override bool TryConvert(in rw_value raw, T? reused, out T value)
        {
            int index = raw.kind is RW_ENUM or RW_TEXT ? Array.IndexOf(names, Utf8.Read(raw.@as.text)) : -1;
            value = index < 0 ? default! : members[index];
            return index >= 0;
        }
    }
}
