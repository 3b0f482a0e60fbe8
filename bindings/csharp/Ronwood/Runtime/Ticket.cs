using System;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>One run of a task. It survives snapshots and reloads, and is refused once the run has ended.</summary>
    public readonly struct Ticket : IEquatable<Ticket>
    {
        /// <summary>Makes it again from its parts, as after loading a save game.</summary>
        public Ticket(Agent agent, ulong run) => (Agent, Run) = (agent, run);

        internal Ticket(rw_ticket raw) => (Agent, Run) = (new Agent(raw.agent.id), raw.run);

        /// <summary>Whose task it is.</summary>
        public Agent Agent { get; }

        /// <summary>Which of that agent's runs it is.</summary>
        public ulong Run { get; }

        internal rw_ticket Raw => new() { agent = Agent.Raw, run = Run };

        /// <summary>Whether the two are equal.</summary>
        public static bool operator ==(Ticket left, Ticket right) => left.Equals(right);

        /// <summary>Whether the two differ.</summary>
        public static bool operator !=(Ticket left, Ticket right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Ticket other) => Agent == other.Agent && Run == other.Run;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Ticket other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Agent.Id, Run);

        /// <inheritdoc/>
        public override string ToString() => $"run {Run} of {Agent}";
    }
}
