using System;
using System.Collections.Generic;
using System.IO;

namespace Ronwood.Tests
{
    internal sealed class Dig : LastingTask<double>
    {
        private readonly In<float> depth;
        private readonly List<string>? log;

        public Dig(List<string>? log = null) : base(new Signature("Dig", "Digs a hole."))
        {
            depth = Signature.Input<float>(new Port("depth") { Default = 1f, Doc = "How deep." });
            this.log = log;
        }

        protected override Progress Start(ref double dug, TaskContext context)
        {
            log?.Add(FormattableString.Invariant($"start {dug}"));
            return Progress.Running;
        }

        protected override Progress Update(ref double dug, TaskContext context)
        {
            dug += context.DeltaTime;
            return dug < context.Get(depth) ? Progress.Running : Progress.Success;
        }

        protected override void Halt(ref double dug, TaskContext context) => log?.Add(FormattableString.Invariant($"halt {dug}"));
    }

    internal static class TaskTests
    {
        public static void EachRunHasAStateOfItsOwn(Game game)
        {
            game.Tasks.Add(new Dig(game.Log));
            game.Start("Tree(root: Sequence([Dig(0.5), Dig]))");
            game.Tick(3);
            Agent late = game.Spawn(2);
            game.Tick(2);
            game.Runtime.Reset(game.Agent);
            game.Runtime.Despawn(late);
            Check.Joined("start 0; start 0; start 0; halt 0.5; halt 0.25", game.Log);
        }

