using System;
using System.Collections.Generic;
using Ronwood.Native;
using static Ronwood.Native.NativeMethods;

namespace Ronwood
{
    /// <summary>A level's rebirth points, tracks and zones. It never changes, and threads may share it.</summary>
    public sealed unsafe class Map : IDisposable
    {
        private Map(rw_map map)
        {
            Handle = new NativeHandle(map.id, nameof(Map), static id => rw_map_destroy(new() { id = id }));
            Warnings = Diagnostic.ReadAll(index =>
            {
                rw_diagnostic* warning;
                rw_map_warning(map, index, &warning).Check();
                return warning;
            });

            rw_vec3* points;
            nuint count;
            rw_map_rebirths(map, &points, &count).Check();
            Rebirths = MapPoint.ReadAll(map, new rw_item { kind = RW_ITEM_REBIRTH }, points, count);

            rw_map_counts* counts;
            rw_map_count(map, &counts).Check();
            Tracks = MapItem.ReadAll(new rw_item { kind = RW_ITEM_TRACK }, counts->tracks, item => new MapTrack(map, item));
            Floors = MapItem.ReadAll(new rw_item { kind = RW_ITEM_FLOOR }, counts->floors, item => new MapZone(map, item, Handle));
            Blocked = MapItem.ReadAll(new rw_item { kind = RW_ITEM_BLOCKED }, counts->blocked, item => new MapZone(map, item, Handle));
        }

        /// <summary>What is allowed but probably a mistake.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }

        /// <summary>The points where players and enemies respawn.</summary>
        public IReadOnlyList<MapPoint> Rebirths { get; }

        /// <summary>The routes to patrol.</summary>
        public IReadOnlyList<MapTrack> Tracks { get; }

        /// <summary>The rooms.</summary>
        public IReadOnlyList<MapZone> Floors { get; }

        /// <summary>The zones that nobody can enter or see through.</summary>
        public IReadOnlyList<MapZone> Blocked { get; }

        internal NativeHandle Handle { get; }

        /// <summary>Loads an XML map, or a Tiled map with the templates and tilesets that it needs.</summary>
        /// <exception cref="RonwoodException">A file cannot be read, or holds mistakes.</exception>
        public static Map Load(string path)
        {
            using var scratch = Scratch.Open();
            rw_map map;
            rw_map_load(scratch.Text(path, nameof(path)), &map).Check();
            return new Map(map);
        }

        /// <summary>Loads a map from the game's asset store.</summary>
        /// <param name="path">The map's own file.</param>
        /// <param name="read">As for <see cref="BehaviourTree.Load(TaskSet, string, Func{string, byte[]})"/>.</param>
        /// <exception cref="RonwoodException">A file cannot be read, or holds mistakes.</exception>
        public static Map Load(string path, Func<string, byte[]?> read)
        {
            using var scratch = Scratch.Open();
            using var reader = new FileReader(Argument.NotNull(read, nameof(read)));
            rw_map map;
            reader.Check(rw_map_load_from(scratch.Text(path, nameof(path)), FileReader.Callback, reader.User, &map));
            return new Map(map);
        }

        /// <summary>The index of a track's waypoint that is closest in a straight line: the lowest on a tie.</summary>
        public int ClosestWaypoint(string track, Vec3 position)
        {
            using var map = Handle.Borrow();
            using var scratch = Scratch.Open();
            nuint id;
            rw_map_closest_waypoint(map, scratch.Text(track, nameof(track)), position.Raw, &id).Check();
            return (int)id;
        }

        /// <summary>Frees the library's copy. The lists stay readable.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
