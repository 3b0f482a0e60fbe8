using System.Collections.Generic;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>What a reload or a restore cost one agent.</summary>
    public sealed class Loss
    {
        internal unsafe Loss(rw_output* raw)
        {
            IsSkipped = raw->is_skipped != 0;
            StoppedTickets = Conversions.Fill(null, raw->stopped_tickets, raw->stopped_ticket_count, static ticket => new Ticket(ticket));
            Values = Conversions.Fill(null, raw->lost_values, raw->lost_value_count, static lost =>
                new KeyValuePair<string, Value>(Utf8.Read(lost.name), Value.Read(lost.value)));
        }

        /// <summary>Whether the agent was left out, since its tree is gone.</summary>
        public bool IsSkipped { get; }

        /// <summary>The tickets of the tasks that stopped. A restore halts nothing, so the game stops what they did.</summary>
        public IReadOnlyList<Ticket> StoppedTickets { get; }

        /// <summary>The values that no key took, each with its old key's name.</summary>
        public IReadOnlyList<KeyValuePair<string, Value>> Values { get; }
    }
}
