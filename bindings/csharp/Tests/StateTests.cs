using System;

namespace Ronwood.Tests
{
    internal static class StateTests
    {
        public static void ASnapshotGoesOnInAnotherRuntime(Game game)
        {
            game.Tasks.Add(new Dig(game.Log));
            game.Start("Tree(root: Dig(9))");
            game.Tick(3);
            byte[] saved = game.Runtime.Snapshot();
            ulong then = game.Runtime.StateHash();
            game.Tick();

            using var other = new Runtime(game.Tasks);
            other.Restore(saved, game.Tree);
            Check.Equal(then, other.StateHash());
            other.Tick(0.25);
            Check.True(other.StateHash() == game.Runtime.StateHash() && other.StateHash() != then);
            other.Despawn(game.Agent);
            Check.Joined("start 0; halt 0.75", game.Log);
        }

        public static void OneAgentIsRestoredIntoAnother(Game game)
        {
            game.Start("Tree(blackboard: {`gold`: Int}, root: Idle)");
            Agent rich = game.Runtime.Spawn(game.Tree, new SpawnOptions { Keys = { ["gold"] = 30 } });
            game.Runtime.RestoreAgent(game.Agent, game.Runtime.SnapshotAgent(rich));
            Check.Equal(30, game.Get<int>("gold"));
        }

        public static void ADamagedSnapshotChangesNothing(Game game)
        {
            game.Start("Tree(root: Idle)");
            byte[] saved = game.Runtime.Snapshot();
            game.Tick();
            ulong before = game.Runtime.StateHash();
            for (int length = 0; length < saved.Length; length++)
            {
                Check.Refused(ErrorKind.Format, "snapshot", () => game.Runtime.Restore(saved.AsSpan(0, length)));
            }
            Check.Equal(before, game.Runtime.StateHash());
        }

        public static void AReloadHaltsAndReportsWhatTheEditRemoved(Game game)
        {
            game.Tasks.Add(new Dig(game.Log));
            game.Start("Tree(root: Dig(9))");
            game.Tick(2);
            using BehaviourTree edited = game.Load("Tree(root: Idle)");
            game.Runtime.Reload(game.Tree, edited);
            Check.Joined("start 0; halt 0.25", game.Log);
            Output loss = game.Outputs()[0];
            Check.Equal((OutputKind.Loss, game.Agent), (loss.Kind, loss.Agent));
            Check.Contains("Dig", loss.Value.Items[0].As<string>());
        }
    }
}
