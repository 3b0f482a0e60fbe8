using System.Linq;

namespace Ronwood.Tests
{
    internal static class RuntimeTests
    {
        public static void AgentsAreListedWithTheirEntitiesAndBranches(Game game)
        {
            game.Start("Tree(branches: {`rest`: Idle}, root: Branch(`rest`))");
            Agent second = game.Spawn(2);
            game.Spawn(3);
            game.Runtime.Despawn(second);
            game.Tick(2);
            Check.Joined("entity 1; entity 3", game.Runtime.GetAgents().Select(game.Runtime.EntityOf));
            Check.Joined("rest", game.Runtime.GetBranches(game.Agent));
            Check.Equal((0.5, 2L, AgentStatus.Running), (game.Runtime.Now, game.Runtime.Ticks, game.Runtime.StatusOf(game.Agent)));
        }

        public static void TheLibraryHasThePackagesVersion() =>
            Check.Equal(typeof(Runtime).Assembly.GetName().Version!.ToString(3), Runtime.Version.Split('-')[0]);

        public static void AnAgentIsPausedAndSlowed(Game game)
        {
            game.Tasks.Add(new Dig(game.Log));
            game.Start("Tree(root: Dig(9))");
            game.Tick();
            game.Runtime.SetTimeScale(game.Agent, 0);
            game.Tick(5);
            game.Runtime.SetTimeScale(game.Agent, 0.5f);
            game.Tick(4);
            Check.Throws<RonwoodException>("time scale", () => game.Runtime.SetTimeScale(game.Agent, -1));
            Check.Equal(0.5f, game.Runtime.TimeScaleOf(game.Agent));
            game.Runtime.Despawn(game.Agent);
            Check.Joined("start 0; halt 0.5", game.Log);
        }

        public static void TheGameChoosesWhoTicks(Game game)
        {
            game.Tasks.AddLasting(new Signature("Work"), context =>
            {
                game.Log.Add($"{context.Entity.Id}");
                return Progress.Running;
            });
            game.Start("Tree(root: Work)");
            Agent second = game.Spawn(2);
            game.Runtime.SetBudget(1);
            game.Tick(2);
            game.Runtime.Advance(1);
            game.Runtime.TickAgent(second);
            Check.Joined("1; 2; 2", game.Log);

            game.Log.Clear();
            game.Runtime.SetBudget(0);
            game.Runtime.SetInterval(second, 4);
            game.Runtime.Spawn(game.Tree, new SpawnOptions { Entity = new Entity(3), Interval = 2 });
            game.Tick(8);
            Check.Joined("8; 2; 4", game.Log.GroupBy(who => who).OrderBy(turns => turns.Key).Select(turns => turns.Count()));
        }
    }
}
