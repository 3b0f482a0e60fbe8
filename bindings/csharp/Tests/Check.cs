using System;
using System.Collections.Generic;

namespace Ronwood.Tests
{
    internal sealed class CheckFailedException : Exception
    {
        public CheckFailedException(string message) : base(message) { }
    }

    internal static class Check
    {
        public static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
            {
                throw new CheckFailedException($"expected `{expected}`, got `{actual}`");
            }
        }

        public static void True(bool condition) => Equal(true, condition);

        public static void Joined<T>(string expected, IEnumerable<T> actual) => Equal(expected, string.Join("; ", actual));

        public static void Contains(string part, string text)
        {
            if (!text.Contains(part, StringComparison.Ordinal))
            {
                throw new CheckFailedException($"expected `{part}` in `{text}`");
            }
        }

        public static T Throws<T>(string part, Action action)
            where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                Contains(part, thrown.Message);
                return thrown;
            }
            throw new CheckFailedException($"expected {typeof(T).Name}");
        }

        public static RonwoodException Refused(ErrorKind kind, string part, Action action)
        {
            RonwoodException thrown = Throws<RonwoodException>(part, action);
            Equal(kind, thrown.Kind);
            return thrown;
        }
    }

    internal static class CheckTests
    {
        public static void EveryCheckCanFail()
        {
            Action[] wrong =
            {
                () => Check.Equal(1, 2),
                () => Check.True(false),
                () => Check.Joined("a; b", "ba"),
                () => Check.Contains("a", "b"),
                () => Check.Throws<FormatException>("", () => { }),
                () => Check.Throws<FormatException>("a", () => throw new FormatException("b")),
                () => Check.Refused(ErrorKind.Io, "", () => default(Value).As<int>()),
            };
            foreach (Action check in wrong)
            {
                try
                {
                    check();
                }
                catch (CheckFailedException)
                {
                    continue;
                }
                throw new InvalidOperationException($"check {Array.IndexOf(wrong, check)} passed");
            }
        }
    }
}
