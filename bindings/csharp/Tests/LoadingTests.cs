using System;
using System.IO;
using System.Linq;

namespace Ronwood.Tests
{
    internal static class LoadingTests
    {
        public static void AMistakeComesWithItsPlace(Game game)
        {
            Diagnostic mistake = Check.Refused(ErrorKind.Invalid, "Idel", () => game.Load("Tree(\n  root: Idel)")).Diagnostics.Single();
            Check.Equal((game.PathOf("tree.ron"), 2, 9, false), (mistake.File, mistake.Line, mistake.Column, mistake.IsWarning));
            Check.Contains("Idle", mistake.Help);
            Check.Contains("root: Idel", mistake.ToString());
            Check.Refused(ErrorKind.Io, "missing.ron", () => BehaviourTree.Load(game.Tasks, game.PathOf("missing.ron")));
        }

        public static void WarningsOutlastTheTree(Game game)
        {
            BehaviourTree tree = game.Load("Tree(root: Sequence([Idle, Wait(1)]))");
            tree.Dispose();
            Check.True(tree.Warnings.Single().IsWarning);
        }

        public static void AnAssetStoreIsAskedForEachFile(Game game)
        {
            using var tree = BehaviourTree.Load(game.Tasks, "ai/dog.ron", path =>
            {
                game.Log.Add(path);
                GC.Collect();
                return Game.Bytes(path == "ai/dog.ron" ? "Tree(root: Subtree(`../shäred/rest.ron`))" : "Tree(root: Idle)");
            });
            Check.Joined("ai/dog.ron; shäred/rest.ron", game.Log);
        }

        public static void AnAssetStoreThatFailsIsReported(Game game)
        {
            Check.Refused(ErrorKind.Io, "dog.ron", () => BehaviourTree.Load(game.Tasks, "dog.ron", _ => null));
            Check.Refused(ErrorKind.Invalid, "dog.ron", () => BehaviourTree.Load(game.Tasks, "dog.ron", _ => Array.Empty<byte>()));
            var cause = new IOException("the disc is out");
            RonwoodException refused = Check.Refused(ErrorKind.Io, "the disc is out", () => BehaviourTree.Load(game.Tasks, "dog.ron", _ => throw cause));
            Check.Equal<Exception>(cause, refused.GetBaseException());
        }
    }
}
