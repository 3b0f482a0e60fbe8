namespace Ronwood
{
    /// <summary>What an input gives that takes either a point or an entity. Exactly one of the two is set.</summary>
    public readonly struct Place
    {
        internal Place(Vec3? point, Entity? entity) => (Point, Entity) = (point, entity);

        /// <summary>The point, if it is one.</summary>
        public Vec3? Point { get; }

        /// <summary>The entity, if it is one.</summary>
        public Entity? Entity { get; }
    }
}
