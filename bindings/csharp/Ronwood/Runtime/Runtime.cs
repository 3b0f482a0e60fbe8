using System;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>Many agents on one clock. Time is game time, in seconds.</summary>
    /// <remarks>
    /// It serves one call at a time, from any thread. A call that overlaps another, such as one from its own task,
    /// throws <see cref="InvalidOperationException"/>.
    /// </remarks>
    public sealed unsafe partial class Runtime : IDisposable
    {
        private readonly Host host;

        /// <summary>Makes a runtime with the tasks that <paramref name="tasks"/> has now.</summary>
        /// <param name="tasks">The game's tasks.</param>
        /// <param name="seed">What its agents' seeds are made from.</param>
        public Runtime(TaskSet tasks, ulong seed = 0) => host = Argument.NotNull(tasks, nameof(tasks)).CreateHost(seed);

        /// <summary>The native library's version, such as "1.2.0".</summary>
        public static string Version => Utf8.Read(rw_version());

        /// <summary>The clock.</summary>
        public double Now => Stats().now;

        /// <summary>How many ticks there have been.</summary>
        public long Ticks => (long)Stats().ticks;

        /// <summary>How many agents are due. The others cost nothing.</summary>
        public int Awake => (int)Stats().awake;

        /// <summary>Moves the clock on, and ticks every agent that is due, in spawn order.</summary>
        /// <exception cref="CallbackException">The game's code threw. The tick has still run to its end.</exception>
        public void Tick(double deltaTime)
        {
            using var call = host.Enter();
            call.Rethrow(rw_tick(call, deltaTime));
        }

        /// <summary>Moves the clock on and ticks nobody, for a game that calls <see cref="TickAgent"/> itself.</summary>
        public void Advance(double deltaTime)
        {
            using var call = host.Enter();
            call.Rethrow(rw_advance(call, deltaTime));
        }

        /// <summary>Ticks one agent at the present time, whatever its interval and the budget.</summary>
        public void TickAgent(Agent agent)
        {
            using var call = host.Enter();
            call.Rethrow(rw_tick_agent(call, agent.Raw));
        }

        /// <summary>Limits how many agents one tick runs; the rest are served in rotation. Zero is no limit.</summary>
        public void SetBudget(int agents)
        {
            using var call = host.Enter();
            rw_runtime_set_budget(call, Argument.Count(agents, nameof(agents))).Check();
        }

        /// <summary>Takes the next output, if there is one. Take them all after each tick.</summary>
        public bool TryNextOutput(out Output output)
        {
            using var call = host.Enter();
            rw_output* next;
            rw_next_output(call, &next).Check();
            output = next == null ? default : new Output(next);
            return next != null;
        }

        /// <summary>
        /// Ends its recordings and calls no task, so despawn first if tasks hold anything of the game's.
        /// During another call, it takes effect when that call ends.
        /// </summary>
        /// <exception cref="CallbackException">A trace's stream threw. The runtime is still disposed.</exception>
        public void Dispose() => host.Dispose();

        private rw_stats Stats()
        {
            using var call = host.Enter();
            rw_stats* stats;
            rw_runtime_stats(call, &stats).Check();
            return *stats;
        }
    }
}
