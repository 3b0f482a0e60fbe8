namespace Ronwood
{
    /// <summary>
    /// What the game does for the standard tasks. Implement the interfaces that derive from this one, and pass the
    /// object to <see cref="TaskSet.AddStandard"/>.
    /// </summary>
    /// <remarks>
    /// A method that answers a <see cref="Progress"/> may be called again on any tick, with the same ticket. Unless
    /// the request is new, it only says how things stand. A method that throws has answered no, or failure.
    /// </remarks>
    public interface IAbilities
    {
    }

    /// <summary>Adds ClosestWaypoint, NextWaypoint and RandomRebirth.</summary>
    public interface ILevel : IAbilities
    {
        /// <summary>The entity's map, if it is on one.</summary>
        Map? MapOf(Entity entity);
    }

    /// <summary>Adds CheckPerceivedEnemies.</summary>
    public interface ILife : IAbilities
    {
        /// <summary>False for the dead, and for ids that the game does not know.</summary>
        bool IsAlive(Entity entity);
    }

    /// <summary>Adds PositionOf.</summary>
    public interface IPositions : ILife
    {
        /// <summary>Where the entity is, if it is in the world.</summary>
        Vec3? PositionOf(Entity entity);
    }

    /// <summary>Adds GetChargeLocation and RandomPointNear.</summary>
    public interface INavigation : IPositions
    {
        /// <summary>The point, perhaps moved to the ground, if the entity could stand there.</summary>
        Vec3? Navigable(Entity entity, Vec3 point);

        /// <summary>Whether there is a way to a navigable point. By default there always is.</summary>
        bool CanReach(Entity entity, Vec3 point) => true;
    }

    /// <summary>Adds MoveTo.</summary>
    public interface IMover : IPositions
    {
        /// <summary>A parked walk keeps up with its target unaided, and the game fails it when that dies. Read once.</summary>
        bool FollowsEntities => false;

        /// <summary>It succeeds on arrival, and fails if there is no way.</summary>
        Progress MoveTo(in MoveRequest request);

        /// <summary>The walk has ended by something other than the game's own answer.</summary>
        void StopMoving(Entity entity, Ticket ticket);
    }

    /// <summary>Adds FaceTowards and LookAround.</summary>
    public interface ITurner : IPositions
    {
        /// <summary>It succeeds when the entity faces the point.</summary>
        Progress Turn(in TurnRequest request);

        /// <summary>The task keeps the time, so a parked sweep need not be finished. By default the entity stands.</summary>
        Progress LookAround(in SweepRequest request) => Progress.Park;

        /// <summary>The turn or sweep has ended by something other than the game's own answer.</summary>
        void StopTurning(Entity entity, Ticket ticket) { }
    }

    /// <summary>Adds PlayAnimation and PlayAnimationToEnd.</summary>
    public interface IAnimator : IAbilities
    {
        /// <summary>It succeeds when the animation ends.</summary>
        Progress Animate(in AnimationRequest request);

        /// <summary>The tree no longer waits for the animation.</summary>
        void StopAnimating(Entity entity, Ticket ticket) { }
    }

    /// <summary>Adds Shoot.</summary>
    public interface IShooter : IPositions
    {
        /// <summary>False if the weapon is not ready.</summary>
        bool Shoot(in ShotRequest request);
    }

    /// <summary>Adds Attack.</summary>
    public interface IFighter : IPositions
    {
        /// <summary>It ends when the strike does.</summary>
        Progress Strike(in StrikeRequest request);

        /// <summary>The strike has ended by something other than the game's own answer.</summary>
        void StopStriking(Entity entity, Ticket ticket) { }
    }
}
