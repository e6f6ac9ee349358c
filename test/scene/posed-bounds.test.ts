import { expect, test } from 'vitest';
import { playingBounds, sceneBounds } from '../../src/scene/world-points.ts';
import { GltfBuilder, openBytes } from '../support/gltf.ts';

const COUNT = 6000;
const noise = (i) => (((Math.sin(i * 12.9898) * 43758.5453) % 1) + 1) % 1;
const list = (width, at) =>
  Array.from({ length: COUNT }, (_, i) => Array.from({ length: width }, (_, k) => at(i, k))).flat();

/** A block of points. `roughness` is how much a point's weights and offsets differ from those of its neighbors. */
function modelOf({ isSkinned, isMorphed, roughness }) {
  const file = new GltfBuilder();
  const along = (i) => (1 - roughness) * noise(3 * i + 1) + roughness * noise(7 * i + 0.5);
  const attributes = isSkinned && {
    JOINTS_0: file.accessor('VEC4', Uint8Array.from(list(4, (i, k) => (k < 2 ? k + (along(i) > 0.5) : 0)))),
    WEIGHTS_0: file.accessor(
      'VEC4',
      list(4, (i, k) => [1 - ((2 * along(i)) % 1), (2 * along(i)) % 1, 0, 0][k]),
    ),
  };
  const offsets = list(3, (i, k) => Math.sin(5 * along(i) + k));
  const targets = isMorphed ? [{ POSITION: file.accessor('VEC3', offsets) }] : undefined;
  const positions = list(3, (i, k) => noise(3 * i + k) * [1, 4, 2][k]);
  const node = { skin: isSkinned ? 0 : undefined, rotation: [0.6, 0, 0, 0.8], translation: [9, 0, 0] };
  file.show({ positions, attributes: attributes || {}, targets, mode: 0 }, node);
  file.json.nodes.push({ children: [2], scale: [1, 2, 1] }, { children: [3] }, { translation: [1, 0, 0] });
  file.animate(2, 'rotation', [0, 1], 'VEC4', [0, 0, 0, 1, 0.6, 0, 0.8, 0]);
  if (isMorphed) {
    const [turn, swell] = file.animate(0, 'weights', [0, 1], 'SCALAR', [-1, 2]).json.animations;
    turn.channels.push({ ...swell.channels[0], sampler: turn.samplers.push(swell.samplers[0]) - 1 });
  }
  return openBytes(file.with({ skins: [{ joints: [1, 2, 3] }] }).glb());
}

test.each(
  [0, 1].flatMap((roughness) => [
    [true, false, roughness],
    [false, true, roughness],
    [true, true, roughness],
  ]),
)(
  'the bounds of a playing clip are those of all its points (skin %s, morph %s, roughness %i)',
  async (isSkinned, isMorphed, roughness) => {
    const { scene } = await modelOf({ isSkinned, isMorphed, roughness });
    const moments = Array.from({ length: 20 }, (_, i) => ({ clip: 0, time: i / 20 }));
    const expected = moments.map((moment) => sceneBounds(scene, [moment]));
    expect(moments.map((moment) => playingBounds(scene, moment))).toEqual(expected);
    expect(expected[3]).not.toEqual(expected[15]);
  },
);
