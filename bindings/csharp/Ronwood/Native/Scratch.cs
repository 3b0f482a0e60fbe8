using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Ronwood.Native
{
    /// <summary>Native memory for one call's arguments, freed when it is disposed. It makes no garbage.</summary>
    internal readonly unsafe ref struct Scratch
    {
        // A stack, because a callback may make calls of its own.
        [ThreadStatic]
        private static List<IntPtr>? threadBlocks;

        private readonly List<IntPtr> blocks;
        private readonly int first;

        private Scratch(List<IntPtr> blocks)
        {
            this.blocks = blocks;
            first = blocks.Count;
        }

        public delegate TRaw Conversion<T, TRaw>(T item, Scratch scratch);

        public static Scratch Open() => new(threadBlocks ??= new List<IntPtr>());

        public T* Allocate<T>(int count)
            where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal(checked(count * sizeof(T)));
            blocks.Add(block);
            return (T*)block;
        }

        public TRaw* Array<T, TRaw>(IReadOnlyList<T> items, out nuint count, Conversion<T, TRaw> convert)
            where TRaw : unmanaged
        {
            int size = items.Count;
            TRaw* all = Allocate<TRaw>(size);
            for (int index = 0; index < size; index++)
            {
                all[index] = convert(items[index], this);
            }
            count = (nuint)size;
            return all;
        }

        public byte* Text(string text, string parameter)
        {
            int size = Utf8.SizeWithNul(text, parameter);
            byte* bytes = Allocate<byte>(size);
            Utf8.Encode(text, new Span<byte>(bytes, size));
            return bytes;
        }

        public byte* OptionalText(string? text, string parameter) => text is null ? null : Text(text, parameter);

        public void Dispose()
        {
            for (int last = blocks.Count - 1; last >= first; last--)
            {
                Marshal.FreeHGlobal(blocks[last]);
                blocks.RemoveAt(last);
            }
        }
    }
}
