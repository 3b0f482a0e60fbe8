using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    public sealed unsafe partial class Runtime
    {
        /// <summary>
        /// Writes a key. The agent wakes only if the value differs and a running node watches it. A shared key is
        /// written for the whole group.
        /// </summary>
        public void Set<T>(Agent agent, Key<T> key, T value)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            fixed (byte* name = NameOf(key))
            {
                rw_set(call, agent.Raw, name, key.Codec.Write(value, scratch)).Check();
            }
        }

        /// <summary>Reads a key.</summary>
        /// <exception cref="RonwoodException">The tree has no such key, or it is unset or has another type.</exception>
        public T Get<T>(Agent agent, Key<T> key)
        {
            using var call = host.Enter();
            rw_value raw = Fetch(call, agent, key);
            return key.Codec.Read(raw, key);
        }

        /// <summary>Reads a list into <paramref name="into"/>, which is cleared first and returned.</summary>
        public List<T> Get<T>(Agent agent, Key<List<T>> key, List<T> into)
        {
            using var call = host.Enter();
            rw_value raw = Fetch(call, agent, key);
            return key.Codec.Read(raw, key, Argument.NotNull(into, nameof(into)));
        }

        /// <summary>Reads a key, or answers false if it is unset, as a point or an entity can be.</summary>
        public bool TryGet<T>(Agent agent, Key<T> key, [MaybeNullWhen(false)] out T value)
        {
            using var call = host.Enter();
            rw_value raw = Fetch(call, agent, key);
            return key.Codec.TryRead(raw, key, out value);
        }

        /// <summary>Unsets a key, or gives it its type's start value.</summary>
        public void Clear<T>(Agent agent, Key<T> key)
        {
            using var call = host.Enter();
            fixed (byte* name = NameOf(key))
            {
                rw_clear(call, agent.Raw, name).Check();
            }
        }

        /// <summary>Writes a shared key for every member of a group.</summary>
        public void SetShared<T>(ulong group, Key<T> key, T value)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            fixed (byte* name = NameOf(key))
            {
                rw_set_shared(call, group, name, key.Codec.Write(value, scratch)).Check();
            }
        }

        /// <summary>Reads a group's value of a shared key. Read one that may be unset as a <see cref="Value"/>.</summary>
        public T GetShared<T>(ulong group, Key<T> key)
        {
            using var call = host.Enter();
            rw_value raw;
            fixed (byte* name = NameOf(key))
            {
                rw_get_shared(call, group, name, &raw).Check();
            }
            return key.Codec.Read(raw, key);
        }

        private static byte[] NameOf<T>(Key<T> key) => Argument.NotNull(key, nameof(key)).Encoded;

        private static rw_value Fetch<T>(rw_runtime runtime, Agent agent, Key<T> key)
        {
            rw_value raw;
            fixed (byte* name = NameOf(key))
            {
                rw_get(runtime, agent.Raw, name, &raw).Check();
            }
            return raw;
        }
    }
}
