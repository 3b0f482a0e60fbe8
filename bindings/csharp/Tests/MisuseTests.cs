using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;

namespace Ronwood.Tests
{
    internal static class MisuseTests
    {
        public static void ADisposedObjectIsNamed(Game game)
        {
            game.Start("Tree(root: Idle)");
            var map = Map.Load("maps/museum.xml");
            map.Dispose();
            map.Dispose();
            Check.Throws<ObjectDisposedException>("Map", () => map.ClosestWaypoint("gallery", default));
            game.Tasks.Dispose();
            Check.Throws<ObjectDisposedException>("TaskSet", () => game.Tasks.Add(new Dig()));
            Check.Throws<ObjectDisposedException>("TaskSet", () => game.Load("Tree(root: Idle)"));
            Check.Throws<ObjectDisposedException>("TaskSet", () => new Runtime(game.Tasks).Dispose());
            game.Tree.Dispose();
            Check.Throws<ObjectDisposedException>("BehaviourTree", () => game.Spawn(2));
            Check.Throws<ObjectDisposedException>("BehaviourTree", () => game.Runtime.Restore(game.Runtime.Snapshot(), new[] { game.Tree }));
            game.Tick();
            game.Runtime.Dispose();
            foreach (Action call in EveryCall(game.Runtime))
            {
                Check.Throws<ObjectDisposedException>("Runtime", call);
            }
        }

        public static void ARuntimeRefusesEveryCallFromItsOwnTask(Game game)
        {
            game.Tasks.AddInstant(new Signature("Meddle"), _ =>
            {
                foreach (Action call in EveryCall(game.Runtime))
                {
                    game.Log.Add(Check.Throws<InvalidOperationException>("from its own tasks", call).Message);
                }
                return true;
            });
            game.Start("Tree(root: Meddle)");
            game.Tick();
            Check.True(game.Log.Count > 20);
        }

        public static void NullsAndDefaultsAreRefusedByEveryCall(Game game)
        {
            game.Start("Tree(root: Idle)");
            int refused = 0;
            foreach (Action call in EveryCall(game.Runtime))
            {
                try
                {
                    call();
                }
                catch (Exception thrown) when (thrown is ArgumentNullException or RonwoodException)
                {
                    refused++;
                }
            }
            Check.True(refused > 20);
            game.Tick();
            Check.Equal(AgentStatus.Running, game.Runtime.StatusOf(game.Agent));
        }

        public static void NumbersOutOfRangeAreRefused(Game game)
        {
            game.Start("Tree(root: Idle)");
            Check.Refused(ErrorKind.Argument, "dt", () => game.Runtime.Tick(-1));
            Check.Refused(ErrorKind.Argument, "dt", () => game.Runtime.Tick(double.NaN));
            Check.Refused(ErrorKind.Limit, "interval", () => game.Runtime.SetInterval(game.Agent, 70_000));
            Check.Throws<ArgumentOutOfRangeException>("negative", () => game.Runtime.SetBudget(-1));
            game.Runtime.Despawn(game.Agent);
            Check.Refused(ErrorKind.Stale, "agent", () => game.Runtime.Despawn(game.Agent));
        }

        public static void ARuntimeThatItsTaskDisposesEndsItsTickAndItsTrace(Game game)
        {
            game.Tasks.AddInstant(new Signature("Quit"), context =>
            {
                game.Runtime.Dispose();
                game.Log.Add($"{context.Entity} {context.RandomBelow(1)}");
                return true;
            });
            game.Start("Tree(root: Quit)");
            game.Spawn(2);
            using var trace = new MemoryStream();
            game.Runtime.Record(game.Agent, new TraceDestination(trace));
            game.Tick();
            Check.Joined("entity 1 0; entity 2 0", game.Log);
            Check.Contains("End(", System.Text.Encoding.UTF8.GetString(trace.ToArray()));
            Check.Throws<ObjectDisposedException>("Runtime", () => game.Tick());
        }

        public static void AContextWorksOnlyDuringItsCall(Game game)
        {
            var keep = new Signature("Keep");
            (In<int> input, Out<int> output) = keep.InOut<int>("count");
            TaskContext kept = default;
            void CheckRefused(TaskContext context)
            {
                Action[] uses = { () => context.Get(input), () => context.Changed(input), () => context.Set(output, 1), () => context.Random() };
                Array.ForEach(uses, use => Check.Throws<InvalidOperationException>("only during the call", use));
            }
            game.Tasks.AddLasting(keep, context =>
            {
                CheckRefused(kept);
                Task.Factory.StartNew(() => CheckRefused(context), TaskCreationOptions.LongRunning).Wait();
                kept = context;
                return Progress.Running;
            });
            game.Start("Tree(blackboard: {`count`: Int}, root: Keep(`count`))");
            game.Tick(2);
            CheckRefused(kept);
            Check.Equal((game.Agent, 0.5, 0), (kept.Agent, kept.Now, game.Get<int>("count")));
        }

        public static void AnotherTasksPortIsRefused(Game game)
        {
            In<int> foreign = new Signature("Other").Input<int>("count");
            var mine = new Signature("Mine");
            mine.Input<int>("count");
            game.Tasks.AddInstant(mine, context => context.Get(foreign) == 1);
            game.Start("Tree(root: Mine(1))");
            Check.Throws<CallbackException>("Task `Mine` cannot use port `count` of `Other`", () => game.Tick());
        }

        public static void ThreadsThatOverlapAreRefusedAndReadNothingFreed(Game game)
        {
            game.Start("Tree(blackboard: {`a`: Text, `b`: Text}, root: Idle)");
            string[] keys = { "a", "b" };
            Array.ForEach(keys, key => game.Set(key, new string(key[0], 300)));
            int reads = 0;
            void Read(string key)
            {
                while (true)
                {
                    try
                    {
                        Check.Equal(new string(key[0], 300), game.Get<string>(key));
                        if (Interlocked.Increment(ref reads) == 3000)
                        {
                            game.Runtime.Dispose();
                        }
                    }
                    catch (ObjectDisposedException)
                    {
                        return;
                    }
                    catch (InvalidOperationException busy)
                    {
                        Check.Contains("two threads", busy.Message);
                    }
                }
            }
            Task.WaitAll(keys.Select(key => Task.Run(() => Read(key))).ToArray());
            Check.True(reads >= 3000);
        }

        /// <summary>Every public method and property but Dispose, with nulls and defaults. Reflection cannot pass a span.</summary>
        private static IEnumerable<Action> EveryCall(Runtime runtime) =>
            from method in typeof(Runtime).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)
            where method.Name != nameof(Runtime.Dispose) && !method.GetParameters().Any(parameter => parameter.ParameterType.IsByRefLike)
            let closed = method.IsGenericMethod ? method.MakeGenericMethod(typeof(int)) : method
            select new Action(() => closed.Invoke(runtime, BindingFlags.DoNotWrapExceptions, null, new object?[closed.GetParameters().Length], null));
    }
}
