namespace Ronwood
{
    /// <summary>
    /// A task of the game's. One object serves every agent, so what a run remembers belongs in its state.
    /// A task that throws has failed, and the runtime's call then throws <see cref="CallbackException"/>.
    /// </summary>
    public abstract unsafe class GameTask
    {
        private protected GameTask(Signature signature) => Signature = Argument.NotNull(signature, nameof(signature));

        internal enum Step
        {
            Start,
            Update,
            Halt,
        }

        /// <summary>Its name and ports. Declare these in the constructor.</summary>
        public Signature Signature { get; }

        internal virtual int StateSize => 0;

        internal abstract Progress Call(Step step, void* state, TaskContext context);
    }

    /// <summary>A task that ends in the call that starts it.</summary>
    public abstract class InstantTask : GameTask
    {
        /// <summary>Makes a task with this signature.</summary>
        protected InstantTask(Signature signature) : base(signature) { }

        internal sealed override unsafe Progress Call(Step step, void* state, TaskContext context) =>
            Run(context) ? Progress.Success : Progress.Failure;

        /// <summary>Does the work, and answers whether it succeeded.</summary>
        protected abstract bool Run(TaskContext context);
    }

    /// <summary>
    /// A task that may run over many ticks. Every start gets exactly one ending: an answer that ends it,
    /// an exception, a finished ticket, or <see cref="Halt"/>.
    /// </summary>
    public abstract class LastingTask : GameTask
    {
        /// <summary>Makes a task with this signature.</summary>
        protected LastingTask(Signature signature) : base(signature) { }

        internal sealed override unsafe Progress Call(Step step, void* state, TaskContext context)
        {
            if (step == Step.Halt)
            {
                Halt(context);
                return default;
            }
            return step == Step.Start ? Start(context) : Update(context);
        }

        /// <summary>Begins a run. Unless it is overridden, <see cref="Update"/> does.</summary>
        protected virtual Progress Start(TaskContext context) => Update(context);

        /// <summary>Goes on with a run.</summary>
        protected abstract Progress Update(TaskContext context);

        /// <summary>Stops a run that has not ended.</summary>
        protected virtual void Halt(TaskContext context) { }
    }

    /// <summary>Like <see cref="LastingTask"/>, with a state for each run.</summary>
    /// <typeparam name="TState">
    /// What a run remembers, in up to 65,536 bytes, which start as zeroes. Snapshots and the state hash take
    /// them as they are, so give it no padding. A run that was saved with another size starts over.
    /// </typeparam>
    public abstract class LastingTask<TState> : GameTask
        where TState : unmanaged
    {
        /// <summary>Makes a task with this signature.</summary>
        protected LastingTask(Signature signature) : base(signature) { }

        internal sealed override unsafe int StateSize => sizeof(TState);

        internal sealed override unsafe Progress Call(Step step, void* state, TaskContext context)
        {
            ref TState own = ref *(TState*)state;
            if (step == Step.Halt)
            {
                Halt(ref own, context);
                return default;
            }
            return step == Step.Start ? Start(ref own, context) : Update(ref own, context);
        }

        /// <summary>Begins a run. Unless it is overridden, <see cref="Update"/> does.</summary>
        protected virtual Progress Start(ref TState state, TaskContext context) => Update(ref state, context);

        /// <summary>Goes on with a run.</summary>
        protected abstract Progress Update(ref TState state, TaskContext context);

        /// <summary>Stops a run that has not ended.</summary>
        protected virtual void Halt(ref TState state, TaskContext context) { }
    }
}
