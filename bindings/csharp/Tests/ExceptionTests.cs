using System;
using System.Linq;

namespace Ronwood.Tests
{
    internal static class ExceptionTests
    {
        public static void ATaskThatThrowsFailsAndTheTickGoesOn(Game game)
        {
            game.Tasks.AddInstant(new Signature("Risk"), Risk);
            game.Start("Tree(root: Sequence([Selector([Risk, Emit(`Failed`)]), Idle]))");
            game.Spawn(2);
            game.Spawn(3);
            CallbackException thrown = Check.Throws<CallbackException>(
                "`Risk` threw FormatException for entity 1: odd (and 1 more", () => game.Tick());
            Check.Joined("entity 1; entity 3", thrown.Failures.Select(failure => failure.Entity));
            Check.Contains(nameof(Risk), thrown.InnerException!.StackTrace!);
            Check.Equal(2, game.Outputs().Count);
            game.Tick();
            Check.Equal(2, game.Runtime.Ticks);
        }

        public static void ALastingTaskThatThrowsHasEnded(Game game)
        {
            game.Tasks.AddLasting(new Signature("Risk"), _ => throw new FormatException(), _ => game.Log.Add("halt"));
            game.Start("Tree(root: Risk)");
            Check.Throws<CallbackException>("Risk", () => game.Runtime.TickAgent(game.Agent));
            Check.Equal(AgentStatus.Failure, game.Runtime.StatusOf(game.Agent));
            game.Runtime.Despawn(game.Agent);
            Check.Equal(0, game.Log.Count);
        }

        public static void AHaltThatThrowsIsReportedByWhateverHaltedIt(Game game)
        {
            game.Tasks.AddLasting(new Signature("Hold"), _ => Progress.Park, _ => throw new FormatException("let go"));
            game.Start("Tree(root: Hold)");
            using BehaviourTree edited = game.Load("Tree(root: Sequence([Wait(0), Invert(Hold)]))");
            Action[] halts = { () => game.Runtime.Reset(game.Agent), () => game.Runtime.Reload(game.Tree, edited), () => game.Runtime.Despawn(game.Agent) };
            foreach (Action halt in halts)
            {
                game.Tick(2);
                Check.Throws<CallbackException>("let go", halt);
            }
            Check.Equal(0, game.Runtime.GetAgents().Count);
        }

        public static void EachOfTwoNestedRuntimesGetsItsOwnExceptions(Game game)
        {
            using var inner = new Game();
            inner.Tasks.AddInstant(new Signature("Inner"), _ => throw new FormatException());
            inner.Start("Tree(root: Inner)");
            game.Tasks.AddInstant(new Signature("Nest"), _ => Check.Throws<CallbackException>("`Inner`", () => inner.Tick()) != null);
            game.Tasks.AddInstant(new Signature("Outer"), _ => throw new FormatException());
            game.Start("Tree(root: Sequence([Nest, Outer]))");
            Check.Equal("Outer", Check.Throws<CallbackException>("", () => game.Tick()).Failures.Single().Callback);
        }

        private static bool Risk(TaskContext context) => context.Entity.Id % 2 == 0 ? true : throw new FormatException("odd");
    }
}