        public static void AnInstantTaskReadsAndWritesEveryKindOfPort(Game game)
        {
            var mix = new Signature("Mix");
            In<Place> place = mix.Input<Place>("place");
            In<Mood> mood = mix.Input<Mood>(new Port("mood") { Default = Value.Of(Mood.Angry) });
            In<List<int>> numbers = mix.Input<List<int>>("numbers");
            In<float> extra = mix.Input<float>(new Port("extra") { IsOptional = true });
            In<string> side = mix.Input<string>(new Port("side") { Variants = new List<string> { "Left", "Right" } });
            (In<int> before, Out<int> after) = mix.InOut<int>(new Port("total") { DefaultKey = "total" });
            Out<Mood> felt = mix.Output<Mood>(new Port("felt") { DefaultKey = "felt", AllowsMoreVariants = true });
            Out<Vec3> at = mix.Output<Vec3>(new Port("at") { DefaultKey = "at" });
            game.Tasks.AddInstant(mix, context =>
            {
                Place given = context.Get(place);
                game.Log.Add($"{given.Point}{given.Entity} {context.Get(side)} {context.TryGet(extra, out _)}");
                context.Set(after, context.Get(before) + context.Get(numbers, new List<int>())[1]);
                context.Set(felt, context.Get(mood));
                context.Clear(at);
                return given.Point.HasValue;
            });
            game.Start(@"Tree(blackboard: {`total`: Int(10), `felt`: Enum([`Tired`, `Calm`, `Angry`]), `at`: Vec3}, root: Sequence([
                Mix(place: (1, 2, 3), numbers: [1, 2], side: `Left`, extra: 1),
                Mix(place: `self`, numbers: [3, 4], side: `Right`),
            ]))");
            game.Set("at", new Vec3(1, 1, 1));
            game.Tick();
            Check.Joined("(1, 2, 3) Left True; entity 1 Right False", game.Log);
            Check.Equal((16, Mood.Angry, ValueKind.Unset), (game.Get<int>("total"), game.Get<Mood>("felt"), game.Get<Value>("at").Kind));
            Check.Equal(AgentStatus.Failure, game.Runtime.StatusOf(game.Agent));
        }

        public static void AParkedTaskWaitsForItsTicketOrAnInput(Game game)
        {
            var ask = new Signature("Ask");
            In<int> question = ask.Input<int>("question");
            ask.Output<string>("answer");
            Ticket ticket = default;
            game.Tasks.AddLasting(ask, context =>
            {
                ticket = context.Ticket;
                game.Log.Add($"{context.Get(question)} {context.Changed(question)}");
                return Progress.Park;
            });
            game.Start("Tree(blackboard: {`q`: Int, `a`: Text}, root: Sequence([Ask(`q`, `a`), Idle]))");
            game.Tick(3);
            Check.Equal(0, game.Runtime.Awake);
            Check.True(game.Runtime.Wake(ticket));
            game.Tick();
            game.Set("q", 5);
            game.Tick();
            Check.Joined("0 True; 0 False; 5 True", game.Log);

            Check.Refused(ErrorKind.WrongType, "answer", () => game.Runtime.Finish(ticket, true, new() { ["answer"] = 1 }));
            Check.True(game.Runtime.Finish(new Ticket(new Agent(ticket.Agent.Id), ticket.Run), true, new() { ["answer"] = "yes" }));
            game.Tick();
            Check.Equal("yes", game.Get<string>("a"));
            Check.True(!game.Runtime.Finish(ticket, true) && !game.Runtime.Wake(ticket) && !game.Runtime.Wake(default));
        }

        public static void ASleepingTaskIsCalledWhenItsTimeIsUp(Game game)
        {
            var times = new List<double>();
            game.Tasks.AddLasting(
                new Signature("Nap"),
                (ref int calls, TaskContext context) =>
                {
                    times.Add(context.Now);
                    calls++;
                    return Progress.Sleep(1);
                },
                (ref int calls, TaskContext _) => game.Log.Add($"halted after {calls}"));
            game.Start("Tree(root: Nap)");
            game.Tick(6);
            game.Runtime.Despawn(game.Agent);
            Check.Equal((2, 0.25, 1.25), (times.Count, times[0], times[1]));
            Check.Joined("halted after 2", game.Log);
        }

        public static void ABadSleepIsAFailureAndAProblem(Game game)
        {
            game.Tasks.AddLasting(new Signature("Nap"), _ => Progress.Sleep(double.NaN));
            game.Start("Tree(root: Nap)");
            game.Tick();
            Output problem = game.Outputs()[0];
            Check.Equal((OutputKind.Problem, ErrorKind.Argument), (problem.Kind, problem.Error));
            Check.Contains("Nap", problem.Text);
        }

        public static void DrawsFollowTheAgentsSeed(Game game)
        {
            game.Tasks.AddInstant(new Signature("Roll"), context =>
            {
                game.Log.Add($"{context.Random()} {context.RandomBelow(1000)}");
                return true;
            });
            game.Start("Tree(root: Roll)");
            game.Runtime.Spawn(game.Tree, new SpawnOptions { Seed = 0 });
            game.Runtime.Spawn(game.Tree, new SpawnOptions { Seed = 0 });
            game.Tick();
            Check.True(game.Log[0] != game.Log[1] && game.Log[1] == game.Log[2]);
        }

        public static void ARuntimeKeepsTheTasksThatItWasMadeWith(Game game)
        {
            game.Tasks.AddInstant(new Signature("Try"), _ => false);
            var refused = new Signature("Twice");
            refused.Input<int>("same");
            refused.Input<int>("same");
            Check.Refused(ErrorKind.Argument, "same", () => game.Tasks.AddInstant(refused, _ => false));
            game.Tasks.AddInstant(new Signature("Try"), _ => true);
            game.Start("Tree(root: Try)");
            game.Tasks.AddInstant(new Signature("Try"), _ => false);
            game.Tasks.Add(new Dig());
            game.Tick();
            Check.Equal(AgentStatus.Success, game.Runtime.StatusOf(game.Agent));
            Check.Refused(ErrorKind.Unbound, "Dig", () => game.Start("Tree(root: Dig)"));
        }

        public static void TheCommandIsToldOfTasks(Game game)
        {
            game.Tasks.Add(new Dig());
            game.Tasks.Save(game.PathOf("tasks.ron"));
            Check.Equal(game.Tasks.Export(), File.ReadAllText(game.PathOf("tasks.ron")));
            Check.Contains("Digs a hole.", game.Tasks.Export());
            Check.Contains("How deep.", game.Tasks.Export());
        }

        public static void ABadDeclarationIsRefused(Game game)
        {
            var signature = new Signature("Odd");
            Check.Throws<NotSupportedException>("cannot be a Value", () => signature.Input<Value>("any"));
            Check.Throws<ArgumentException>("must hold strings", () => signature.Input<int>(new Port("n") { Variants = new List<string>() }));
            Check.Throws<ArgumentException>("must hold an enum", () => signature.Output<int>(new Port("n") { AllowsMoreVariants = true }));
            game.Tasks.AddInstant(signature, _ => true);
            Check.Throws<InvalidOperationException>("before the task is added", () => signature.Input<int>("late"));

            var wrong = new Signature("Wrong");
            wrong.Input<int>(new Port("count") { Default = "text" });
            Check.Refused(ErrorKind.Argument, "count", () => game.Tasks.AddInstant(wrong, _ => true));
        }
    }
}
