using System;
using System.Collections.Generic;

namespace Ronwood.Native
{
    /// <summary>Small conversions between C's types and ours.</summary>
    internal static unsafe class Conversions
    {
        public static byte ToByte(this bool value) => value ? (byte)1 : (byte)0;

        public static int? ToNode(this int index) => index < 0 ? null : index;

        public static Ticket? ToOptional(this rw_ticket ticket) => ticket.agent.id == 0 ? null : new Ticket(ticket);

        /// <summary>Copies the bytes, and frees them.</summary>
        public static byte[] Take(this rw_bytes bytes)
        {
            try
            {
                return new ReadOnlySpan<byte>(bytes.data, checked((int)bytes.size)).ToArray();
            }
            finally
            {
                NativeMethods.rw_bytes_destroy(bytes).Check();
            }
        }

        /// <summary>Converts an array into <paramref name="into"/>, which is cleared first, or else a new list.</summary>
        public static List<T> Fill<TRaw, T>(List<T>? into, TRaw* items, nuint count, Func<TRaw, T> convert)
            where TRaw : unmanaged
        {
            into ??= new List<T>((int)count);
            into.Clear();
            for (nuint index = 0; index < count; index++)
            {
                into.Add(convert(items[index]));
            }
            return into;
        }

        public static void Check(this rw_result result)
        {
            if (result != rw_result.RW_OK)
            {
                throw RonwoodException.Last(result);
            }
        }
    }
}
