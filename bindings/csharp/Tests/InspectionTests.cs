using System;
using System.Collections.Generic;
using System.Linq;

namespace Ronwood.Tests
{
    internal static class InspectionTests
    {
        private const string Dog = @"Tree(
            blackboard: {`cat`: Bool, `moods`: List(Enum([`Calm`, `Cross`])), `bone`: Vec3},
            shared: {`bowls`: Int},
            events: {`Boo`: On(payload: Float, run: Success)},
            branches: {`rest`: Claim(`bëd`, [4], Dig)},
            root: Pause(`cat`, Emit(`Far`, `bone.x`), Branch(`rest`)),
        )";

        public static void ATreeListsItsNodesKeysEventsAndFiles(Game game)
        {
            Start(game);
            BehaviourTree tree = game.Runtime.TreeOf(game.Agent);
            TreeNode root = tree.Nodes[0], claim = tree.Nodes[2];
            Check.Equal(("Pause", (int?)null, game.PathOf("tree.ron"), 6, 19), (root.Name, root.Parent, root.File, root.Line, root.Column));
            Check.Equal(((int?)0, "rest", "Claim(\"bëd\", [4], Dig)"), (claim.Parent, claim.Branches.Single(), claim.GetSource()));
            Check.Joined("Dig", tree.Nodes.Where(node => node.IsTask).Select(node => node.Name));
            Check.Joined("cat Bool False; moods Enum True; bone Vec3 False; bowls Int False", tree.Keys.Select(key => $"{key.Name} {key.Kind} {key.IsList}"));
            Check.Joined("Calm; Cross", tree.Keys[1].Variants);
            Check.Equal(("Boo", ValueKind.Float, root.File), (tree.Events.Single().Name, tree.Events[0].Kind, tree.Files.Single()));

            tree.Dispose();
            Check.Throws<ObjectDisposedException>("BehaviourTree", () => claim.GetSource());
            Check.Throws<ObjectDisposedException>("BehaviourTree", () => _ = tree.Keys);
            Check.Equal("Pause", game.Tree.Nodes[0].Name);
        }

        public static void AnAgentShowsItsNodesTicketsKeysAndClaims(Game game)
        {
            Start(game);
            game.Tick(2);
            Inspection dog = game.Runtime.Inspect(game.Agent);
            Check.Joined("Pause False; Claim False; Dig True", dog.Running.Select(node => $"{game.Tree.Nodes[node.Node].Name} {node.Ticket.HasValue}"));
            Check.Joined("cat false False; moods [] False; bone unset False; bowls 0 True", dog.Keys.Select(key => $"{key.Name}{key.Subtree} {key.Value} {key.IsShared}"));
            Check.Joined("bëd 4 2 False", dog.Claims.Select(claim => $"{claim.Pool} {claim.Element} {claim.Node} {claim.Everyone}"));
            Ticket digging = dog.Running[2].Ticket!.Value;
            Check.True(game.Runtime.IsRunning(digging));

            game.Set("cat", true);
            game.Tick();
            game.Runtime.Inspect(game.Agent, dog);
            Check.Equal((NodeActivity.Active, NodeActivity.SetAside, false), (dog.Running[0].Activity, dog.Running[2].Activity, game.Runtime.IsRunning(digging)));
        }

        public static void AnObservationIsDataAndText(Game game)
        {
            Start(game);
            game.Runtime.Observe(game.Agent, true);
            game.Set("cat", true);
            game.Tick();
            var seen = new List<Observation>();
            while (game.Runtime.TryNextObservation(out Observation observation))
            {
                seen.Add(observation);
            }
            Observation wrote = seen[0], failed = seen.First(one => one.Kind == ObservationKind.Failed);
            Check.Equal((ObservationKind.Wrote, game.Agent, (int?)null, "cat", true), (wrote.Kind, wrote.Agent, wrote.Node, wrote.Name, wrote.Value.As<bool>()));
            Check.Equal(("Emit", Reason.Unset, "bone", 1L, 0.25), (game.Tree.Nodes[failed.Node!.Value].Name, failed.Reason, failed.Name, failed.Tick, failed.Time));
            Check.Contains("`bone` is unset", failed.ToString());
        }

        public static void TheProfileCountsCalls(Game game)
        {
            game.Start("Tree(root: Emit(`Tick`))");
            game.Runtime.SetProfiling(true);
            game.Tick(3);
            NodeCost cost = game.Runtime.GetProfile().Single();
            Check.Equal(("Emit", 3L, game.PathOf("tree.ron:1:12")), (cost.Name, cost.Calls, cost.Place));
        }

        private static void Start(Game game)
        {
            game.Tasks.Add(new Dig());
            game.Start(Dog);
        }
    }
}
