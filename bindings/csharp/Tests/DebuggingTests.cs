using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Ronwood.Tests
{
    internal static class DebuggingTests
    {
        private const string Token = "test-token";

        public static void ADebuggerListsHoldsAndStepsUntilThePortIsClosed(Game game)
        {
            game.Start("Tree(root: Idle)");
            Runtime runtime = game.Runtime;
            using Socket client = Attach(game);
            runtime.SetDebugName(game.Agent, "porter");
            Ask(game, client, "List(id: 1, search: `port`)", "\"porter\"");
            Ask(game, client, "Hold", "is_held: true");
            long heldAt = runtime.Ticks;
            Ask(game, client, "Step", "is_held: true");
            Check.Equal((true, true, heldAt + 1), (runtime.ServeDebugger(), runtime.IsDebuggerAttached, runtime.Ticks));
            runtime.CloseDebugPort();
            Check.Equal((false, false, null), (runtime.ServeDebugger(), runtime.IsDebuggerAttached, runtime.DebugAddress));
        }

        public static void APortInUseIsRefusedAndIsFreeOnceItsRuntimeIsDisposed(Game game)
        {
            var first = new Runtime(game.Tasks);
            first.OpenDebugPort($"{Token}@0");
            string address = first.DebugAddress!;
            Check.Refused(ErrorKind.Io, "cannot open a debug port", () => game.Runtime.OpenDebugPort(address));
            first.Dispose();
            game.Runtime.OpenDebugPort(address);
            Check.Equal(address, game.Runtime.DebugAddress);
        }

        public static void TheGamesTreeStandsForADebuggersEdit(Game game)
        {
            game.Start("Tree(root: Wait(100))");
            using Socket client = Attach(game);
            Check.Equal(null, game.Runtime.EditedVersionOf(game.Tree));
            Ask(game, client, Reload(game, "Tree(root: Sequence([Wait(0), Idle]))"), "Done");
            Agent later = game.Spawn(2);
            game.Tick(3);
            using BehaviourTree version = game.Runtime.EditedVersionOf(game.Tree)!;
            foreach (Agent agent in new[] { game.Agent, later })
            {
                Check.Joined("Sequence; Idle", game.Runtime.Inspect(agent).Running.Select(it => version.Nodes[it.Node].Name));
            }
        }

        public static void AHaltThatThrowsDuringAnEditIsThrownByServing(Game game)
        {
            game.Tasks.AddLasting(new Signature("Work"), _ => Progress.Running, _ => throw new FormatException("stuck"));
            game.Start("Tree(root: Work)");
            game.Tick();
            using Socket client = Attach(game);
            Check.Throws<CallbackException>("stuck", () => Ask(game, client, Reload(game, "Tree(root: Idle)"), "Done"));
            Ask(game, client, "Hold", "is_held: true");
        }

        private static string Reload(Game game, string text) =>
            $"Reload(id: 1, tree: `{game.Tree.Files[0].Replace('\\', '/')}`, files: [(`tree.ron`, `{text}`)])";

        private static Socket Attach(Game game)
        {
            game.Runtime.OpenDebugPort($"{Token}@0");
            var client = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            client.Connect(IPAddress.Loopback, int.Parse(game.Runtime.DebugAddress!.Split('@')[1], CultureInfo.InvariantCulture));
            Ask(game, client, $"(version: 1, token: `{Token}`)", "Welcome");
            return client;
        }

        /// <summary>Sends a line, and runs frames until <paramref name="answer"/> has come.</summary>
        private static void Ask(Game game, Socket client, string request, string answer)
        {
            client.Send(Game.Bytes(request + "\n"));
            (string heard, byte[] buffer, var waited) = ("", new byte[4096], Stopwatch.StartNew());
            while (!heard.Contains(answer, StringComparison.Ordinal) && waited.Elapsed.TotalSeconds < 60)
            {
                game.Tick(game.Runtime.ServeDebugger() ? 0 : 1);
                if (client.Poll(5000, SelectMode.SelectRead))
                {
                    heard += Encoding.UTF8.GetString(buffer, 0, client.Receive(buffer));
                }
            }
            Check.Contains(answer, heard);
        }
    }
}
