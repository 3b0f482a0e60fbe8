using System.Collections.Generic;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>An error or a warning about a place in a file.</summary>
    public sealed unsafe class Diagnostic
    {
        private readonly string rendered;

        private Diagnostic(rw_diagnostic* raw)
        {
            (File, Line, Column) = (Utf8.Read(raw->file), (int)raw->line, (int)raw->column);
            (Message, Help, IsWarning) = (Utf8.Read(raw->message), Utf8.Read(raw->help), raw->is_warning != 0);
            rendered = Utf8.Read(raw->rendered);
        }

        /// <summary>Gives null past the last.</summary>
        internal delegate rw_diagnostic* Source(nuint index);

        /// <summary>The file, by the path that it was loaded with.</summary>
        public string File { get; }

        /// <summary>Counted from 1.</summary>
        public int Line { get; }

        /// <summary>In Unicode characters, counted from 1.</summary>
        public int Column { get; }

        /// <summary>What is wrong.</summary>
        public string Message { get; }

        /// <summary>What to write in its place. It may be empty.</summary>
        public string Help { get; }

        /// <summary>False for an error.</summary>
        public bool IsWarning { get; }

        /// <summary>All of it with the source line, ready to print.</summary>
        public override string ToString() => rendered;

        internal static IReadOnlyList<Diagnostic> ReadAll(Source source)
        {
            var all = new List<Diagnostic>();
            for (rw_diagnostic* raw = source(0); raw != null; raw = source((nuint)all.Count))
            {
                all.Add(new Diagnostic(raw));
            }
            return all;
        }
    }
}
