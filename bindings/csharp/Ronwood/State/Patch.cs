using System.Collections.Generic;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>What has changed between a save game and today. What does not apply to a snapshot is passed over.</summary>
    public sealed class Patch
    {
        private readonly List<(string OldPath, BehaviourTree Tree)> trees = new();
        private readonly List<(BehaviourTree Tree, string OldName, string NewName)> keys = new();
        private readonly List<rw_mapped_entity> entities = new();

        /// <summary>Leaves out the agents whose tree is gone, each with an <see cref="OutputKind.Loss"/>.</summary>
        public bool SkipMissingTrees { get; set; }

        /// <summary>Puts the agents of the tree that was saved under <paramref name="oldPath"/> on <paramref name="tree"/>.</summary>
        public Patch RenameTree(string oldPath, BehaviourTree tree)
        {
            trees.Add((Argument.NotNull(oldPath, nameof(oldPath)), Argument.NotNull(tree, nameof(tree))));
            return this;
        }

        /// <summary>Says that a key of today's <paramref name="tree"/>, or of its subtrees, had another name.</summary>
        public Patch RenameKey(BehaviourTree tree, string oldName, string newName)
        {
            keys.Add((Argument.NotNull(tree, nameof(tree)), Argument.NotNull(oldName, nameof(oldName)), Argument.NotNull(newName, nameof(newName))));
            return this;
        }

        /// <summary>Gives an entity a new id: as an agent's own, and in keys, events and claims. Tasks' states stay as they are.</summary>
        public Patch MapEntity(Entity from, Entity to)
        {
            entities.Add(new rw_mapped_entity { old_id = from.Id, new_id = to.Id });
            return this;
        }

        /// <summary>Null for no patch. Its trees are held until the host's call ends.</summary>
        internal static unsafe rw_patch_desc* Describe(Patch? patch, Host host, Scratch scratch)
        {
            if (patch is null)
            {
                return null;
            }
            rw_patch_desc* desc = scratch.Allocate<rw_patch_desc>(1);
            *desc = new rw_patch_desc { size = (nuint)sizeof(rw_patch_desc), skip_missing_trees = patch.SkipMissingTrees.ToByte() };
            desc->trees = scratch.Array(patch.trees, out desc->tree_count, (renamed, texts) => new rw_renamed_tree
            {
                old_path = texts.Text(renamed.OldPath, nameof(patch)),
                tree = host.Hold(renamed.Tree.Handle),
            });
            desc->keys = scratch.Array(patch.keys, out desc->key_count, (renamed, texts) => new rw_renamed_key
            {
                tree = host.Hold(renamed.Tree.Handle),
                old_name = texts.Text(renamed.OldName, nameof(patch)),
                new_name = texts.Text(renamed.NewName, nameof(patch)),
            });
            desc->entities = scratch.Array(patch.entities, out desc->entity_count, static (mapped, _) => mapped);
            return desc;
        }
    }
}
