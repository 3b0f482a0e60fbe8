using System;
using System.IO;

namespace Ronwood
{
    /// <summary>Where a trace goes. A string converts to a file.</summary>
    public sealed class TraceDestination
    {
        /// <summary>A file, whose name should end in <c>.trace.ron</c>. An old one is replaced only at the end.</summary>
        public TraceDestination(string path) => Path = Argument.NotNull(path, nameof(path));

        /// <summary>A stream, which stays the game's to flush and close once the recording has ended.</summary>
        public TraceDestination(Stream stream) =>
            Stream = Argument.NotNull(stream, nameof(stream)).CanWrite
                ? stream
                : throw new ArgumentException("The stream cannot be written.", nameof(stream));

        /// <summary>
        /// Where a replay will find the tree, if not at the path that it was loaded by. With a stream, it is
        /// relative to wherever the trace will be kept.
        /// </summary>
        public string? TreeFile { get; set; }

        internal string? Path { get; }

        internal Stream? Stream { get; }

        /// <summary>A file.</summary>
        public static implicit operator TraceDestination(string path) => new(path);
    }
}
