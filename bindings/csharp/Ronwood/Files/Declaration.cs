using System.Collections.Generic;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>A tree's key, or an event with the type of its payload.</summary>
    public sealed class Declaration
    {
        internal unsafe Declaration(rw_declaration* raw)
        {
            (Name, Kind, IsList) = (Utf8.Read(raw->name), (ValueKind)raw->kind, raw->is_list != 0);
            Variants = Codecs.Of<List<string>>().Read(raw->variants, "the variants");
        }

        /// <summary>As the tree declares it.</summary>
        public string Name { get; }

        /// <summary>For a list, the kind of its elements. Unset for an event without a payload.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether it holds a list.</summary>
        public bool IsList { get; }

        /// <summary>The names of an enum. Empty for any other kind.</summary>
        public IReadOnlyList<string> Variants { get; }
    }
}
