using System;
using System.IO;
using System.Linq;

namespace Ronwood.Tests
{
    internal static class MapTests
    {
        private const string Yard = @"<Logic>
            <Rebirth pos=`1 0 1`/><Rebirth pos=`2 3 4` team=`blü`/>
            <Track name=`gate`><Waypoint pos=`0 0 0`/></Track>
            <Track name=`yard` pace=`slow`><Waypoint pos=`3 0 3`/><Waypoint pos=`17 0 3` wait=`2`/></Track>
            <Floor points=`0 0, 20 0, 20 12` sound=`gravel`/>
            <Blocked points=`9 1, 12 1, 12 4` height=`3`/>
        </Logic>";

        public static void AMapGivesItsItemsWithTheirProperties()
        {
            using var map = Map.Load("yard.xml", _ => Game.Bytes(Yard));
            MapTrack track = map.Tracks[1];
            Check.Equal((new Vec3(2, 3, 4), "blü", 0), (map.Rebirths[1].Position, map.Rebirths[1].Properties["team"], map.Rebirths[0].Properties.Count));
            Check.Equal(("yard", "slow", "2"), (track.Name, track.Properties["pace"], track.Waypoints[1].Properties["wait"]));
            Check.Joined("(3, 0, 3); (17, 0, 3)", track.Waypoints.Select(point => point.Position));
            Check.Joined("(9, 0, 1); (12, 0, 1); (12, 0, 4)", map.Blocked.Single().Corners);
            Check.Equal(("gravel", "3"), (map.Floors.Single().Properties["sound"], map.Blocked[0].Properties["height"]));
        }

        public static void AMapAnswersQueriesUntilItIsDisposed()
        {
            var map = Map.Load("yard.xml", _ => Game.Bytes(Yard));
            var point = new Vec3(18, 9, 2);
            Check.Equal((1, true, false), (map.ClosestWaypoint("yard", point), map.Floors[0].Contains(point), map.Blocked[0].Contains(point)));
            Check.Refused(ErrorKind.UnknownName, "yerd", () => map.ClosestWaypoint("yerd", point));
            map.Dispose();
            Check.Throws<ObjectDisposedException>("Map", () => map.Floors[0].Contains(point));
            Check.Equal(3, map.Floors[0].Corners.Count);
        }

        public static void ATiledMapLoadsFromAFolderOrAnAssetStore()
        {
            using Map loaded = Map.Load("maps/warehouse.tmx"), read = Map.Load("warehouse.tmx", path => File.ReadAllBytes($"maps/{path}"));
            Check.True(loaded.Floors.Count > 0);
            Check.Joined(string.Join("; ", loaded.Floors[0].Corners), read.Floors[0].Corners);
        }

        public static void ABadMapIsRefusedWithItsPlace()
        {
            byte[] bad = Game.Bytes("<Logic>\n<Rebirth pos=`1 2`/></Logic>");
            Check.Equal(2, Check.Refused(ErrorKind.Invalid, "bad.xml", () => Map.Load("bad.xml", _ => bad)).Diagnostics[0].Line);
            Check.Refused(ErrorKind.Invalid, "empty.xml", () => Map.Load("empty.xml", _ => Array.Empty<byte>()));
            Check.Refused(ErrorKind.Io, "FormatException", () => Map.Load("lost.xml", _ => throw new FormatException()));
        }
    }
}
