using System;
using System.Collections.Generic;
using System.IO;

namespace Ronwood.Tests
{
    internal static class GarbageTests
    {
        public static void ASteadyTickMakesNoGarbage(Game game)
        {
            using var map = Map.Load("maps/museum.xml");
            game.Tasks.AddStandard(new World { Answer = Progress.Success, Level = () => map });
            game.Tasks.Add(new Dig());

            var sum = new Signature("Sum");
            In<List<int>> numbers = sum.Input<List<int>>("numbers");
            In<string> label = sum.Input<string>("label");
            In<Mood> mood = sum.Input<Mood>("mood");
            Out<int> total = sum.Output<int>("total");
            var buffer = new List<int>();
            game.Tasks.AddInstant(sum, context =>
            {
                context.Set(total, context.Get(numbers, buffer).Count + context.Get(label).Length + (int)context.Get(mood));
                return context.Random() < 1;
            });

            var ask = new Signature("Ask");
            ask.Output<string>("answer");
            var asked = new Queue<Ticket>(64);
            game.Tasks.AddLasting(ask, context =>
            {
                asked.Enqueue(context.Ticket);
                return Progress.Park;
            });

            game.Start(@"Tree(
                blackboard: {`numbers`: List(Int), `label`: Text, `mood`: Enum([`Calm`, `Angry`]), `total`: Int, `at`: Vec3, `answer`: Text},
                events: {`Hit`: On(payload: Vec3, run: Emit(`Ouch`, `event`))},
                branches: {`work`: Sequence([
                    Sum(`numbers`, `label`, `mood`, `total`), Emit(`Felt`, `mood`), Log(`summed`), RandomRebirth(`at`),
                    MoveTo(target: `at`), FaceTowards(`at`), PlayAnimationToEnd(`bow`), Shoot(`at`),
                    Selector([Timeout(0.5, Dig(9)), Ask(`answer`)]),
                ])},
                root: Forever(Branch(`work`)),
            )");
            for (ulong entity = 2; entity <= 20; entity++)
            {
                game.Spawn(entity);
            }
            Runtime runtime = game.Runtime;
            runtime.Record(game.Agent, new TraceDestination(Stream.Null));

            var (numbersKey, labelKey, moodKey) = (new Key<List<int>>("numbers"), new Key<string>("label"), new Key<Mood>("mood"));
            var (totalKey, atKey) = (new Key<int>("total"), new Key<Vec3>("at"));
            var (agents, branches, list) = (new List<Agent>(), new List<string>(), new List<int> { 1, 2, 3 });
            var answer = new Dictionary<string, Value> { ["answer"] = "yes" };
            int felt = 0, finished = 0;
            long garbage = Garbage(() =>
            {
                foreach (Agent agent in runtime.GetAgents(agents))
                {
                    runtime.Set(agent, numbersKey, list);
                    runtime.Set(agent, labelKey, "läbel");
                    runtime.Set(agent, moodKey, runtime.Get(agent, moodKey) == Mood.Calm ? Mood.Angry : Mood.Calm);
                    runtime.Send(agent, "Hit", runtime.TryGet(agent, atKey, out Vec3 at) ? at : default);
                    runtime.Get(agent, numbersKey, buffer);
                    runtime.Get(agent, labelKey);
                    runtime.GetBranches(agent, branches);
                }
                Check.True(!runtime.ServeDebugger());
                runtime.Tick(0.25);
                while (asked.TryDequeue(out Ticket ticket))
                {
                    finished += runtime.Finish(ticket, true, answer) ? 1 : 0;
                }
                while (runtime.TryNextOutput(out Output output))
                {
                    felt += output.Text == "Felt" && output.Value.As<Mood>() != default ? 1 : 0;
                }
            });
            Check.Equal(0, garbage);
            Check.True(felt > 200 && finished > 200 && runtime.Get(game.Agent, totalKey) > 8);
        }

        public static void ARollbackAndAnOverlayMakeNoGarbage(Game game)
        {
            game.Tasks.Add(new Dig());
            game.Start("Tree(blackboard: {`name`: Text}, root: Dig(9))");
            using Checkpoint earlier = game.Runtime.Checkpoint();
            var inspection = new Inspection();
            Check.Equal(0, Garbage(() =>
            {
                game.Runtime.Checkpoint(earlier);
                game.Tick();
                game.Runtime.StateHash();
                game.Log.Clear();
                game.Log.Add(game.Tree.Nodes[game.Runtime.Inspect(game.Agent, inspection).Running[0].Node].Name);
                game.Runtime.Rollback(earlier);
            }));
            Check.Joined("Dig", game.Log);
        }

        public static void GarbageIsSeen(Game game)
        {
            game.Start("Tree(root: Idle)");
            Check.True(Garbage(() => game.Runtime.GetAgents()) > 0);
        }

        /// <summary>The bytes that a frame allocates over many runs, once the first runs are over.</summary>
        internal static long Garbage(Action frame)
        {
            long before = 0;
            for (int run = 0; run < 100; run++)
            {
                before = run == 20 ? GC.GetAllocatedBytesForCurrentThread() : before;
                frame();
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
