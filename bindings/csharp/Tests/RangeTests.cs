using System;
using System.Collections.Generic;
using System.Linq;

namespace Ronwood.Tests
{
    internal static class RangeTests
    {
        public static void AConstantThatAnInputCannotHoldIsRefusedAtLoad(Game game)
        {
            Add<int>(game, "Pay", "n");
            Add<List<int>>(game, "PayAll", "n");
            Add<long>(game, "PayMuch", "n");
            Add<int>(game, "Tip", new Port("n") { Range = (1, long.MaxValue) });
            Check.Refused(ErrorKind.Invalid, "from -2147483648 to 2147483647", () => game.Load("Tree(root: Pay(5000000000))"));
            Check.Refused(ErrorKind.Invalid, "but is 5000000000", () => game.Load("Tree(root: PayAll([1, 5000000000]))"));
            Check.Refused(ErrorKind.Invalid, "from 1 to 2147483647", () => game.Load("Tree(root: Tip(0))"));
            game.Start("Tree(root: Sequence([Pay(-2147483648), Pay(2147483647), PayMuch(5000000000)]))");
            game.Tick();
            Check.Joined("-2147483648; 2147483647; 5000000000", game.Log);
        }

        public static void AKeyThatAnInputCannotHoldFailsTheNodeWithoutACall(Game game)
        {
            Add<int>(game, "Pay", "n");
            game.Start("Tree(blackboard: {`debt`: Int(5000000000)}, root: Pay(`debt`))");
            game.Tick();
            Check.Equal((AgentStatus.Failure, 0), (game.Runtime.StatusOf(game.Agent), game.Log.Count));
            Check.Contains("but is 5000000000", game.Outputs().Single().Text);
        }

        public static void ARangeThatCannotBeUsedIsRefused(Game game)
        {
            Check.Refused(ErrorKind.Argument, "range is empty", () => Add<int>(game, "Pay", new Port("n") { Range = (5, 2) }));
            Check.Refused(ErrorKind.Argument, "can have a range", () => Add<float>(game, "Pay", new Port("n") { Range = (2, 5) }));
            Check.Throws<ArgumentException>("0 alone", () => Add<long>(game, "Pay", new Port("n") { Range = (0, 0) }));
        }

        private static void Add<T>(Game game, string name, Port port)
        {
            var signature = new Signature(name);
            In<T> input = signature.Input<T>(port);
            game.Tasks.AddInstant(signature, context =>
            {
                game.Log.Add(FormattableString.Invariant($"{context.Get(input)}"));
                return true;
            });
        }
    }
}
