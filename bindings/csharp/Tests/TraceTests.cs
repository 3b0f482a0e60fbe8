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

        public static void AStreamGoesOnAfterARollbackUndoesADespawn(Game game)
        {
            game.Tasks.Add(new Dig());
            game.Start("Tree(root: Dig)");
            using var stream = new MemoryStream();
            game.Runtime.Record(game.Agent, new TraceDestination(stream) { TreeFile = "tree.ron" });
            game.Tick();
            using Checkpoint earlier = game.Runtime.Checkpoint();
            game.Runtime.Despawn(game.Agent);
            long atDespawn = stream.Length;
            game.Runtime.Rollback(earlier);
            game.Tick(5);
            game.Runtime.StopRecording(game.Agent);
            Check.Joined("", game.Outputs());
            Check.True(stream.Length > atDespawn);
            File.WriteAllBytes(game.PathOf("whole.trace.ron"), stream.ToArray());
            Runtime.Replay(game.PathOf("whole.trace.ron"));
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

        public static void AStreamThatFailsAfterATaskDisposedTheRuntimeIsReportedByTheNextDispose(Game game)
        {
            var stream = new FailsAtTheEnd();
            game.Tasks.AddInstant(new Signature("Quit"), _ =>
            {
                game.Runtime.Dispose();
                return true;
            });
            game.Start("Tree(root: Quit)");
            game.Runtime.Record(game.Agent, new TraceDestination(stream));
            game.Tick();
            Check.Throws<CallbackException>("full", game.Runtime.Dispose);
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

        private sealed class FailsAtTheEnd : MemoryStream
        {
            public override void Write(ReadOnlySpan<byte> buffer)
            {
                if (buffer.IndexOf(Game.Bytes("End(")) >= 0)
                {
                    throw new IOException("full");
                }
            }
        }
    }
}
