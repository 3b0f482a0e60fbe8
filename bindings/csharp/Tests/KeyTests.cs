using System;
using System.Collections.Generic;
using System.Linq;

namespace Ronwood.Tests
{
    internal static class KeyTests
    {
        private const string Tree = @"Tree(blackboard: {
            `flag`: Bool, `count`: Int, `speed`: Float, `näme`: Text, `at`: Vec3, `foe`: Entity,
            `mood`: Enum([`Calm`, `Angry`, `Tired`]), `path`: List(Vec3), `words`: List(Text),
        }, root: Idle)";

        public static void EveryTypeComesBackAsItWent(Game game)
        {
            game.Start(Tree);
            RoundTrip(game, "flag", true, false);
            RoundTrip(game, "count", long.MinValue, long.MaxValue, 0x1234_5678_9ABC_DE02, 256);
            RoundTrip(game, "count", int.MinValue, int.MaxValue);
            RoundTrip(game, "speed", 0.1f, float.MaxValue);
            RoundTrip(game, "näme", "", "Ünï 🐕 \"quoted\"", new string('é', 5000));
            RoundTrip(game, "at", new Vec3(0.1f, -2, 3));
            RoundTrip(game, "foe", new Entity(0), new Entity(ulong.MaxValue));
            RoundTrip(game, "mood", Mood.Angry, Mood.Calm);
            RoundTrip(game, "mood", "Tired");
        }

        public static void ManyTextsOutgrowTheCacheAndStayRight(Game game)
        {
            game.Start(Tree);
            RoundTrip(game, "näme", Enumerable.Range(0, 9000).Select(number => $"text {number}").ToArray());
        }

        public static void AListFillsTheOneThatIsGiven(Game game)
        {
            game.Start(Tree);
            game.Set("path", new List<Vec3> { new(1, 2, 3), new(4, 5, 6) });
            var into = new List<Vec3> { default };
            Check.Equal(into, game.Runtime.Get(game.Agent, new Key<List<Vec3>>("path"), into));
            Check.Joined("(1, 2, 3); (4, 5, 6)", into);

            game.Set("words", Value.Of(new List<string> { "a", "ß" }));
            Check.Joined("a; ß", game.Get<List<string>>("words"));
            Check.Equal("[a, ß]", game.Get<Value>("words").ToString());
            game.Set("words", new List<string>());
            Check.Equal(0, game.Get<List<string>>("words").Count);
        }

        public static void ATrackerListsWhatAWriteToManyHasChanged(Game game)
        {
            game.Start(Tree);
            var (mood, agents) = (new Key<Mood>("mood"), new[] { game.Agent, game.Spawn(2) });
            using var moods = new KeyTracker<Mood>(mood);
            var changes = new List<(Agent Agent, Mood Value)>();
            Check.Equal(2, game.Runtime.GetChanges(moods, changes).Count);
            game.Runtime.SetEach(mood, agents, new[] { Mood.Calm, Mood.Angry });
            Check.Equal((agents[1], Mood.Angry), game.Runtime.GetChanges(moods, changes).Single());
            Check.Equal(0, game.Runtime.GetChanges(moods, changes).Count);
        }

        public static void AChangeIsNotLostBesideOneThatCannotBeRead(Game game)
        {
            game.Start(Tree);
            var (at, agents) = (new Key<Vec3>("at"), new[] { game.Agent, game.Spawn(2) });
            using var places = new KeyTracker<Vec3>(at);
            var changes = new List<(Agent Agent, Vec3 Value)>();
            game.Runtime.Set(agents[1], at, new Vec3(1, 2, 3));
            Check.Refused(ErrorKind.WrongType, "is unset", () => game.Runtime.GetChanges(places, changes));
            game.Runtime.Set(agents[0], at, default);
            Check.Equal(2, game.Runtime.GetChanges(places, changes).Count);
        }

        public static void AnUnsetKeyIsNeverReadAsZero(Game game)
        {
            game.Start(Tree);
            var at = new Key<Vec3>("at");
            game.Runtime.Set(game.Agent, at, new Vec3(1, 0, 0));
            Check.True(game.Runtime.TryGet(game.Agent, at, out Vec3 point) && point.X == 1);
            game.Runtime.Clear(game.Agent, at);
            Check.True(!game.Runtime.TryGet(game.Agent, at, out _));
            Check.Refused(ErrorKind.WrongType, "key `at` is unset", () => game.Get<Vec3>("at"));
        }

        public static void WrongTypesAreNamedAndChangeNothing(Game game)
        {
            game.Start(Tree);
            game.Set("count", 1L << 40);
            game.Set("mood", "Tired");
            game.Set("path", new List<Vec3> { default });
            Check.Refused(ErrorKind.WrongType, "key `count` holds the Int `1099511627776`, which cannot be read as Int32", () => game.Get<int>("count"));
            Check.Refused(ErrorKind.WrongType, "`Tired`, which cannot be read as Mood", () => game.Get<Mood>("mood"));
            Check.Refused(ErrorKind.WrongType, "as String", () => game.Get<string>("count"));
            Check.Refused(ErrorKind.WrongType, "as List<String>", () => game.Get<List<string>>("count"));
            Check.Refused(ErrorKind.WrongType, "as List<String>", () => game.Get<List<string>>("path"));
            Check.Refused(ErrorKind.WrongType, "expected Int", () => game.Set("count", true));
            Check.Refused(ErrorKind.WrongType, "speed", () => game.Set("speed", float.NaN));
            Check.Refused(ErrorKind.WrongType, "9 is not a member of Mood", () => game.Set("mood", (Mood)9));
            Check.Refused(ErrorKind.WrongType, "Monday", () => game.Set("mood", DayOfWeek.Monday));
            Check.Refused(ErrorKind.UnknownName, "cuont", () => game.Set("cuont", 1));
            Check.Throws<NotSupportedException>("no type for System.Double", () => game.Get<double>("speed"));
            Check.Equal(1L << 40, game.Get<long>("count"));
        }

        public static void TextThatCWouldChangeIsRefused(Game game)
        {
            game.Start(Tree);
            Check.Throws<ArgumentException>("NUL", () => game.Set("näme", "a\0b"));
            Check.Throws<ArgumentException>("NUL", () => game.Set("flag\0other", true));
            Check.Throws<ArgumentException>("surrogate", () => game.Set("näme", "\ud83d"));
            Check.Throws<ArgumentNullException>("value", () => game.Set("words", new List<string> { "a", null! }));
        }

        public static void APayloadGoesInAndComesOut(Game game)
        {
            game.Start(@"Tree(events: {
                `Hit`: On(payload: Vec3, run: Emit(`Ouch`, `event`)),
                `Poke`: On(run: Log(`poked`)),
            }, root: Idle)");
            game.Runtime.Send(game.Agent, "Hit", new Vec3(1, 2, 3));
            game.Runtime.Send(game.Agent, "Poke");
            game.Tick();
            List<Output> outputs = game.Outputs();
            Check.Joined("Emit Ouch: (1, 2, 3); Log poked", outputs);
            Check.Equal((game.Agent, new Vec3(1, 2, 3)), (outputs[0].Agent, outputs[0].Value.As<Vec3>()));
            Check.Refused(ErrorKind.WrongType, "Hit", () => game.Runtime.Send(game.Agent, "Hit", 1));
        }

        public static void AGroupSharesAKey(Game game)
        {
            game.Start("Tree(shared: {`threat`: Int}, root: Idle)");
            var threat = new Key<int>("threat");
            Agent member = game.Runtime.Spawn(game.Tree, new SpawnOptions { Group = 5 });
            game.Runtime.SetShared(5, threat, 9);
            Check.Equal((9, 0), (game.Runtime.Get(member, threat), game.Get<int>("threat")));
            game.Runtime.SetGroup(game.Agent, 5);
            Check.Equal((5UL, 9, 9), (game.Runtime.GroupOf(game.Agent), game.Get<int>("threat"), game.Runtime.GetShared(5, threat)));
        }

        private static void RoundTrip<T>(Game game, string key, params T[] values)
        {
            foreach (T value in values)
            {
                game.Set(key, value);
                Check.Equal(value, game.Get<T>(key));
                Check.Equal(value, game.Get<Value>(key).As<T>());
            }
        }
    }
}
