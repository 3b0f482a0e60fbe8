using System;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Ronwood.Tests
{
    /// <summary>What a test needs: add tasks, and then start a tree. Trees are written with ` in place of ".</summary>
    internal sealed class Game : IDisposable
    {
        private readonly string folder = Path.Combine(Path.GetTempPath(), $"ronwood-{Guid.NewGuid()}");
        private Runtime? runtime;

        public Game() => Directory.CreateDirectory(folder);

        public TaskSet Tasks { get; } = new();

        public Runtime Runtime => runtime ??= new Runtime(Tasks);

        public BehaviourTree Tree { get; private set; } = null!;

        public Agent Agent { get; private set; }

        public List<string> Log { get; } = new();

        public static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text.Replace('`', '"'));

        public static void Collect()
        {
            for (int pass = 0; pass < 3; pass++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }

        public string PathOf(string name) => Path.Combine(folder, name);

        public BehaviourTree Load(string text)
        {
            File.WriteAllBytes(PathOf("tree.ron"), Bytes(text));
            return BehaviourTree.Load(Tasks, PathOf("tree.ron"));
        }

        public void Start(string text)
        {
            Tree = Load(text);
            Agent = Spawn(1);
        }

        public Agent Spawn(ulong entity) => Runtime.Spawn(Tree, new SpawnOptions { Entity = new Entity(entity) });

        public void Tick(int count = 1)
        {
            for (int tick = 0; tick < count; tick++)
            {
                Runtime.Tick(0.25);
            }
        }

        public T Get<T>(string key) => Runtime.Get(Agent, new Key<T>(key));

        public void Set<T>(string key, T value) => Runtime.Set(Agent, new Key<T>(key), value);

        public List<Output> Outputs()
        {
            var all = new List<Output>();
            while (Runtime.TryNextOutput(out Output output))
            {
                all.Add(output);
            }
            return all;
        }

        public void Dispose()
        {
            runtime?.Dispose();
            Tree?.Dispose();
            Tasks.Dispose();
            Directory.Delete(folder, recursive: true);
        }
    }

    internal enum Mood : byte { Angry = 7, Calm = 3 }
}
