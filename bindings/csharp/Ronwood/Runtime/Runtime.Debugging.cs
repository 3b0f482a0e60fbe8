using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    public sealed unsafe partial class Runtime
    {
        /// <summary>What <c>ronwood studio --attach</c> takes, or null with no debug port.</summary>
        public string? DebugAddress
        {
            get
            {
                using var call = host.Enter();
                byte* address;
                rw_debug_address(call, &address).Check();
                return address == null ? null : Utf8.Read(address);
            }
        }

        /// <summary>Whether a debugger was there at the last <see cref="ServeDebugger"/>.</summary>
        public bool IsDebuggerAttached
        {
            get
            {
                using var call = host.Enter();
                byte isAttached;
                rw_debug_is_attached(call, &isAttached).Check();
                return isAttached != 0;
            }
        }

        /// <summary>Opens the debug port. With none, the other debugging calls work as if nobody ever attached.</summary>
        /// <param name="address"><c>[TOKEN@][HOST:]PORT</c>.</param>
        /// <exception cref="RonwoodException">
        /// <see cref="ErrorKind.Io"/> if the port is taken. <see cref="ErrorKind.Unsupported"/> if the native library
        /// was built without the feature <c>debug-port</c>.
        /// </exception>
        public void OpenDebugPort(string address)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            rw_debug_open(call, scratch.Text(address, nameof(address))).Check();
        }

        /// <summary>Gives an agent the name that a debugger lists. Open the port first, for it keeps the names.</summary>
        public void SetDebugName(Agent agent, string name)
        {
            using var call = host.Enter();
            using var scratch = Scratch.Open();
            rw_debug_set_name(call, agent.Raw, scratch.Text(name, nameof(name))).Check();
        }

        /// <summary>Answers the debugger, and never blocks. Call it before each tick.</summary>
        /// <returns>Whether the game is held. Then skip the tick and the game's own update, but go on calling this.</returns>
        /// <exception cref="CallbackException">A debugger's edit halted a task, and that threw.</exception>
        public bool ServeDebugger()
        {
            using var call = host.Enter();
            byte isHeld;
            call.Rethrow(rw_debug_serve(call, &isHeld));
            return isHeld != 0;
        }

        /// <summary>
        /// Gives the version that a debugger has reloaded in place of a tree, as a new object for the caller to dispose,
        /// or null. <see cref="Spawn"/> and <see cref="Reload"/> take the old tree to mean that version, but the indexes
        /// of its agents' nodes are those of the new object.
        /// </summary>
        public BehaviourTree? EditedVersionOf(BehaviourTree tree)
        {
            using var call = host.Enter();
            using var old = Argument.NotNull(tree, nameof(tree)).Handle.Borrow();
            rw_tree version;
            rw_debug_edited(call, old, &version).Check();
            return version.id == 0 ? null : new BehaviourTree(version);
        }

        /// <summary>Closes the debug port, if there is one, and so does <see cref="Dispose"/>. A debugger's edits stay.</summary>
        public void CloseDebugPort()
        {
            using var call = host.Enter();
            rw_debug_close(call).Check();
        }
    }
}
