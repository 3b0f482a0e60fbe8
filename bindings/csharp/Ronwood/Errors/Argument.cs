using System;

namespace Ronwood
{
    /// <summary>Checks of what the library itself cannot check.</summary>
    internal static class Argument
    {
        public static T NotNull<T>(T? value, string parameter)
            where T : class => value ?? throw new ArgumentNullException(parameter);

        public static nuint Count(int value, string parameter) =>
            value >= 0 ? (nuint)value : throw new ArgumentOutOfRangeException(parameter, value, "It cannot be negative.");
    }
}
