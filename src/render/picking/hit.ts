// What is at a point of a picture. It asks the full meshes, never their levels of detail, and keeps nothing.
import type { Mesh } from '../../geometry/mesh.ts';
import { type Matrix, transformPoint } from '../../math/matrix.ts';
import { length, subtract, type Vec3 } from '../../math/vector.ts';
import { forEachInstance, momentOf } from '../../scene/instances.ts';
import type { Moment } from '../../scene/keyframes.ts';
import type { Scene, SceneNode } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { type Camera, type Canvas, projectPoint } from '../camera/camera.ts';
import { onGround } from '../effects/ground.ts';
import { createFrame } from '../frame.ts';
import { InstanceList } from '../instance-list.ts';
import type { FrameOptions } from '../options.ts';
import type { Plan } from '../pipeline.ts';
import { cullsBacks } from '../sides.ts';
import { STYLE_TABLE, type Style } from '../styles.ts';
import { cornersInScene, LineOfSight, type PrimitiveKind, type Spot } from './sight.ts';
import { isOnCanvas, PickWindow } from './window.ts';

/** One instance of a mesh, in its pose. */
interface Placed {
  /** Its place in the order of `forEachInstance`. */
  readonly instance: number;
  readonly node: SceneNode;
  readonly mesh: Mesh;
  /** From the mesh's stored positions to the scene. */
  readonly toScene: Matrix;
}

/** A point on a triangle, line or point of a scene. */
export interface Hit extends Placed {
  readonly kind: PrimitiveKind;
  /** Among the mesh's primitives of that kind. */
  readonly index: number;
  /** In the scene's coordinates. */
  readonly position: Vec3;
}

/** A point of a canvas, in pixels. */
export interface Pointer {
  readonly x: number;
  readonly y: number;
  /** How far off a hit may be, in pixel heights. */
  readonly reach: number;
  /** Whether to look farther, out to the edges of the canvas, if nothing is within reach. */
  readonly searches?: boolean;
}

/** Samples from the middle of a window to its edge: for each reach, and at most. */
const STEPS_PER_REACH = 8;
const MOST_STEPS = 192;

function placedIn(scene: Scene, moment: Moment): Placed[] {
  const all: Placed[] = [];
  forEachInstance(scene, moment, (mesh, matrix, node) =>
    all.push({ instance: all.length, node, mesh, toScene: matrix.slice() }),
  );
  return all;
}

/** Takes the arguments of `Renderer.render`. The ground counts for the camera, but is never hit. */
export function hitAt(
  scene: Scene,
  view: View,
  canvas: Canvas,
  options: FrameOptions,
  pointer: Pointer,
): Hit | undefined {
  const style = STYLE_TABLE[view.style];
  const { framed } = onGround({ drawn: scene, framed: options.framedBy ?? scene }, view, style);
  const frame = createFrame(framed, { ...view, shading: 'flat' }, canvas, {
    ...options,
    isMoving: false,
    samplesPerSide: 1,
  });
  const [unposed, instances] = [new InstanceList(), new InstanceList()];
  unposed.collect(scene, momentOf(scene, view));
  const placed = placedIn(scene, unposed.moment);
  instances.clear(unposed);
  for (const { mesh, instance } of placed) instances.add(mesh, instance);
  const culls = style.faces !== undefined && cullsBacks(unposed, frame);
  const plan: Plan = { frame, style, instances, culls, shadows: 'none', hasRelief: false };

  const { x, y, reach, searches } = pointer;
  const within = (radius: number): Hit | undefined => hitWithin(plan, placed, pointer, radius);
  const hit = within(reach);
  if (hit || !searches) return hit;
  // The closest vertex tells how far to look, unless it is culled, clear or off the canvas.
  const sight = new LineOfSight(frame.camera, x, y);
  const toVertex = placed.reduce(
    (least, { mesh, toScene }) => Math.min(least, sight.distanceToVertices(mesh, toScene)),
    Infinity,
  );
  const toCorner = Math.hypot(canvas.width * canvas.pixelAspect, canvas.height) / 2;
  return within(Math.min(toVertex + reach / 2, toCorner)) ?? within(toCorner);
}

