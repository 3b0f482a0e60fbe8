using System;
using System.IO;
using System.Threading.Tasks;

namespace Ronwood.Tests
{
    internal static class LifetimeTests
    {
        public static void ARuntimeNeedsNeitherItsTaskSetNorItsTree(Game game)
        {
            (Runtime runtime, Agent agent) = OnAnotherThread(() =>
            {
                var tasks = new TaskSet();
                tasks.Add(new Dig(game.Log));
                var made = new Runtime(tasks);
                return (made, made.Spawn(BehaviourTree.Load(tasks, "dog.ron", _ => Game.Bytes("Tree(root: Dig)"))));
            });
            Game.Collect();
            runtime.Tick(1);
            runtime.Despawn(agent);
            runtime.Dispose();
            Check.Joined("start 0; halt 0", game.Log);
        }

        public static void AForgottenRuntimeIsCollectedThoughItsTaskRefersToIt(Game game)
        {
            string trace = game.PathOf("forgotten.trace.ron");
            using var stream = new MemoryStream();
            WeakReference forgotten = OnAnotherThread(() =>
            {
                var tasks = new TaskSet();
                Runtime? runtime = null;
                tasks.AddLasting(new Signature("Cling"), _ => runtime is null ? Progress.Failure : Progress.Running);
                runtime = new Runtime(tasks);
                File.WriteAllText(game.PathOf("tree.ron"), "Tree(root: Cling)");
                var tree = BehaviourTree.Load(tasks, game.PathOf("tree.ron"));
                runtime.Record(runtime.Spawn(tree), trace);
                runtime.Record(runtime.Spawn(tree), new TraceDestination(stream));
                runtime.Tick(1);
                return new WeakReference(runtime);
            });
            long written = stream.Length;
            Game.Collect();
            Check.Equal((false, written), (forgotten.IsAlive, stream.Length));
            Check.Contains("End(", File.ReadAllText(trace));
            Runtime.Replay(trace);
        }

        public static void AGamesFinalizerMayUseWhatItOwns(Game game)
        {
            OnAnotherThread(() => new Owner(game).ToString());
            Game.Collect();
            Check.Joined("start 0; halt 0", game.Log);
        }

        public static void AStreamIsLetGoWhenItsRecordingEnds(Game game)
        {
            game.Start("Tree(root: Idle)");
            WeakReference stream = OnAnotherThread(() =>
            {
                var made = new MemoryStream();
                game.Runtime.Record(game.Agent, new TraceDestination(made));
                return new WeakReference(made);
            });
            Game.Collect();
            Check.True(stream.IsAlive);
            OnAnotherThread(() =>
            {
                game.Runtime.Despawn(game.Agent);
                return 0;
            });
            Game.Collect();
            Check.True(!stream.IsAlive);
        }

        /// <summary>So that nothing it made is left on a stack, where a collector would find it.</summary>
        private static T OnAnotherThread<T>(Func<T> work)
        {
            var task = new TaskCompletionSource<T>();
            var thread = new System.Threading.Thread(() =>
            {
                try
                {
                    task.SetResult(work());
                }
                catch (Exception thrown)
                {
                    task.SetException(thrown);
                }
            });
            thread.Start();
            thread.Join();
            return task.Task.Result;
        }

#pragma warning disable CA1001 // It stands for a game that never disposes.
        private sealed class Owner
        {
            private readonly Runtime runtime;
            private readonly Agent agent;

            public Owner(Game game)
            {
                game.Tasks.Add(new Dig(game.Log));
                runtime = new Runtime(game.Tasks);
                agent = runtime.Spawn(game.Load("Tree(root: Dig)"));
                runtime.Tick(1);
            }

            ~Owner() => runtime.Despawn(agent);
        }
#pragma warning restore CA1001
    }
}
