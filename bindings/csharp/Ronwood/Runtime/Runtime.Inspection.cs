using System.Collections.Generic;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    public sealed unsafe partial class Runtime
    {
        /// <summary>Gives the tree that an agent runs, as a new object for the caller to dispose.</summary>
        public BehaviourTree TreeOf(Agent agent)
        {
            using var call = host.Enter();
            rw_tree tree;
            rw_agent_tree(call, agent.Raw, &tree).Check();
            return new BehaviourTree(tree);
        }

        /// <summary>Gives an agent's running nodes, tickets, keys and claims.</summary>
        /// <param name="agent">Whose.</param>
        /// <param name="into">One to refill and return in place of a new one.</param>
        public Inspection Inspect(Agent agent, Inspection? into = null)
        {
            using var call = host.Enter();
            rw_inspection* raw;
            rw_inspect(call, agent.Raw, &raw).Check();
            return (into ?? new Inspection()).Fill(raw);
        }

        /// <summary>Turns on or off an agent's observations: every start, end, halt and write, with its cause.</summary>
        public void Observe(Agent agent, bool on)
        {
            using var call = host.Enter();
            rw_observe(call, agent.Raw, on.ToByte()).Check();
        }

        /// <summary>Takes the next observation, if there is one.</summary>
        public bool TryNextObservation(out Observation observation)
        {
            using var call = host.Enter();
            rw_observation* next;
            rw_next_observation(call, &next).Check();
            observation = next == null ? default : new Observation(next);
            return next != null;
        }

        /// <summary>Starts counting each node's calls and time afresh, or stops that.</summary>
        public void SetProfiling(bool on)
        {
            using var call = host.Enter();
            rw_set_profiling(call, on.ToByte()).Check();
        }

        /// <summary>Lists what has been counted, the costliest first.</summary>
        public List<NodeCost> GetProfile()
        {
            using var call = host.Enter();
            rw_node_cost* costs;
            nuint count;
            rw_profile(call, &costs, &count).Check();
            return Conversions.Fill(null, costs, count, static cost => new NodeCost(cost));
        }
    }
}
