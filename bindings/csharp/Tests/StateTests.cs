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
            other.Restore(saved, new[] { game.Tree });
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

        public static void ARollbackUndoesTicksAndADespawn(Game game)
        {
            game.Tasks.Add(new Dig(game.Log));
            game.Start("Tree(root: Sequence([Dig(0.5), Emit(`Dug`)]))");
            using Checkpoint earlier = game.Runtime.Checkpoint();
            game.Tick(2);
            Check.Equal(earlier, game.Runtime.Checkpoint(earlier));
            ulong then = game.Runtime.AgentHash(game.Agent);
            game.Tick();
            Check.True(game.Runtime.AgentHash(game.Agent) != then);
            game.Runtime.Despawn(game.Agent);
            game.Runtime.Rollback(earlier);
            Check.Equal((then, 0), (game.Runtime.AgentHash(game.Agent), game.Outputs().Count));
            game.Runtime.Reset(game.Agent);
            Check.Joined("start 0; halt 0.25", game.Log);

            using var other = new Game();
            Check.Refused(ErrorKind.Usage, "other tasks", () => other.Runtime.Rollback(earlier));
            earlier.Dispose();
            Check.Throws<ObjectDisposedException>("Checkpoint", () => game.Runtime.Rollback(earlier));
            Check.Throws<ObjectDisposedException>("Checkpoint", () => game.Runtime.Checkpoint(earlier));
        }

        public static void ALossIsData(Game game)
        {
            game.Tasks.Add(new Dig());
            game.Start("Tree(blackboard: {`gold`: Int(30)}, root: Dig(9))");
            game.Tick();
            game.Set("gold", 31);
            Ticket digging = game.Runtime.Inspect(game.Agent).Running[0].Ticket!.Value;
            using BehaviourTree other = game.Load("Tree(root: Idle)");
            game.Runtime.ReloadAgent(game.Agent, other);
            Loss loss = game.Outputs()[0].Loss!;
            Check.Equal((false, digging), (loss.IsSkipped, loss.StoppedTickets[0]));
            Check.Joined("[gold, 31]", loss.Values);
        }

        public static void APatchRenamesMapsAndSkips(Game game)
        {
            game.Start("Tree(blackboard: {`friend`: Entity}, root: Idle)");
            game.Set("friend", new Entity(3));
            byte[] whole = game.Runtime.Snapshot(), alone = game.Runtime.SnapshotAgent(game.Agent);
            var today = BehaviourTree.Load(game.Tasks, "new.ron", _ => Game.Bytes("Tree(blackboard: {`pal`: Entity}, root: Idle)"));
            game.Runtime.Reload(game.Tree, today);
            Patch patch = new Patch().RenameKey(today, "friend", "pal");
            game.Runtime.RestoreAgent(game.Agent, alone, patch);
            Check.Equal(new Entity(3), game.Get<Entity>("pal"));

            patch.SkipMissingTrees = true;
            game.Runtime.Restore(whole, patch: patch);
            Check.Equal((true, 0), (game.Outputs()[0].Loss!.IsSkipped, game.Runtime.GetAgents().Count));

            patch.RenameTree(game.PathOf("tree.ron"), today).MapEntity(new Entity(3), new Entity(30));
            game.Runtime.Restore(whole, patch: patch);
            Check.Equal((new Entity(30), 0), (game.Get<Entity>("pal"), game.Outputs().Count));
            today.Dispose();
            Check.Throws<ObjectDisposedException>("BehaviourTree", () => game.Runtime.Restore(whole, patch: patch));
        }
    }
}
