using System;
using System.Runtime.InteropServices;
using AOT;
using Ronwood.Native;

namespace Ronwood
{
    /// <summary>What the library calls for the standard tasks.</summary>
    internal static unsafe class AbilityCallbacks
    {
        // The fields keep the delegates from being collected.
        private static readonly QueryFn MapCallback = MapOf, PositionCallback = PositionOf, NavigableCallback = Navigable;
        private static readonly IsAliveFn IsAliveCallback = IsAlive;
        private static readonly CanReachFn CanReachCallback = CanReach;
        private static readonly ShootFn ShootCallback = Shoot;
        private static readonly RequestFn MoveCallback = MoveTo, TurnCallback = Turn, SweepCallback = LookAround;
        private static readonly RequestFn AnimateCallback = Animate, StrikeCallback = Strike;
        private static readonly StopFn StopMovingCallback = StopMoving, StopTurningCallback = StopTurning;
        private static readonly StopFn StopAnimatingCallback = StopAnimating, StopStrikingCallback = StopStriking;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte QueryFn(void* world, ulong entity, void* answer);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte IsAliveFn(void* world, ulong entity);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte CanReachFn(void* world, ulong entity, rw_vec3 at);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte ShootFn(void* world, rw_shot* request);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int RequestFn(void* world, void* request);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void StopFn(void* world, ulong entity, rw_ticket ticket);

        /// <summary>Calls the game, with what the library passed at <paramref name="data"/>.</summary>
        private delegate int Ability(IAbilities game, Entity entity, void* data);

        public static rw_abilities_desc Describe(IAbilities? game) => new()
        {
            size = (nuint)sizeof(rw_abilities_desc),
            map = PointerIf(game is ILevel, MapCallback),
            is_alive = PointerIf(game is ILife, IsAliveCallback),
            position = PointerIf(game is IPositions, PositionCallback),
            navigable = PointerIf(game is INavigation, NavigableCallback),
            can_reach = PointerIf(game is INavigation, CanReachCallback),
            move_to = PointerIf(game is IMover, MoveCallback),
            stop_moving = PointerIf(game is IMover, StopMovingCallback),
            follows_entities = (game is IMover { FollowsEntities: true }).ToByte(),
            turn = PointerIf(game is ITurner, TurnCallback),
            look_around = PointerIf(game is ITurner, SweepCallback),
            stop_turning = PointerIf(game is ITurner, StopTurningCallback),
            animate = PointerIf(game is IAnimator, AnimateCallback),
            stop_animating = PointerIf(game is IAnimator, StopAnimatingCallback),
            shoot = PointerIf(game is IShooter, ShootCallback),
            strike = PointerIf(game is IFighter, StrikeCallback),
            stop_striking = PointerIf(game is IFighter, StopStrikingCallback),
        };

        private static void* PointerIf<T>(bool implemented, T callback)
            where T : Delegate => implemented ? (void*)Marshal.GetFunctionPointerForDelegate(callback) : null;

        /// <summary>After an exception it answers zero, which is both false and a failure.</summary>
        private static int Call(string name, ulong entity, void* data, Ability ability)
        {
            Host host = Host.Current!;
            try
            {
                return ability(host.Abilities!, new Entity(entity), data);
            }
            catch (Exception exception)
            {
                host.Report(name, new Entity(entity), exception);
                return 0;
            }
        }

        private static int Put(Vec3? point, void* at)
        {
            *(rw_vec3*)at = point.GetValueOrDefault().Raw;
            return point.HasValue.ToByte();
        }

        [MonoPInvokeCallback(typeof(QueryFn))]
        private static byte MapOf(void* world, ulong entity, void* map) =>
            (byte)Call(nameof(MapOf), entity, map, static (game, who, data) =>
            {
                Map? found = ((ILevel)game).MapOf(who);
                *(rw_map*)data = found is null ? default(rw_map) : Host.Current!.Hold(found.Handle);
                return (found != null).ToByte();
            });

        [MonoPInvokeCallback(typeof(IsAliveFn))]
        private static byte IsAlive(void* world, ulong entity) =>
            (byte)Call(nameof(IsAlive), entity, null, static (game, who, _) => ((ILife)game).IsAlive(who).ToByte());

        [MonoPInvokeCallback(typeof(QueryFn))]
        private static byte PositionOf(void* world, ulong entity, void* at) =>
            (byte)Call(nameof(PositionOf), entity, at, static (game, who, data) => Put(((IPositions)game).PositionOf(who), data));

