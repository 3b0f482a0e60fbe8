using System;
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

        /// <summary>
        /// As <see cref="Set"/> for each agent and the value at its index, but much quicker. If some writes are
        /// refused, it throws for one and makes all the others.
        /// </summary>
        public void SetEach<T>(Key<T> key, IReadOnlyList<Agent> agents, IReadOnlyList<T> values)
        {
            using var call = host.Enter();
            int count = Argument.NotNull(agents, nameof(agents)).Count;
            if (Argument.NotNull(values, nameof(values)).Count != count)
            {
                throw new ArgumentException($"There are {count} agents and {values.Count} values.", nameof(values));
            }
            using var scratch = Scratch.Open();
            fixed (byte* name = NameOf(key))
            {
                rw_agent_value* writes = scratch.Allocate<rw_agent_value>(count);
                for (int index = 0; index < count; index++)
                {
                    writes[index] = new() { agent = agents[index].Raw, value = key.Codec.Write(values[index], scratch) };
                }
                rw_set_each(call, name, writes, (nuint)count).Check();
            }
        }

        /// <summary>
        /// Lists the agents whose value of a key is not what the tracker last saw, in spawn order, in
        /// <paramref name="into"/>, which is cleared first and returned. A new agent is among them.
        /// After a rollback, call it before the next spawn, which may reuse an id.
        /// </summary>
        /// <exception cref="RonwoodException">A value has another type. The next call lists every agent.</exception>
        public List<(Agent Agent, T Value)> GetChanges<T>(KeyTracker<T> tracker, List<(Agent Agent, T Value)> into)
        {
            using var call = host.Enter();
            Key<T> key = Argument.NotNull(tracker, nameof(tracker)).Key;
            Argument.NotNull(into, nameof(into)).Clear();
            using var lease = tracker.Handle.Borrow();
            rw_agent_value* changes;
            nuint count;
            rw_changes(call, new() { id = lease.Id }, &changes, &count).Check();
            try
            {
                for (nuint index = 0; index < count; index++)
                {
                    into.Add((new Agent(changes[index].agent.id), key.Codec.Read(changes[index].value, key)));
                }
            }
            catch (RonwoodException)
            {
                tracker.Forget();
                throw;
            }
            return into;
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
