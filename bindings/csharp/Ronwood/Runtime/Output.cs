using Ronwood.Native;
using static Ronwood.Native.rw_output_kind;

namespace Ronwood
{
    /// <summary>What an <see cref="Output"/> tells. Skip a kind that you do not know.</summary>
    public enum OutputKind
    {
        /// <summary>An <c>Emit</c> node ran. The text is the event's name, and the value its payload.</summary>
        Emit = RW_OUTPUT_EMIT,

        /// <summary>A <c>Log</c> node ran.</summary>
        Log = RW_OUTPUT_LOG,

        /// <summary>Something went wrong that does not stop the game.</summary>
        Problem = RW_OUTPUT_PROBLEM,

        /// <summary>The last reload or restore cost an agent keys or running nodes: see <see cref="Output.Loss"/>.</summary>
        Loss = RW_OUTPUT_LOSS,
    }

    /// <summary>Something that a runtime has for the game. It can be kept.</summary>
    public readonly struct Output
    {
        private readonly string? text;

        internal unsafe Output(rw_output* raw)
        {
            Kind = (OutputKind)raw->kind;
            Error = (ErrorKind)raw->error;
            Agent = new Agent(raw->agent.id);
            Value = Value.Read(raw->value);
            Loss = raw->kind == RW_OUTPUT_LOSS ? new Loss(raw) : null;
            text = Utf8.Read(raw->text);
        }

        /// <summary>What it tells.</summary>
        public OutputKind Kind { get; }

        /// <summary>The kind of a problem.</summary>
        public ErrorKind Error { get; }

        /// <summary>Whose it is. The default for a problem that is no one agent's.</summary>
        public Agent Agent { get; }

        /// <summary>An event's name, or a message.</summary>
        public string Text => text ?? "";

        /// <summary>An event's payload, or the names of lost nodes.</summary>
        public Value Value { get; }

        /// <summary>What was lost, if that is what it tells.</summary>
        public Loss? Loss { get; }

        /// <inheritdoc/>
        public override string ToString() => Value.Kind == ValueKind.Unset ? $"{Kind} {Text}" : $"{Kind} {Text}: {Value}";
    }
}