        [MonoPInvokeCallback(typeof(QueryFn))]
        private static byte Navigable(void* world, ulong entity, void* at) =>
            (byte)Call(nameof(Navigable), entity, at, static (game, who, data) =>
                Put(((INavigation)game).Navigable(who, new Vec3(*(rw_vec3*)data)), data));

        [MonoPInvokeCallback(typeof(CanReachFn))]
        private static byte CanReach(void* world, ulong entity, rw_vec3 at) =>
            (byte)Call(nameof(CanReach), entity, &at, static (game, who, data) =>
                ((INavigation)game).CanReach(who, new Vec3(*(rw_vec3*)data)).ToByte());

        [MonoPInvokeCallback(typeof(ShootFn))]
        private static byte Shoot(void* world, rw_shot* request) =>
            (byte)Call(nameof(Shoot), request->entity, request, static (game, _, data) =>
                ((IShooter)game).Shoot(new ShotRequest(*(rw_shot*)data)).ToByte());

        [MonoPInvokeCallback(typeof(RequestFn))]
        private static int MoveTo(void* world, void* request) =>
            Call(nameof(MoveTo), ((rw_move*)request)->entity, request, static (game, _, data) =>
                ((IMover)game).MoveTo(new MoveRequest(*(rw_move*)data)).Answer(out ((rw_move*)data)->sleep));

        [MonoPInvokeCallback(typeof(RequestFn))]
        private static int Turn(void* world, void* request) =>
            Call(nameof(Turn), ((rw_turn*)request)->entity, request, static (game, _, data) =>
                ((ITurner)game).Turn(new TurnRequest(*(rw_turn*)data)).Answer(out ((rw_turn*)data)->sleep));

        [MonoPInvokeCallback(typeof(RequestFn))]
        private static int LookAround(void* world, void* request) =>
            Call(nameof(LookAround), ((rw_sweep*)request)->entity, request, static (game, _, data) =>
                ((ITurner)game).LookAround(new SweepRequest(*(rw_sweep*)data)).Answer(out ((rw_sweep*)data)->sleep));

        [MonoPInvokeCallback(typeof(RequestFn))]
        private static int Animate(void* world, void* request) =>
            Call(nameof(Animate), ((rw_animation*)request)->entity, request, static (game, _, data) =>
                ((IAnimator)game).Animate(new AnimationRequest(*(rw_animation*)data)).Answer(out ((rw_animation*)data)->sleep));

        [MonoPInvokeCallback(typeof(RequestFn))]
        private static int Strike(void* world, void* request) =>
            Call(nameof(Strike), ((rw_strike*)request)->entity, request, static (game, _, data) =>
                ((IFighter)game).Strike(new StrikeRequest(*(rw_strike*)data)).Answer(out ((rw_strike*)data)->sleep));

        [MonoPInvokeCallback(typeof(StopFn))]
        private static void StopMoving(void* world, ulong entity, rw_ticket ticket) =>
            _ = Call(nameof(StopMoving), entity, &ticket, static (game, who, data) =>
            {
                ((IMover)game).StopMoving(who, new Ticket(*(rw_ticket*)data));
                return 0;
            });

        [MonoPInvokeCallback(typeof(StopFn))]
        private static void StopTurning(void* world, ulong entity, rw_ticket ticket) =>
            _ = Call(nameof(StopTurning), entity, &ticket, static (game, who, data) =>
            {
                ((ITurner)game).StopTurning(who, new Ticket(*(rw_ticket*)data));
                return 0;
            });

        [MonoPInvokeCallback(typeof(StopFn))]
        private static void StopAnimating(void* world, ulong entity, rw_ticket ticket) =>
            _ = Call(nameof(StopAnimating), entity, &ticket, static (game, who, data) =>
            {
                ((IAnimator)game).StopAnimating(who, new Ticket(*(rw_ticket*)data));
                return 0;
            });

        [MonoPInvokeCallback(typeof(StopFn))]
        private static void StopStriking(void* world, ulong entity, rw_ticket ticket) =>
            _ = Call(nameof(StopStriking), entity, &ticket, static (game, who, data) =>
            {
                ((IFighter)game).StopStriking(who, new Ticket(*(rw_ticket*)data));
                return 0;
            });
    }
}
