// The shapes of a map. The Rust side is structure/level.rs.

type ShapeKind = "rebirth" | "track" | "floor" | "blocked";
/** x, y and z in metres. From above, x is to the right and z is down. */
type Spot = [number, number, number];

interface Shape {
  kind: ShapeKind;
  name: string;
  points: Spot[];
  properties: [string, string][];
  /** Its tag, or for a track each waypoint's. */
  ranges: ByteRange[];
}

/** The server knows a shape by its kind and its position among those, and the page by the object. */
type ShapeChange =
  | { op: "add"; shape: Shape }
  | { op: "remove"; shape: Shape }
  | { op: "move"; shape: Shape; at: number; points: Spot[] }
  | { op: "insert_point"; shape: Shape; at: number; point: Spot }
  | { op: "remove_point"; shape: Shape; at: number }
  | { op: "rename"; shape: Shape; name: string };

/** What is under the pointer. An edge and its middle are numbered by the point that they begin at. */
interface Hit {
  shape: Shape;
  part: "point" | "middle" | "edge" | "inside";
  at: number;
}

type LevelEditor = import("./editor.js").LevelEditor;
