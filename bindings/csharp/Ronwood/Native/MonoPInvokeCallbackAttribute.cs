using System;

namespace AOT
{
    /// <summary>
    /// Tells an ahead-of-time compiler that native code calls a method. IL2CPP and Mono know the attribute by
    /// its name, so this one serves without a reference to Unity.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
