using System;
using System.Collections.Generic;
using System.Threading;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>A tree that has been checked. Any number of agents, runtimes and threads can share it.</summary>
    public sealed unsafe class BehaviourTree : IDisposable
    {
        // Each is read when it is first asked for.
        private List<TreeNode>? nodes;
        private List<Declaration>? keys, events;
        private List<string>? files;

        internal BehaviourTree(rw_tree tree)
        {
            Handle = new NativeHandle(tree.id, nameof(BehaviourTree), static id => rw_tree_destroy(new() { id = id }));
            Warnings = Diagnostic.ReadAll(index =>
            {
                rw_diagnostic* warning;
                rw_tree_warning(tree, index, &warning).Check();
                return warning;
            });
        }

        /// <summary>Gives null past the last.</summary>
        private delegate T? Listing<T>(BehaviourTree self, rw_tree tree, nuint index)
            where T : class;

        /// <summary>Its nodes, each just before those below it. An edit can change a node's index.</summary>
        public IReadOnlyList<TreeNode> Nodes => Listed(ref nodes, static (self, tree, index) =>
        {
            rw_node* node;
            rw_tree_node(tree, index, &node).Check();
            return node == null ? null : new TreeNode(node, self.Handle);
        });

        /// <summary>The keys that a game can use.</summary>
        public IReadOnlyList<Declaration> Keys => Listed(ref keys, static (_, tree, index) =>
        {
            rw_declaration* key;
            rw_tree_key(tree, index, &key).Check();
            return key == null ? null : new Declaration(key);
        });

        /// <summary>The events that it handles.</summary>
        public IReadOnlyList<Declaration> Events => Listed(ref events, static (_, tree, index) =>
        {
            rw_declaration* handled;
            rw_tree_event(tree, index, &handled).Check();
            return handled == null ? null : new Declaration(handled);
        });

        /// <summary>The paths of its files, its own first.</summary>
        public IReadOnlyList<string> Files => Listed(ref files, static (_, tree, index) =>
        {
            byte* file;
            rw_tree_file(tree, index, &file).Check();
            return file == null ? null : Utf8.Read(file);
        });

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

        private List<T> Listed<T>(ref List<T>? kept, Listing<T> listing)
            where T : class
        {
            using var tree = Handle.Borrow();
            if (kept is null)
            {
                var all = new List<T>();
                while (listing(this, tree, (nuint)all.Count) is { } item)
                {
                    all.Add(item);
                }
                Volatile.Write(ref kept, all);
            }
            return kept!;
        }
    }
}
