using System;
using System.Linq;
using System.Reflection;

namespace Ronwood.Tests
{
    /// <summary>Runs every public method of every class whose name ends in Tests, each with a new game if it takes one.</summary>
    internal static class Program
    {
        private static int Main()
        {
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            int failed = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            try
            {
                using var game = new Game();
                test.Invoke(null, test.GetParameters().Length == 0 ? null : new object[] { game });
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.Error.WriteLine($"FAILED {test.DeclaringType?.Name}.{test.Name}: {failure.InnerException}\n");
                return false;
            }
        }
    }
}
