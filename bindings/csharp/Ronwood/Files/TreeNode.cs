using System;
using System.Collections.Generic;
using System.Text;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>One node of a tree. A branch or a subtree has its own nodes at each place that calls it.</summary>
    public sealed unsafe class TreeNode
    {
        // It points into the tree. Copies for all nodes would hold each line once for every node above it.
        private readonly byte* source;
        private readonly int sourceSize;
        private readonly NativeHandle tree;

        internal TreeNode(rw_node* raw, NativeHandle tree)
        {
            (Name, Parent, IsTask) = (Utf8.Read(raw->name), raw->parent.ToNode(), raw->is_task != 0);
            (File, Line, Column) = (Utf8.Read(raw->file), (int)raw->line, (int)raw->column);
            Branches = Codecs.Of<List<string>>().Read(raw->branches, "the branches");
            source = raw->text;
            sourceSize = (int)raw->text_size;
            this.tree = tree;
        }

        /// <summary>The node or task as written: "Sequence", "MoveTo".</summary>
        public string Name { get; }

        /// <summary>Its parent's index. Null for the root, and for the top of a handler.</summary>
        public int? Parent { get; }

        /// <summary>Whether it is one of the game's tasks or the standard ones.</summary>
        public bool IsTask { get; }

        /// <summary>The names of the branches that it is the top of, outermost first.</summary>
        public IReadOnlyList<string> Branches { get; }

        /// <summary>The file, by the path that it was loaded with.</summary>
        public string File { get; }

        /// <summary>Counted from 1.</summary>
        public int Line { get; }

        /// <summary>In Unicode characters, counted from 1.</summary>
        public int Column { get; }

        /// <summary>Gives all of it as it is written.</summary>
        /// <exception cref="ObjectDisposedException">Its tree has been disposed.</exception>
        public string GetSource()
        {
            using var held = tree.Borrow();
            return Encoding.UTF8.GetString(new ReadOnlySpan<byte>(source, sourceSize));
        }
    }
}
