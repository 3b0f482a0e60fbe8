using System;
using System.IO;

namespace Ronwood.Tests
{
    internal static class TraceTests
    {
        public static void ATraceReplaysUntilTheTreeChanges(Game game)
        {
            game.Tasks.Add(new Dig());
            game.Start("Tree(root: Sequence([Wait(0.5), Dig]))");
            string trace = game.PathOf("dög.trace.ron");
            game.Runtime.Record(game.Agent, trace);
            game.Tick(9);
            game.Runtime.StopRecording(game.Agent);
            Runtime.Replay(trace);
            game.Load("Tree(root: Sequence([Wait(1), Dig]))").Dispose();
            Check.Refused(ErrorKind.Mismatch, "Dig", () => Runtime.Replay(trace));
        }

        public static void AStreamGetsTheWholeTraceHoweverTheRecordingEnds(Game game)
        {
            game.Tasks.Add(new Dig());
            game.Start("Tree(root: Dig)");
            Action<Agent>[] endings = { game.Runtime.StopRecording, game.Runtime.Despawn, _ => game.Runtime.Dispose() };
            foreach (Action<Agent> end in endings)
            {
                Agent agent = game.Spawn(2);
                using var stream = new MemoryStream();
                string file = game.PathOf("file.trace.ron");
                game.Runtime.Record(agent, new TraceDestination(stream) { TreeFile = "tree.ron" });
                game.Tick(7);
                end(agent);
                File.WriteAllBytes(file, stream.ToArray());
                Runtime.Replay(file);
                Check.Contains("End(", File.ReadAllText(file));
            }
        }

        public static void TheFlightRecorderDumpsToAStream(Game game)
        {
            game.Tasks.Add(new Dig());
            game.Start("Tree(root: Dig)");
            game.Runtime.RecordLast(game.Agent, 5);
            game.Tick(7);
            string trace = game.PathOf("last.trace.ron");
            using (FileStream stream = File.Create(trace))
            {
                game.Runtime.Dump(game.Agent, new TraceDestination(stream) { TreeFile = "tree.ron" });
            }
            Runtime.Replay(trace);
            Check.Contains("Dig", File.ReadAllText(trace));

            using var full = new MemoryStream(new byte[4]);
            RonwoodException refused = Check.Refused(ErrorKind.Io, "", () => game.Runtime.Dump(game.Agent, new TraceDestination(full)));
            Check.True(refused.GetBaseException() is NotSupportedException);
        }

        public static void AStreamThatIsClosedTooSoonIsReported(Game game)
        {
            game.Tasks.Add(new Dig());
            game.Start("Tree(root: Dig)");
            var stream = new MemoryStream();
            game.Runtime.Record(game.Agent, new TraceDestination(stream));
            stream.Dispose();
            CallbackException thrown = Check.Throws<CallbackException>("`Stream.Write` threw ObjectDisposedException", () =>
            {
                game.Tick(3);
                game.Runtime.Dispose();
            });
            Check.Equal(1, thrown.Failures.Count);
            Check.Throws<ArgumentException>("cannot be written", () => _ = new TraceDestination(stream));
        }
    }
}
