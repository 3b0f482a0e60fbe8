using static Ronwood.Native.rw_result;

namespace Ronwood
{
    /// <summary>Why the library refused a call. Later releases may add kinds.</summary>
    public enum ErrorKind
    {
        /// <summary>Nothing went wrong.</summary>
        None = RW_OK,

        /// <summary>A number or a declaration is out of range.</summary>
        Argument = RW_ERROR_ARGUMENT,

        /// <summary>An agent has been despawned, or never was.</summary>
        Stale = RW_ERROR_STALE,

        /// <summary>The library panicked, which is a bug.</summary>
        Panic = RW_ERROR_PANIC,

        /// <summary>A panic cut a tick short. Restore the runtime or dispose it.</summary>
        Poisoned = RW_ERROR_POISONED,

        /// <summary>A file holds mistakes, which <see cref="RonwoodException.Diagnostics"/> lists.</summary>
        Invalid = RW_ERROR_INVALID,

        /// <summary>A file could not be read or written.</summary>
        Io = RW_ERROR_IO,

        /// <summary>There is no key, event, port or track of that name.</summary>
        UnknownName = RW_ERROR_UNKNOWN_NAME,

        /// <summary>A value has the wrong type, is unset, or is not finite.</summary>
        WrongType = RW_ERROR_WRONG_TYPE,

        /// <summary>A tree needs a task that the runtime lacks, or has with other ports.</summary>
        Unbound = RW_ERROR_UNBOUND,

        /// <summary>A documented limit was reached.</summary>
        Limit = RW_ERROR_LIMIT,

        /// <summary>A trace or a snapshot is damaged, or comes from a newer release.</summary>
        Format = RW_ERROR_FORMAT,

        /// <summary>A replay did not go as recorded.</summary>
        Mismatch = RW_ERROR_MISMATCH,

        /// <summary>The call makes no sense in this state.</summary>
        Usage = RW_ERROR_USAGE,

        /// <summary>The native library was built without the feature that the call needs.</summary>
        Unsupported = RW_ERROR_UNSUPPORTED,
    }
}
