using System;
using System.Collections.Generic;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>
    /// A task's name and ports. A port has any type that a <see cref="Key{T}"/> takes except <see cref="Value"/>,
    /// and an input may also be a <see cref="Place"/>.
    /// </summary>
    public sealed class Signature
    {
        private readonly List<DeclaredPort> ports = new();

        /// <summary>Names a task.</summary>
        /// <param name="name">The name that trees use.</param>
        /// <param name="doc">For <c>ronwood nodes</c>.</param>
        public Signature(string name, string? doc = null) => (Name, Doc) = (Argument.NotNull(name, nameof(name)), doc);

        /// <summary>The name that trees use.</summary>
        public string Name { get; }

        /// <summary>For <c>ronwood nodes</c>.</summary>
        public string? Doc { get; }

        internal bool IsAdded { get; set; }

        /// <summary>Declares an input.</summary>
        public In<T> Input<T>(Port port) => new(this, Declare<T>(port, RW_IN), port.Name);

        /// <summary>Declares an output.</summary>
        public Out<T> Output<T>(Port port) => new(this, Declare<T>(port, RW_OUT), port.Name);

        /// <summary>Declares a port for which the tree names a key that the task reads and writes.</summary>
        public (In<T> Input, Out<T> Output) InOut<T>(Port port)
        {
            int index = Declare<T>(port, RW_IN_OUT);
            return (new In<T>(this, index, port.Name), new Out<T>(this, index, port.Name));
        }

        internal unsafe rw_task_desc Describe(Scratch scratch)
        {
            rw_port* all = scratch.Array(ports, out nuint count, static (port, texts) => port.Describe(texts));
            return new rw_task_desc
            {
                size = (nuint)sizeof(rw_task_desc),
                name = scratch.Text(Name, nameof(Name)),
                doc = scratch.OptionalText(Doc, nameof(Doc)),
                ports = all,
                port_count = count,
                port_size = (nuint)sizeof(rw_port),
            };
        }

        private int Declare<T>(Port port, int direction)
        {
            if (IsAdded)
            {
                throw new InvalidOperationException($"Declare the ports of `{Name}` before the task is added.");
            }
            Codec<T> codec = Codecs.Of<T>();
            Port own = Argument.NotNull(port, nameof(port)).Copy();
            if (codec.Kind == RW_UNSET)
            {
                throw new NotSupportedException($"Port `{own.Name}` needs one type, so it cannot be a Value.");
            }
            if (own.Variants != null && codec.Kind != RW_TEXT)
            {
                throw new ArgumentException($"Port `{own.Name}` has Variants, so it must hold strings.", nameof(port));
            }
            own.Variants ??= codec.Variants;
            if (own.AllowsMoreVariants && own.Variants is null)
            {
                throw new ArgumentException($"Port `{own.Name}` allows more variants, so it must hold an enum.", nameof(port));
            }
            if (direction != RW_OUT && codec.Range is { } held)
            {
                (long min, long max) = own.Range ?? held;
                own.Range = (Math.Max(min, held.Min), Math.Min(max, held.Max));
            }
            // The library takes this pair for no range.
            if (own.Range is (0, 0))
            {
                throw new ArgumentException($"The range of port `{own.Name}` must hold more than 0 alone.", nameof(port));
            }
            int kind = own.Variants is null ? codec.Kind : own.AllowsMoreVariants ? RW_ENUM_WITH : RW_ENUM;
            ports.Add(new DeclaredPort(own, new rw_port { kind = kind, direction = direction, is_list = codec.IsList.ToByte() }));
            return ports.Count - 1;
        }

        private sealed unsafe class DeclaredPort
        {
            private readonly Port port;
            private readonly rw_port typed;

            public DeclaredPort(Port port, rw_port typed) => (this.port, this.typed) = (port, typed);

            public rw_port Describe(Scratch scratch)
            {
                rw_port raw = typed;
                raw.name = scratch.Text(port.Name, nameof(port.Name));
                raw.doc = scratch.OptionalText(port.Doc, nameof(port.Doc));
                raw.default_key = scratch.OptionalText(port.DefaultKey, nameof(port.DefaultKey));
                raw.default_value = port.Default.Write(scratch);
                raw.is_optional = port.IsOptional.ToByte();
                (raw.min, raw.max) = port.Range.GetValueOrDefault();
                if (port.Variants is { } variants)
                {
                    raw.variants = (byte**)scratch.Array(variants, out raw.variant_count, static (variant, texts) =>
                        (IntPtr)texts.Text(variant, nameof(Port.Variants)));
                }
                return raw;
            }
        }
    }
}
