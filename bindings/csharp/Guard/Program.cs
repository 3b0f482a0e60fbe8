// The stock guard in a small C# game. It patrols the museum's gallery, hears a sound, sees an
// intruder, shoots, and searches for it. Run it from the root of the repository. With a path as its
// argument, it leaves a trace there.

using System;
using Ronwood;
using static System.FormattableString;

namespace Guard
{
    internal enum GuardState { Idle, Patrol, Investigate, Search, Chase, Aim, Shooting }

    // The abilities. A real game would ask its navigation mesh and its physics.
    internal sealed class World : ILevel, INavigation, IMover, ITurner, IShooter
    {
        public static readonly Entity Guard = new(1);

        private readonly Map map;
        private Vec3 position = new(16, 0, 3);

        // While the guard walks its tree sleeps, and the game finishes the ticket on arrival.
        private MoveRequest? walking;

        public World(Map map) => this.map = map;

        public int Shots { get; private set; }

        public Map MapOf(Entity entity) => map;

        public bool IsAlive(Entity entity) => entity == Guard;

        public Vec3? PositionOf(Entity entity) => entity == Guard ? position : null;

        public Vec3? Navigable(Entity entity, Vec3 point) => point is { X: > 13 and < 40, Z: > 0 and < 12 } ? point : null;

        public Progress MoveTo(in MoveRequest request)
        {
            walking = request;
            return Progress.Park;
        }

        public void StopMoving(Entity entity, Ticket ticket)
        {
            if (walking?.Ticket == ticket)
            {
                walking = null;
            }
        }

        public Progress Turn(in TurnRequest request) => Progress.Success;

        public bool Shoot(in ShotRequest request)
        {
            Console.WriteLine(Invariant($"        bang, at ({request.Aim?.X}, {request.Aim?.Z})"));
            Shots++;
            return true;
        }

        public void Walk(Runtime runtime, float deltaTime)
        {
            if (walking is not { } walk)
            {
                return;
            }
            float dx = walk.Destination.X - position.X, dz = walk.Destination.Z - position.Z;
            float left = MathF.Sqrt(dx * dx + dz * dz);
            if (left <= walk.Radius)
            {
                walking = null;
                runtime.Finish(walk.Ticket, succeeded: true);
                return;
            }
            float share = MathF.Min(walk.Speed * deltaTime / left, 1);
            position = new Vec3(position.X + dx * share, 0, position.Z + dz * share);
        }
    }

    internal static class Program
    {
        private const int TicksASecond = 30;

        private static readonly Key<bool> SeesPlayer = new("sees_player");
        private static readonly Key<Vec3> LastSeen = new("last_seen");
        private static readonly Key<GuardState> State = new("state");

        private static void Main(string[] arguments)
        {
            using var map = Map.Load("maps/museum.xml");
            var world = new World(map);
            using var tasks = new TaskSet();
            tasks.AddStandard(world);
            using var tree = BehaviourTree.Load(tasks, "trees/guard.ron");
            using var runtime = new Runtime(tasks, seed: 7);

            Agent guard = runtime.Spawn(tree, new SpawnOptions { Entity = World.Guard, Keys = { ["track"] = "gallery" } });
            if (arguments.Length > 0)
            {
                runtime.Record(guard, arguments[0]);
            }

            GuardState? shown = null;
            for (int tick = 0; tick < 40 * TicksASecond; tick++)
            {
                Sense(runtime, guard, tick);
                runtime.Tick(1.0 / TicksASecond);
                world.Walk(runtime, 1f / TicksASecond);

                while (runtime.TryNextOutput(out Output output))
                {
                    if (output.Kind == OutputKind.Problem)
                    {
                        Console.Error.WriteLine(output.Text);
                    }
                }

                GuardState state = runtime.Get(guard, State);
                if (state != shown)
                {
                    shown = state;
                    Console.WriteLine(Invariant($"{(double)tick / TicksASecond,5:F1}s  {state}"));
                }
            }
            Console.WriteLine($"{world.Shots} shots");
            runtime.Despawn(guard);
        }

        private static void Sense(Runtime runtime, Agent guard, int tick)
        {
            bool sees = tick is >= 12 * TicksASecond and < 15 * TicksASecond;
            runtime.Set(guard, SeesPlayer, sees);
            if (sees)
            {
                runtime.Set(guard, LastSeen, new Vec3(30, 0, 3));
            }
            if (tick == 6 * TicksASecond)
            {
                runtime.Send(guard, "Sound", new Vec3(24, 0, 2));
            }
        }
    }
}