/** A line or a point cannot be hit exactly, so it wins over a face that is only a little closer to the pointer. */
function hitWithin(plan: Plan, placed: readonly Placed[], pointer: Pointer, radius: number): Hit | undefined {
  const { camera } = plan.frame;
  const { x, y, reach } = pointer;
  const window = new PickWindow(
    plan,
    [x, y],
    radius,
    Math.min(Math.ceil((STEPS_PER_REACH * radius) / reach), MOST_STEPS),
  );
  const sight = new LineOfSight(camera, x, y);
  const face = faceHit(window, camera, placed);
  const limit = face ? Math.min(radius, sight.atPoint(face.position)[0].distance + reach / 2) : radius;

  // Without faces, their edges or vertices are what can be seen. Where those are dense, the nearest face's will do.
  const isBare = plan.style.faces === undefined;
  const isDense = isBare && face && marksOn(face, plan.style, sight).some(({ distance }) => distance <= limit);
  const kinds: PrimitiveKind[] = isBare && !isDense ? ['triangles', 'lines', 'points'] : ['lines', 'points'];
  let [best, least] = [face, Infinity];
  function consider(primitive: Primitive): void {
    for (const spot of marksOn(primitive, plan.style, sight)) {
      if (spot.distance > limit) continue;
      const [column, row, z] = projectPoint(camera, spot.position);
      // Depth counts too, or the far side of a cloud would be hit through the gaps in its near side.
      const cost = spot.distance / reach - z;
      if (cost < least && isOnCanvas(camera.lens, column, row) && !window.hides(spot, z))
        [best, least] = [{ ...primitive, position: spot.position }, cost];
    }
  }
  if (isDense) consider(face);
  forEachNear(placed, sight, kinds, limit, consider);
  return best;
}

type Primitive = Omit<Hit, 'position'>;

const cornersOfHit = ({ mesh, toScene, kind, index }: Primitive): Vec3[] => cornersInScene(mesh, toScene, kind, index);

function forEachNear(
  placed: readonly Placed[],
  sight: LineOfSight,
  kinds: readonly PrimitiveKind[],
  radius: number,
  visit: (primitive: Primitive) => void,
): void {
  for (const { instance, node, mesh, toScene } of placed) {
    for (const [kind, index] of sight.candidates(mesh, toScene, kinds, radius))
      visit({ instance, node, mesh, toScene, kind, index });
  }
}

/** The rasterizer rounds its corners, so the line of sight may pass just outside the triangle. Its edge is then taken. */
function faceHit(window: PickWindow, camera: Camera, placed: readonly Placed[]): Hit | undefined {
  const face = window.closestFace();
  if (!face) return undefined;
  const primitive: Primitive = { ...placed[face.instance], kind: 'triangles', index: face.triangle };
  const spots = new LineOfSight(camera, face.x, face.y).spotsOn(cornersOfHit(primitive));
  const [closest] = spots.sort((a, b) => a.distance - b.distance);
  return closest && { ...primitive, position: closest.position };
}

/** The closest spot on each line or dot that a primitive is drawn with. */
function marksOn(primitive: Primitive, { marks }: Style, sight: LineOfSight): Spot[] {
  const corners = cornersOfHit(primitive);
  if (primitive.kind !== 'triangles') return sight.spotsOn(corners);
  if (marks === 'vertices') return corners.flatMap((corner) => sight.atPoint(corner));
  const diagonals = primitive.mesh.diagonals?.[primitive.index] ?? 0;
  return corners.flatMap((corner, k) =>
    (diagonals >> k) & 1 ? [] : sight.closestOnEdge(corner, corners[(k + 1) % 3]),
  );
}

/**
 * Cutting a scene or hiding its parts numbers its primitives anew. This finds the one of the `whole` scene that a hit
 * lies on, among those that `isShown`.
 */
export function sameHitIn(
  whole: Scene,
  moment: Moment,
  camera: Camera,
  hit: Hit,
  isShown: (primitive: Primitive) => boolean,
): Hit | undefined {
  const [x, y] = projectPoint(camera, hit.position);
  const sight = new LineOfSight(camera, x, y);
  // A cut's new vertices are rounded to float32, which moves them far less than this share of the model's radius.
  const radius =
    (1e-5 * -camera.lens.scaleY) / (1 - transformPoint(camera.toView, hit.position)[2] * camera.lens.perspective);
  let [best, least]: [Hit | undefined, number] = [undefined, Infinity];
  forEachNear(placedIn(whole, moment), sight, [hit.kind], radius, (primitive) => {
    for (const { position } of isShown(primitive) ? sight.spotsOn(cornersOfHit(primitive)) : []) {
      const distance = length(subtract(position, hit.position));
      if (distance < least) [best, least] = [{ ...primitive, position }, distance];
    }
  });
  return best;
}
