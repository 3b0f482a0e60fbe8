using System;
using System.Collections.Generic;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>The library refused a call.</summary>
    public sealed class RonwoodException : Exception
    {
        internal RonwoodException(ErrorKind kind, string message, Exception? cause = null)
            : base(message, cause) => Kind = kind;

        /// <summary>Why it did.</summary>
        public ErrorKind Kind { get; }

        /// <summary>The errors and warnings behind <see cref="ErrorKind.Invalid"/>, each with its place.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; private set; } = Array.Empty<Diagnostic>();

        /// <summary>This thread's last failure.</summary>
        internal static unsafe RonwoodException Last(rw_result result, Exception? cause = null) =>
            new((ErrorKind)result, Utf8.Read(NativeMethods.rw_error_message()) + (cause is null ? "" : $"\n{cause.Message}"), cause)
            {
                Diagnostics = Diagnostic.ReadAll(NativeMethods.rw_error_diagnostic),
            };
    }
}
