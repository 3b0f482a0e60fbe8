using Ronwood.Native;

namespace Ronwood
{
    /// <summary>Walk to a point.</summary>
    public readonly struct MoveRequest
    {
        private readonly rw_move raw;

        internal MoveRequest(in rw_move raw) => this.raw = raw;

        /// <summary>Who walks.</summary>
        public Entity Entity => new(raw.entity);

        /// <summary>For <see cref="Runtime.Finish"/>, after answering <see cref="Progress.Park"/>.</summary>
        public Ticket Ticket => new(raw.ticket);

        /// <summary>The walk starts or has changed: find a path.</summary>
        public bool IsNew => raw.is_new != 0;

        /// <summary>The entity that is followed, if any.</summary>
        public Entity? Target => raw.has_target != 0 ? new Entity(raw.target) : null;

        /// <summary>The point, or where the target was when the request was last new.</summary>
        public Vec3 Destination => new(raw.destination);

        /// <summary>Units a second, above zero.</summary>
        public float Speed => raw.speed;

        /// <summary>How near counts as there.</summary>
        public float Radius => raw.radius;

        /// <summary>The seconds since the last call for this walk.</summary>
        public double DeltaTime => raw.dt;
    }

    /// <summary>Turn to face a point.</summary>
    public readonly struct TurnRequest
    {
        private readonly rw_turn raw;

        internal TurnRequest(in rw_turn raw) => this.raw = raw;

        /// <summary>Who turns.</summary>
        public Entity Entity => new(raw.entity);

        /// <summary>For <see cref="Runtime.Finish"/>, after answering <see cref="Progress.Park"/>.</summary>
        public Ticket Ticket => new(raw.ticket);

        /// <summary>The turn starts or has changed.</summary>
        public bool IsNew => raw.is_new != 0;

        /// <summary>The entity at <see cref="Towards"/>, if any.</summary>
        public Entity? Target => raw.has_target != 0 ? new Entity(raw.target) : null;

        /// <summary>It may be where the entity stands.</summary>
        public Vec3 Towards => new(raw.towards);

        /// <summary>The seconds since the last call for this turn.</summary>
        public double DeltaTime => raw.dt;
    }

    /// <summary>Sweep the gaze to both sides and back.</summary>
    public readonly struct SweepRequest
    {
        private readonly rw_sweep raw;

        internal SweepRequest(in rw_sweep raw) => this.raw = raw;

        /// <summary>Who looks.</summary>
        public Entity Entity => new(raw.entity);

        /// <summary>For <see cref="Runtime.Finish"/>, after answering <see cref="Progress.Park"/>.</summary>
        public Ticket Ticket => new(raw.ticket);

        /// <summary>The sweep starts or has changed.</summary>
        public bool IsNew => raw.is_new != 0;

        /// <summary>Its whole width.</summary>
        public float Degrees => raw.degrees;

        /// <summary>How long it takes, in seconds.</summary>
        public double Duration => raw.duration;

        /// <summary>How much of that has passed.</summary>
        public double Elapsed => raw.elapsed;
    }

    /// <summary>Play an animation.</summary>
    public readonly struct AnimationRequest
    {
        private readonly rw_animation raw;

        internal unsafe AnimationRequest(in rw_animation raw) => (this.raw, Name) = (raw, Utf8.Read(raw.name));

        /// <summary>Who is animated.</summary>
        public Entity Entity => new(raw.entity);

        /// <summary>Null if the tree does not wait. It then asks once, and takes all but failure as success.</summary>
        public Ticket? Ticket => raw.ticket.ToOptional();

        /// <summary>The animation is to start.</summary>
        public bool IsNew => raw.is_new != 0;

        /// <summary>Which animation.</summary>
        public string Name { get; }

        /// <summary>The seconds since the request was last new.</summary>
        public double Elapsed => raw.elapsed;
    }

    /// <summary>Fire once.</summary>
    public readonly struct ShotRequest
    {
        private readonly rw_shot raw;

        internal ShotRequest(in rw_shot raw) => this.raw = raw;

        /// <summary>Who fires.</summary>
        public Entity Entity => new(raw.entity);

        /// <summary>If null, it fires where it already aims.</summary>
        public Vec3? Aim => raw.has_aim != 0 ? new Vec3(raw.aim) : null;

        /// <summary>The entity at <see cref="Aim"/>, if any.</summary>
        public Entity? Target => raw.has_target != 0 ? new Entity(raw.target) : null;
    }

    /// <summary>Strike once.</summary>
    public readonly struct StrikeRequest
    {
        private readonly rw_strike raw;

        internal StrikeRequest(in rw_strike raw) => this.raw = raw;

        /// <summary>Who strikes.</summary>
        public Entity Entity => new(raw.entity);

        /// <summary>For <see cref="Runtime.Finish"/>, after answering <see cref="Progress.Park"/>.</summary>
        public Ticket Ticket => new(raw.ticket);

        /// <summary>The strike starts, or starts over. The target is then alive and within reach.</summary>
        public bool IsNew => raw.is_new != 0;

        /// <summary>Who is struck.</summary>
        public Entity Target => new(raw.target);

        /// <summary>How far the strike reaches.</summary>
        public float Reach => raw.reach;

        /// <summary>The seconds since the request was last new.</summary>
        public double Elapsed => raw.elapsed;
    }
}
