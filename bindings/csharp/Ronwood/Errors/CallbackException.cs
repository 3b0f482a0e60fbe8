using System;
using System.Collections.Generic;

namespace Ronwood
{
    /// <summary>
    /// The game's tasks, abilities or trace writers threw during a call. Each counted as a failure, and the call
    /// ran to its end, so the runtime is sound. <see cref="Exception.InnerException"/> is the first that was thrown.
    /// </summary>
    public sealed class CallbackException : Exception
    {
        internal CallbackException(IReadOnlyList<CallbackFailure> failures)
            : base(Describe(failures), failures[0].Exception) => Failures = failures;

        /// <summary>Everything that was thrown, in order.</summary>
        public IReadOnlyList<CallbackFailure> Failures { get; }

        private static string Describe(IReadOnlyList<CallbackFailure> failures) =>
            failures.Count == 1 ? $"{failures[0]}" : $"{failures[0]} (and {failures.Count - 1} more, in Failures)";
    }

    /// <summary>One exception that the game's code threw when the library called it.</summary>
    public sealed class CallbackFailure
    {
        internal CallbackFailure(string callback, Entity? entity, Exception exception) =>
            (Callback, Entity, Exception) = (callback, entity, exception);

        /// <summary>The name of the task, or of the method.</summary>
        public string Callback { get; }

        /// <summary>Whom it was called for. Null for a stream or a file reader.</summary>
        public Entity? Entity { get; }

        /// <summary>What it threw, with its stack trace.</summary>
        public Exception Exception { get; }

        /// <inheritdoc/>
        public override string ToString()
        {
            string whom = Entity is { } entity ? $" for {entity}" : "";
            return $"`{Callback}` threw {Exception.GetType().Name}{whom}: {Exception.Message}";
        }
    }
}
