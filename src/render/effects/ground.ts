import { cached, getOrCreate } from '../../base/cached.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { fromSrgb } from '../../image/color.ts';
import { centerOf, sizeOf } from '../../math/bounds.ts';
import { rowOf, transformDirection } from '../../math/matrix.ts';
import { add, dot, scale } from '../../math/vector.ts';
import { createMaterial } from '../../scene/material.ts';
import { orientationOf, upDirection, uprightRotation } from '../../scene/orientation.ts';
import { createNode, type Scene, type SceneNode } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { type Extent, extentOf } from '../camera/extent.ts';
import { sweptRings } from '../camera/fit.ts';
import type { Style } from '../styles.ts';

const SIDES = 96;
/** The plate is this much wider than the circle that the turning model sweeps. Its least radius is in model radii. */
const OVERHANG = 1.15;
const MIN_RADIUS = 0.6;
/** In model radii below the lowest vertex, so that it does not cut a flat base. */
const CLEARANCE = 0.004;
/** Between black and white, to stand out from either. */
const PLATE = createMaterial({ name: 'ground', bodyColor: fromSrgb(0.5, 0.52, 0.56), specularity: 0, roughness: 0.6 });

const platesByUpAxis = cached((_: Extent) => new Map<View['up'], SceneNode>());
const onPlate = cached((plate: SceneNode) =>
  cached((scene: Scene): Scene => ({ ...scene, root: createNode({ children: [scene.root, plate] }) })),
);

/** The scene that is drawn, and the one that the camera is fitted to. */
interface ScenePair {
  readonly drawn: Scene;
  readonly framed: Scene;
}

/**
 * Puts both on a round plate, if the view has one. As the plate is a mesh like any other, the model's shadow falls on
 * it, and ambient occlusion darkens it where the two touch. From underneath it would hide the model, and so counts only
 * for the fit.
 */
export function onGround({ drawn, framed }: ScenePair, view: View, { isLit }: Style): ScenePair {
  if (!view.ground || view.plain || !isLit) return { drawn, framed };
  const extent = extentOf(framed, view);
  const withPlate = onPlate(getOrCreate(platesByUpAxis(extent), view.up, () => createPlate(extent, view.up)));
  return { drawn: isSeenFromBelow(view) ? drawn : withPlate(drawn), framed: withPlate(extent.scene) };
}

const isSeenFromBelow = (view: View): boolean =>
  transformDirection(orientationOf(view), upDirection(view.up))[2] < -0.1;

function createPlate(extent: Extent, up: View['up']): SceneNode {
  const { bounds } = extent;
  const [right, upward, forward] = [0, 1, 2].map((row) => rowOf(uprightRotation(up), row));
  const widest = Math.max(...sweptRings(extent, up).filter((_, i) => i % 2 === 1));
  const radius = extent.radius * Math.max(OVERHANG * widest, MIN_RADIUS);
  const drop = Math.abs(dot(sizeOf(bounds), upward)) / 2 + CLEARANCE * extent.radius;
  const rim = Array.from({ length: SIDES }, (_, i) => {
    const angle = (2 * Math.PI * i) / SIDES;
    return add(scale(forward, radius * Math.cos(angle)), scale(right, radius * Math.sin(angle)));
  });
  const mesh = createMesh({
    origin: add(centerOf(bounds), scale(upward, -drop)),
    positions: Float32Array.from([...rim.flat(), 0, 0, 0]),
    triangles: Uint32Array.from(rim.flatMap((_, i) => [SIDES, i, (i + 1) % SIDES])),
    diagonals: new Uint8Array(SIDES).fill(0b101),
    isProp: true,
  });
  return createNode({ mesh, materials: [PLATE] });
}
