using System;

namespace Ronwood
{
    /// <summary>Begins or goes on with a run of a task that has a state.</summary>
    /// <typeparam name="TState">As for <see cref="LastingTask{TState}"/>.</typeparam>
    public delegate Progress TaskUpdate<TState>(ref TState state, TaskContext context);

    /// <summary>Stops a run of a task that has a state.</summary>
    /// <typeparam name="TState">As for <see cref="LastingTask{TState}"/>.</typeparam>
    public delegate void TaskHalt<TState>(ref TState state, TaskContext context);

    internal sealed class InstantDelegate : InstantTask
    {
        private readonly Func<TaskContext, bool> run;

        public InstantDelegate(Signature signature, Func<TaskContext, bool> run) : base(signature) =>
            this.run = Argument.NotNull(run, nameof(run));

        protected override bool Run(TaskContext context) => run(context);
    }

    internal sealed class LastingDelegate : LastingTask
    {
        private readonly Func<TaskContext, Progress> update;
        private readonly Action<TaskContext>? halt;

        public LastingDelegate(Signature signature, Func<TaskContext, Progress> update, Action<TaskContext>? halt) : base(signature) =>
            (this.update, this.halt) = (Argument.NotNull(update, nameof(update)), halt);

        protected override Progress Update(TaskContext context) => update(context);

        protected override void Halt(TaskContext context) => halt?.Invoke(context);
    }

    internal sealed class LastingDelegate<TState> : LastingTask<TState>
        where TState : unmanaged
    {
        private readonly TaskUpdate<TState> update;
        private readonly TaskHalt<TState>? halt;

        public LastingDelegate(Signature signature, TaskUpdate<TState> update, TaskHalt<TState>? halt) : base(signature) =>
            (this.update, this.halt) = (Argument.NotNull(update, nameof(update)), halt);

        protected override Progress Update(ref TState state, TaskContext context) => update(ref state, context);

        protected override void Halt(ref TState state, TaskContext context) => halt?.Invoke(ref state, context);
    }
}
