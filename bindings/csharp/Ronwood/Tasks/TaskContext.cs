using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>
    /// A task's access to its agent. Its methods work only during the call that was given it, on that thread, and
    /// throw <see cref="InvalidOperationException"/> after. Keep the <see cref="Ticket"/> to end the run later.
    /// </summary>
    public readonly unsafe struct TaskContext
    {
        // Copies only, so that a context that is kept points to nothing.
        private readonly rw_context context;
        private readonly Signature? signature;

        internal TaskContext(rw_call* call, Signature signature)
        {
            context = call->context;
            this.signature = signature;
            Ticket = new Ticket(call->ticket);
            Entity = new Entity(call->entity);
            Now = call->now;
            DeltaTime = call->dt;
        }

        /// <summary>Whose task this is.</summary>
        public Agent Agent => Ticket.Agent;

        /// <summary>The game's id for the agent.</summary>
        public Entity Entity { get; }

        /// <summary>This run, for <see cref="Runtime.Finish"/> and <see cref="Runtime.Wake"/>.</summary>
        public Ticket Ticket { get; }

        /// <summary>Game time, in seconds.</summary>
        public double Now { get; }

        /// <summary>The seconds since this run was last called. Zero at the start.</summary>
        public double DeltaTime { get; }

        /// <summary>Reads an input as it was when this call began.</summary>
        /// <exception cref="RonwoodException">It is unset, as only an optional input can be.</exception>
        public T Get<T>(In<T> port) => Own(port).Codec.Read(Fetch(port), port);

        /// <summary>Reads a list into <paramref name="into"/>, which is cleared first and returned.</summary>
        public List<T> Get<T>(In<List<T>> port, List<T> into) =>
            Own(port).Codec.Read(Fetch(port), port, Argument.NotNull(into, nameof(into)));

        /// <summary>Reads an input, or answers false if it is unset.</summary>
        public bool TryGet<T>(In<T> port, [MaybeNullWhen(false)] out T value) => Own(port).Codec.TryRead(Fetch(port), port, out value);

        /// <summary>Whether an input has changed since this run was last called. True at the start.</summary>
        public bool Changed<T>(In<T> port)
        {
            byte changed;
            Check(rw_context_changed(context, Own(port).Index, &changed));
            return changed != 0;
        }

        /// <summary>Writes an output.</summary>
        public void Set<T>(Out<T> port, T value)
        {
            using var scratch = Scratch.Open();
            Check(rw_context_set(context, Own(port).Index, port.Codec.Write(value, scratch)));
        }

        /// <summary>Unsets an output that is a point or an entity.</summary>
        public void Clear<T>(Out<T> port) => Check(rw_context_set(context, Own(port).Index, default));

        /// <summary>Draws a number in [0, 1) from the agent's own stream, which snapshots save.</summary>
        public float Random()
        {
            float unit;
            Check(rw_context_random(context, &unit));
            return unit;
        }

        /// <summary>Draws a number below <paramref name="count"/> from the same stream, or 0 if that is 0.</summary>
        public int RandomBelow(int count)
        {
            uint number;
            Check(rw_context_random_below(context, (uint)Argument.Count(count, nameof(count)), &number));
            return (int)number;
        }

        private static void Check(rw_result result)
        {
            if (result == rw_result.RW_ERROR_STALE)
            {
                throw new InvalidOperationException(
                    "A TaskContext works only during the call that was given it, on that thread. Keep its Ticket instead.");
            }
            result.Check();
        }

        private PortHandle<T> Own<T>(PortHandle<T> port)
        {
            // A default context has no signature, and the library refuses it.
            bool isOwn = Argument.NotNull(port, nameof(port)).Owner == signature || signature is null;
            return isOwn ? port : throw new ArgumentException($"Task `{signature!.Name}` cannot use {port}.", nameof(port));
        }

        private rw_value Fetch<T>(In<T> port)
        {
            rw_value raw;
            Check(rw_context_get(context, port.Index, &raw));
            return raw;
        }
    }
}
