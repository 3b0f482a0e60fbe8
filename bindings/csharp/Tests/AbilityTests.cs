using System;
using System.Collections.Generic;
using System.Linq;

namespace Ronwood.Tests
{
    /// <summary>Has every ability. Entity n stands at (n, 0, 0).</summary>
    internal sealed class World : ILevel, INavigation, IMover, ITurner, IAnimator, IShooter, IFighter
    {
        /// <summary>Told the name of each ability that is called.</summary>
        public Action<string>? Called { get; set; }

        public List<string>? Log { get; set; }

        public Func<Map?> Level { get; set; } = () => null;

        public Progress Answer { get; set; } = Progress.Park;

        public Ticket? Latest { get; private set; }

        public Map? MapOf(Entity entity) => Note(nameof(MapOf), Level());

        public bool IsAlive(Entity entity) => Note(nameof(IsAlive), true);

        public Vec3? PositionOf(Entity entity) => Note(nameof(PositionOf), new Vec3(entity.Id, 0, 0));

        public Vec3? Navigable(Entity entity, Vec3 point) => Note(nameof(Navigable), new Vec3(1, 2, 3));

        public bool CanReach(Entity entity, Vec3 point) => Note(nameof(CanReach), point == new Vec3(1, 2, 3));

        public Progress MoveTo(in MoveRequest request)
        {
            Log?.Add($"move {request.Entity} {request.IsNew} {request.Target} {request.Destination} {request.Speed} {request.Radius}");
            return Begin(nameof(MoveTo), request.Ticket);
        }

        public Progress Turn(in TurnRequest request)
        {
            Log?.Add($"turn {request.Entity} {request.IsNew} {request.Target.HasValue} {request.Towards}");
            return Begin(nameof(Turn), request.Ticket);
        }

        public Progress LookAround(in SweepRequest request)
        {
            Log?.Add($"sweep {request.Entity} {request.IsNew} {request.Degrees} {request.Duration} {request.Elapsed}");
            return Begin(nameof(LookAround), request.Ticket);
        }

        public Progress Animate(in AnimationRequest request)
        {
            Log?.Add($"animate {request.Entity} {request.IsNew} {request.Name} {request.Ticket.HasValue}");
            return Begin(nameof(Animate), request.Ticket);
        }

        public Progress Strike(in StrikeRequest request)
        {
            Log?.Add($"strike {request.Entity} {request.IsNew} {request.Target} {request.Reach}");
            return Begin(nameof(Strike), request.Ticket);
        }

        public bool Shoot(in ShotRequest request)
        {
            Log?.Add($"shoot {request.Entity} {request.Target} {request.Aim}");
            return Note(nameof(Shoot), true);
        }

        public void StopMoving(Entity entity, Ticket ticket) => Stop(nameof(StopMoving), ticket);

        public void StopTurning(Entity entity, Ticket ticket) => Stop(nameof(StopTurning), ticket);

        public void StopAnimating(Entity entity, Ticket ticket) => Stop(nameof(StopAnimating), ticket);

        public void StopStriking(Entity entity, Ticket ticket) => Stop(nameof(StopStriking), ticket);

        private T Note<T>(string name, T answer)
        {
            Called?.Invoke(name);
            return answer;
        }

        private Progress Begin(string name, Ticket? ticket)
        {
            Latest = ticket;
            return Note(name, Answer);
        }

        private void Stop(string name, Ticket ticket)
        {
            Log?.Add($"{name} {ticket == Latest}");
            Called?.Invoke(name);
        }
    }

    internal static class AbilityTests
    {
        private static readonly (string Node, string Log)[] Requests =
        {
            ("MoveTo(target: `foe`, speed: 4, radius: 2)", "move entity 1 True entity 9 (9, 0, 0) 4 2; StopMoving True"),
            ("FaceTowards((5, 6, 7))", "turn entity 1 True False (5, 6, 7); StopTurning True"),
            ("LookAround(degrees: 90, seconds: 3)", "sweep entity 1 True 90 3 0; StopTurning True"),
            ("PlayAnimation(`wäve`)", "animate entity 1 True wäve False"),
            ("PlayAnimationToEnd(`bow`)", "animate entity 1 True bow True; StopAnimating True"),
            ("Attack(target: `foe`, reach: 20)", "strike entity 1 True entity 9 20; StopStriking True"),
            ("Shoot(`foe`)", "shoot entity 1 entity 9 (9, 0, 0)"),
            ("RandomPointNear(centre: `self`, radius: 9, position: `at`)", ""),
            ("RandomRebirth(`at`)", ""),
        };

        public static void EachRequestArrivesWholeAndIsStopped(Game game)
        {
            game.Tasks.AddStandard(new World { Log = game.Log });
            foreach ((string node, string log) in Requests)
            {
                game.Log.Clear();
                Start(game, node);
                game.Tick();
                game.Runtime.Despawn(game.Agent);
                Check.Joined(log, game.Log);
            }
        }

        public static void TheGameMovesAPointToTheGround(Game game)
        {
            game.Tasks.AddStandard(new World());
            Start(game, "RandomPointNear(centre: `self`, radius: 9, position: `at`)");
            game.Tick();
            Check.Equal(new Vec3(1, 2, 3), game.Get<Vec3>("at"));
        }

        public static void WhatAnyAbilityThrowsReachesTheGame(Game game)
        {
            var world = new World();
            game.Tasks.AddStandard(world);
            var reached = new SortedSet<string>();
            foreach ((string node, _) in Requests)
            {
                var called = new HashSet<string>();
                Run(name => called.Add(name));
                foreach (string faulty in called)
                {
                    Check.Throws<CallbackException>($"`{faulty}` threw FormatException", () => Run(name => _ = name == faulty ? throw new FormatException() : 0));
                    world.Called = null;
                    game.Runtime.GetAgents().ForEach(game.Runtime.Despawn);
                    reached.Add(faulty);
                }

                void Run(Action<string> onCall)
                {
                    world.Called = onCall;
                    Start(game, node);
                    game.Tick();
                    game.Runtime.Despawn(game.Agent);
                }
            }
            Check.Equal(15, reached.Count);
        }

        public static void AMapServesTasksUntilItIsDisposed(Game game)
        {
            var map = Map.Load("maps/museum.xml");
            var world = new World { Level = () => map };
            game.Tasks.AddStandard(world);
            Start(game, "RandomRebirth(`at`)");
            game.Tick();
            Check.True(map.Rebirths.Any(point => point.Position == game.Get<Vec3>("at")));
            map.Dispose();
            game.Runtime.Reset(game.Agent);
            Check.Throws<CallbackException>("`MapOf` threw ObjectDisposedException", () => game.Tick());
        }

        public static void ATreeThatNeedsAMissingAbilityDoesNotLoad(Game game)
        {
            game.Tasks.AddStandard();
            Check.Refused(ErrorKind.Invalid, "Shoot", () => game.Load("Tree(root: Shoot)"));
            Check.Refused(ErrorKind.Usage, "already", () => game.Tasks.AddStandard(new World()));
        }

        private static void Start(Game game, string node)
        {
            game.Start($"Tree(blackboard: {{`foe`: Entity, `at`: Vec3}}, root: {node})");
            game.Set("foe", new Entity(9));
        }
    }
}
