using System;
using System.Collections.Generic;
using System.Text;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>The game's tasks. Trees are checked against it, and runtimes are made from it. Threads may share it.</summary>
    public sealed unsafe class TaskSet : IDisposable
    {
        // Also the lock that keeps it in step with the library's set.
        private readonly List<GameTask> added = new();
        private IAbilities? abilities;

        /// <summary>Makes an empty set.</summary>
        public TaskSet()
        {
            rw_tasks made;
            rw_tasks_create(&made).Check();
            Handle = new NativeHandle(made.id, nameof(TaskSet), static id => rw_tasks_destroy(new() { id = id }));
        }

        internal NativeHandle Handle { get; }

        /// <summary>Adds a task, which hides an earlier one of the same name.</summary>
        public void Add(GameTask task)
        {
            Argument.NotNull(task, nameof(task));
            using var tasks = Handle.Borrow();
            using var scratch = Scratch.Open();
            lock (added)
            {
                rw_task_desc desc = TaskCallbacks.Describe(task, added.Count, scratch);
                rw_tasks_add(tasks, &desc).Check();
                added.Add(task);
                task.Signature.IsAdded = true;
            }
        }

        /// <summary>Adds an <see cref="InstantTask"/> that is a delegate.</summary>
        public void AddInstant(Signature signature, Func<TaskContext, bool> run) => Add(new InstantDelegate(signature, run));

        /// <summary>Adds a <see cref="LastingTask"/> that is delegates.</summary>
        public void AddLasting(Signature signature, Func<TaskContext, Progress> update, Action<TaskContext>? halt = null) =>
            Add(new LastingDelegate(signature, update, halt));

        /// <summary>Adds a <see cref="LastingTask{TState}"/> that is delegates.</summary>
        public void AddLasting<TState>(Signature signature, TaskUpdate<TState> update, TaskHalt<TState>? halt = null)
            where TState : unmanaged => Add(new LastingDelegate<TState>(signature, update, halt));

        /// <summary>
        /// Adds the standard tasks that need no ability, and those of each interface that <paramref name="game"/>
        /// implements, such as <see cref="IMover"/>. A set takes one such object.
        /// </summary>
        public void AddStandard(IAbilities? game = null)
        {
            using var tasks = Handle.Borrow();
            rw_abilities_desc desc = AbilityCallbacks.Describe(game);
            lock (added)
            {
                rw_tasks_add_standard(tasks, &desc).Check();
                abilities = game;
            }
        }

        /// <summary>Writes a tasks.ron, with which the <c>ronwood</c> command can check the game's trees.</summary>
        public void Save(string path)
        {
            using var tasks = Handle.Borrow();
            using var scratch = Scratch.Open();
            rw_tasks_save(tasks, scratch.Text(path, nameof(path))).Check();
        }

        /// <summary>Gives the text that <see cref="Save"/> writes.</summary>
        public string Export()
        {
            using var tasks = Handle.Borrow();
            rw_bytes ron;
            rw_tasks_export(tasks, &ron).Check();
            return Encoding.UTF8.GetString(ron.Take());
        }

        /// <summary>Trees and runtimes that were made from it live on.</summary>
        public void Dispose() => Handle.Dispose();

        internal Host CreateHost(ulong seed)
        {
            using var tasks = Handle.Borrow();
            var desc = new rw_runtime_desc { size = (nuint)sizeof(rw_runtime_desc), seed = seed };
            lock (added)
            {
                rw_runtime made;
                rw_runtime_create(tasks, &desc, &made).Check();
                return new Host(made, added.ToArray(), abilities);
            }
        }
    }
}
