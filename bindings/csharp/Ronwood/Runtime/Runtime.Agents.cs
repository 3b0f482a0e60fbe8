using System.Collections.Generic;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>What an agent's root last answered.</summary>
    public enum AgentStatus
    {
        /// <summary>It failed.</summary>
        Failure = RW_FAILURE,

        /// <summary>It succeeded.</summary>
        Success = RW_SUCCESS,

        /// <summary>It has not ended.</summary>
        Running = RW_RUNNING,
    }

    public sealed unsafe partial class Runtime
    {
        /// <summary>Adds an agent, which first runs on the next tick.</summary>
        public Agent Spawn(BehaviourTree tree, SpawnOptions? options = null)
        {
            using var call = host.Enter();
            using var held = Argument.NotNull(tree, nameof(tree)).Handle.Borrow();
            using var scratch = Scratch.Open();
            var desc = new rw_spawn_desc { size = (nuint)sizeof(rw_spawn_desc) };
            if (options != null)
            {
                desc.keys = Value.WriteAll(options.Keys, scratch, nameof(options.Keys), out desc.key_count);
                desc.interval = Argument.Count(options.Interval, nameof(options.Interval));
                desc.entity = options.Entity.Id;
                desc.has_seed = options.Seed.HasValue.ToByte();
                desc.seed = options.Seed.GetValueOrDefault();
                desc.group = options.Group;
            }
            rw_agent agent;
            rw_spawn(call, held, &desc, &agent).Check();
            return new Agent(agent.id);
        }

        /// <summary>Halts what an agent runs, ends its recording, and removes it.</summary>
        public void Despawn(Agent agent)
        {
            using var call = host.Enter();
            rw_result result = rw_despawn(call, agent.Raw);
            if (result == rw_result.RW_OK)
            {
                host.Writers.Despawn(agent);
            }
            call.Rethrow(result);
        }

        /// <summary>Halts what an agent runs, and starts it anew with its keys as the tree declares them.</summary>
        public void Reset(Agent agent)
        {
            using var call = host.Enter();
            call.Rethrow(rw_reset(call, agent.Raw));
        }

        /// <summary>Changes the <see cref="SpawnOptions.Interval"/> that an agent was spawned with.</summary>
        public void SetInterval(Agent agent, int interval)
        {
            using var call = host.Enter();
            rw_set_interval(call, agent.Raw, Argument.Count(interval, nameof(interval))).Check();
        }

        /// <summary>
        /// Makes an agent's clock run so many times as fast as the game's. At 0 it is paused: it has no turn, no task
        /// is halted, and writes, events and finished tickets wait for it.
        /// </summary>
        public void SetTimeScale(Agent agent, float scale)
        {
            using var call = host.Enter();
            rw_set_time_scale(call, agent.Raw, scale).Check();
        }

        /// <summary>What <see cref="SetTimeScale"/> has set. It is 1 at first.</summary>
        public float TimeScaleOf(Agent agent)
        {
            using var call = host.Enter();
            float scale;
            rw_agent_time_scale(call, agent.Raw, &scale).Check();
            return scale;
        }

        /// <summary>
        /// Moves an agent to another group. It gets that group's shared keys, and loses its claims in the old one.
        /// If the group has one of those keys with another type, nothing changes.
        /// </summary>
        public void SetGroup(Agent agent, ulong group)
        {
            using var call = host.Enter();
            rw_set_group(call, agent.Raw, group).Check();
        }

        /// <summary>The group that an agent is in.</summary>
        public ulong GroupOf(Agent agent)
        {
            using var call = host.Enter();
            ulong group;
            rw_agent_group(call, agent.Raw, &group).Check();
            return group;
        }

        /// <summary>The game's id for an agent.</summary>
        public Entity EntityOf(Agent agent)
        {
            using var call = host.Enter();
            ulong entity;
            rw_agent_entity(call, agent.Raw, &entity).Check();
            return new Entity(entity);
        }

        /// <summary>What an agent's root last answered.</summary>
        public AgentStatus StatusOf(Agent agent)
        {
            using var call = host.Enter();
            int status;
            rw_agent_status(call, agent.Raw, &status).Check();
            return (AgentStatus)status;
        }

        /// <summary>Lists the agents in spawn order.</summary>
        /// <param name="into">A list to clear, fill and return in place of a new one.</param>
        public List<Agent> GetAgents(List<Agent>? into = null)
        {
            using var call = host.Enter();
            rw_agent* agents;
            nuint count;
            rw_runtime_agents(call, &agents, &count).Check();
            return Conversions.Fill(into, agents, count, static agent => new Agent(agent.id));
        }

        /// <summary>Lists the running branches, outermost first, without those that a <c>Pause</c> has set aside.</summary>
        /// <param name="agent">Whose branches.</param>
        /// <param name="into">A list to clear, fill and return in place of a new one.</param>
        public List<string> GetBranches(Agent agent, List<string>? into = null)
        {
            using var call = host.Enter();
            rw_value names;
            rw_agent_branches(call, agent.Raw, &names).Check();
            return Codecs.Of<List<string>>().Read(names, "the branches", into);
        }

        /// <summary>Sends an event, whose handler runs on the agent's next tick.</summary>
        public void Send(Agent agent, string name, Value payload = default)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            rw_send(call, agent.Raw, scratch.Text(name, nameof(name)), payload.Write(scratch)).Check();
        }

        /// <summary>Ends a run of a task, and writes <paramref name="outputs"/> by port name, when its node is next ticked.</summary>
        /// <returns>False if the run had ended, which harms nothing.</returns>
        public bool Finish(Ticket ticket, bool succeeded, Dictionary<string, Value>? outputs = null)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            rw_named_value* values = Value.WriteAll(outputs, scratch, nameof(outputs), out nuint count);
            return WasLive(rw_finish(call, ticket.Raw, succeeded.ToByte(), values, count));
        }

        /// <summary>Has a task that sleeps or is parked updated when its node is next ticked.</summary>
        /// <returns>False if the run had ended, which harms nothing.</returns>
        public bool Wake(Ticket ticket)
        {
            using var call = host.Enter();
            return WasLive(rw_wake(call, ticket.Raw));
        }

        /// <summary>Whether a ticket can still be finished.</summary>
        public bool IsRunning(Ticket ticket)
        {
            using var call = host.Enter();
            byte isRunning;
            rw_ticket_is_running(call, ticket.Raw, &isRunning).Check();
            return isRunning != 0;
        }

        private static bool WasLive(rw_result result)
        {
            if (result == rw_result.RW_ERROR_STALE)
            {
                return false;
            }
            result.Check();
            return true;
        }
    }
}
