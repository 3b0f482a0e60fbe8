using System;
using System.Collections.Generic;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>A point, a track or a zone of a <see cref="Map"/>.</summary>
    public abstract unsafe class MapItem
    {
        private protected MapItem(rw_map map, rw_item item)
        {
            rw_property* all;
            nuint count;
            rw_map_properties(map, item, &all, &count).Check();
            var properties = new Dictionary<string, string>();
            for (nuint index = 0; index < count; index++)
            {
                properties[Utf8.Read(all[index].name)] = Utf8.Read(all[index].value);
            }
            Properties = properties;
        }

        /// <summary>The game's own XML attributes, or a Tiled object's custom properties, as the file has them.</summary>
        public IReadOnlyDictionary<string, string> Properties { get; }

        /// <summary>Reads the items that differ from <paramref name="first"/> only by their index.</summary>
        internal static List<T> ReadAll<T>(rw_item first, nuint count, Func<rw_item, T> read)
        {
            var all = new List<T>();
            for (rw_item item = first; item.index < count; item.index++)
            {
                all.Add(read(item));
            }
            return all;
        }
    }

    /// <summary>A rebirth point or a waypoint.</summary>
    public sealed unsafe class MapPoint : MapItem
    {
        private MapPoint(rw_map map, rw_item item, rw_vec3 position) : base(map, item) => Position = new Vec3(position);

        /// <summary>Where it is.</summary>
        public Vec3 Position { get; }

        internal static List<MapPoint> ReadAll(rw_map map, rw_item first, rw_vec3* points, nuint count) =>
            ReadAll(first, count, item => new MapPoint(map, item, points[item.index]));
    }

    /// <summary>A route to patrol.</summary>
    public sealed unsafe class MapTrack : MapItem
    {
        internal MapTrack(rw_map map, rw_item item) : base(map, item)
        {
            byte* name;
            rw_vec3* points;
            nuint count;
            rw_map_track_name(map, item.index, &name).Check();
            rw_map_waypoints(map, name, &points, &count).Check();
            Name = Utf8.Read(name);
            Waypoints = MapPoint.ReadAll(map, new rw_item { kind = RW_ITEM_WAYPOINT, track = item.index }, points, count);
        }

        /// <summary>The name that trees use.</summary>
        public string Name { get; }

        /// <summary>A waypoint's id is its index here, and the first follows the last.</summary>
        public IReadOnlyList<MapPoint> Waypoints { get; }
    }

    /// <summary>A floor or a blocked zone.</summary>
    public sealed unsafe class MapZone : MapItem
    {
        private readonly rw_item item;
        private readonly NativeHandle owner;

        internal MapZone(rw_map map, rw_item item, NativeHandle owner) : base(map, item)
        {
            (this.item, this.owner) = (item, owner);
            rw_corner* corners;
            nuint count;
            (item.kind == RW_ITEM_FLOOR
                ? rw_map_floor(map, item.index, &corners, &count)
                : rw_map_blocked(map, item.index, &corners, &count)).Check();
            Corners = Conversions.Fill(null, corners, count, static corner => new Vec3(corner.x, 0, corner.z));
        }

        /// <summary>Its outline, seen from above. Every Y is zero.</summary>
        public IReadOnlyList<Vec3> Corners { get; }

        /// <summary>Whether it holds a position, whatever its height. The edge is inside.</summary>
        public bool Contains(Vec3 position)
        {
            using var map = owner.Borrow();
            byte contains;
            rw_map_contains(map, item, position.Raw, &contains).Check();
            return contains != 0;
        }
    }
}
