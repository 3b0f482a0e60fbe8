using System;
using System.Collections.Generic;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>A tree that has been checked. Any number of agents, runtimes and threads can share it.</summary>
    public sealed unsafe class BehaviourTree : IDisposable
    {
        private BehaviourTree(rw_tree tree)
        {
            Handle = new NativeHandle(tree.id, nameof(BehaviourTree), static id => rw_tree_destroy(new() { id = id }));
            Warnings = Diagnostic.ReadAll(index =>
            {
                rw_diagnostic* warning;
                rw_tree_warning(tree, index, &warning).Check();
                return warning;
            });
        }

        /// <summary>What is allowed but probably a mistake.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }

        internal NativeHandle Handle { get; }

        /// <summary>Loads a tree file and its subtrees, and checks them against <paramref name="tasks"/>.</summary>
        /// <exception cref="RonwoodException">A file cannot be read, or holds mistakes.</exception>
        public static BehaviourTree Load(TaskSet tasks, string path)
        {
            using var set = Argument.NotNull(tasks, nameof(tasks)).Handle.Borrow();
            using var scratch = Scratch.Open();
            rw_tree tree;
            rw_tree_load(set, scratch.Text(path, nameof(path)), &tree).Check();
            return new BehaviourTree(tree);
        }

        /// <summary>Loads a tree and its subtrees from the game's asset store.</summary>
        /// <param name="tasks">What it is checked against.</param>
        /// <param name="path">The tree's own file.</param>
        /// <param name="read">
        /// Gives a file's bytes, or null if there is no such file. It is asked once for each, by a path with forward
        /// slashes, whose <c>.</c> and <c>..</c> are resolved. What it throws becomes the error's inner exception.
        /// </param>
        /// <exception cref="RonwoodException">A file cannot be read, or holds mistakes.</exception>
        public static BehaviourTree Load(TaskSet tasks, string path, Func<string, byte[]?> read)
        {
            using var set = Argument.NotNull(tasks, nameof(tasks)).Handle.Borrow();
            using var scratch = Scratch.Open();
            using var reader = new FileReader(Argument.NotNull(read, nameof(read)));
            rw_tree tree;
            reader.Check(rw_tree_load_from(set, scratch.Text(path, nameof(path)), FileReader.Callback, reader.User, &tree));
            return new BehaviourTree(tree);
        }

        /// <summary>Agents that run the tree go on running it.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
