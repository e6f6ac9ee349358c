import { cached } from '../base/cached.ts';
import { createMesh } from '../geometry/mesh.ts';
import { centerOf, sizeOf } from '../math/bounds.ts';
import { clamp, mix } from '../math/scalar.ts';
import { length, subtract } from '../math/vector.ts';
import { isPosable, jointsOf, posedScene, type RobotJoint } from './joints.ts';
import { samplePoints } from './sample-points.ts';
import { createNode, type Scene } from './scene.ts';
import { sceneBounds } from './world-points.ts';

const POSES = 96;

/** A slide may have limits of kilometers, and is then followed no farther than the robot is large. */
function rangeOf({ type, limits }: RobotJoint, size: number): number[] {
  const most = type === 'prismatic' ? size : 180;
  return (limits ?? [-most, most]).map((limit) => clamp(limit, -most, most));
}

/** Spreads evenly over 0 to 1, differently for each joint. Every other joint is at 0, as limbs are longest when straight. */
function shareOf(pose: number, joint: number): number | undefined {
  const share = (2 * pose * Math.sqrt(joint * joint + 2 + joint / 3)) % 2;
  return share < 1 ? share : undefined;
}

/** A robot, and points from many of its poses: what a camera must fit so as to hold still while joints move. */
export const withReach = cached((scene: Scene): Scene => {
  const bounds = sceneBounds(scene);
  const [origin, size] = [centerOf(bounds), length(sizeOf(bounds))];
  const joints = jointsOf(scene).filter(isPosable);
  const coordinates = Array.from({ length: POSES }, (_, pose) => {
    const values = joints.flatMap((joint, i) => {
      const [[lower, upper], share] = [rangeOf(joint, size), shareOf(pose + 1, i)];
      return share === undefined ? [] : { name: joint.name, value: mix(lower, upper, share) };
    });
    return samplePoints(posedScene(scene, values)).flatMap((point) => subtract(point, origin));
  });
  const positions = new Float32Array(coordinates.flat());
  const mesh = createMesh({ origin, positions, points: new Uint32Array(positions.length / 3).map((_, i) => i) });
  return { ...scene, root: createNode({ children: [scene.root, createNode({ mesh })] }) };
});
