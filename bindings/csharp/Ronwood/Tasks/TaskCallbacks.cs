using System;
using System.Runtime.InteropServices;
using AOT;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>What the library calls for every task. A call's <c>user</c> is the task's index in its set.</summary>
    internal static unsafe class TaskCallbacks
    {
        // The fields keep the delegates from being collected.
        private static readonly RunFn RunCallback = Run;
        private static readonly StepFn StartCallback = Start, UpdateCallback = Update;
        private static readonly HaltFn HaltCallback = Halt;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte RunFn(rw_call* call);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int StepFn(rw_call* call);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void HaltFn(rw_call* call);

        public static rw_task_desc Describe(GameTask task, int index, Scratch scratch)
        {
            rw_task_desc desc = task.Signature.Describe(scratch);
            desc.user = (void*)index;
            desc.state_size = (nuint)task.StateSize;
            if (task is InstantTask)
            {
                desc.run = (void*)Marshal.GetFunctionPointerForDelegate(RunCallback);
            }
            else
            {
                desc.start = (void*)Marshal.GetFunctionPointerForDelegate(StartCallback);
                desc.update = (void*)Marshal.GetFunctionPointerForDelegate(UpdateCallback);
                desc.halt = (void*)Marshal.GetFunctionPointerForDelegate(HaltCallback);
            }
            return desc;
        }

        [MonoPInvokeCallback(typeof(RunFn))]
        private static byte Run(rw_call* call) => (Call(GameTask.Step.Start, call) == RW_SUCCESS).ToByte();

        [MonoPInvokeCallback(typeof(StepFn))]
        private static int Start(rw_call* call) => Call(GameTask.Step.Start, call);

        [MonoPInvokeCallback(typeof(StepFn))]
        private static int Update(rw_call* call) => Call(GameTask.Step.Update, call);

        [MonoPInvokeCallback(typeof(HaltFn))]
        private static void Halt(rw_call* call) => Call(GameTask.Step.Halt, call);

        private static int Call(GameTask.Step step, rw_call* call)
        {
            Host host = Host.Current!;
            GameTask task = host.Tasks[(int)call->user];
            try
            {
                return task.Call(step, call->state, new TaskContext(call, task.Signature)).Answer(out call->sleep);
            }
            catch (Exception exception)
            {
                host.Report(task.Signature.Name, new Entity(call->entity), exception);
                return RW_FAILURE;
            }
        }
    }
}
