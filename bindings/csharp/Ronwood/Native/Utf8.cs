using System;
using System.Collections.Generic;
using System.Text;

namespace Ronwood.Native
{
    /// <summary>Strings, to the library and back.</summary>
    internal static unsafe class Utf8
    {
        private const int LongestCached = 256;
        private const int MostCached = 4096;

        private static readonly UTF8Encoding Strict = new(false, throwOnInvalidBytes: true);

        // By hash. Event names, variants and animations come back on every tick.
        [ThreadStatic]
        private static Dictionary<int, Entry>? cache;

        public static int SizeWithNul(string text, string parameter)
        {
            if (Argument.NotNull(text, parameter).Contains('\0'))
            {
                throw new ArgumentException("Ronwood takes no text with a NUL character.", parameter);
            }
            try
            {
                return Strict.GetByteCount(text) + 1;
            }
            catch (EncoderFallbackException cause)
            {
                throw new ArgumentException("The text has half of a surrogate pair.", parameter, cause);
            }
        }

        public static void Encode(string text, Span<byte> into) => into[Strict.GetBytes(text, into)] = 0;

        /// <summary>A short text that this thread has read lately is the same string again.</summary>
        public static string Read(byte* text)
        {
            int size = 0;
            var hash = default(HashCode);
            for (; text[size] != 0; size++)
            {
                hash.Add(text[size]);
            }
            var bytes = new ReadOnlySpan<byte>(text, size);
            return size > LongestCached ? Encoding.UTF8.GetString(bytes) : Cached(hash.ToHashCode(), bytes);
        }

        private static string Cached(int hash, ReadOnlySpan<byte> bytes)
        {
            Dictionary<int, Entry> entries = cache ??= new Dictionary<int, Entry>();
            if (entries.TryGetValue(hash, out Entry? entry) && bytes.SequenceEqual(entry.Bytes))
            {
                return entry.Text;
            }
            if (entries.Count == MostCached)
            {
                entries.Clear();
            }
            return (entries[hash] = new Entry(bytes)).Text;
        }

        private sealed class Entry
        {
            public Entry(ReadOnlySpan<byte> bytes)
            {
                Bytes = bytes.ToArray();
                Text = Encoding.UTF8.GetString(bytes);
            }

            public byte[] Bytes { get; }

            public string Text { get; }
        }
    }
}
