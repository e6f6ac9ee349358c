import { locomotive } from './locomotive.js';
import { objFiles } from './obj.js';
import { add, around, box, cross, loft, normalize, scale, subtract, TURN } from './shapes.js';

/** A tube along the (2, 3) torus knot, whose color runs once around the hues. */
function knot() {
  const curve = (t) => {
    const radius = 2 + Math.cos(3 * t);
    return [radius * Math.sin(2 * t), radius * Math.cos(2 * t), 1.25 * Math.sin(3 * t)];
  };
  const rings = around(168, (t) => {
    const [before, center, after] = [t - 0.01, t, t + 0.01].map(curve);
    const tangent = normalize(subtract(after, before));
    const side = normalize(cross(tangent, [0, 0, 1]));
    const top = cross(tangent, side);
    const color = around(3, (phase) => Math.round(62 + 35 * Math.cos(t + phase)) / 100);
    return around(16, (angle) => {
      const offset = add(scale(side, Math.cos(angle)), scale(top, Math.sin(angle)));
      return [...add(center, scale(offset, 0.55)), ...color];
    });
  });
  const parts = [{ name: 'knot', faces: loft([...rings, rings[0]]) }];
  return { name: 'knot', about: 'A trefoil knot, with vertex colors and no normals.', parts };
}

/** One closed surface: a profile swept around the axle, which reaches out to the teeth at the rim. */
function gear() {
  const TEETH = 14;
  // Across one tooth: the share of its angle, and how far it stands out there.
  const TOOTH = [0, 0.16, 0.24, 0.33, 0.5, 0.59, 0.67, 0.83].map((share, i) => [
    share,
    [0, 0, 0.55, 1, 1, 0.55, 0, 0][i],
  ]);
  const ring = ([radius, z, toothHeight = 0]) =>
    around(TEETH, (start) =>
      TOOTH.map(([share, height]) => {
        const [angle, reach] = [start + (share * TURN) / TEETH, radius + height * toothHeight];
        return [reach * Math.cos(angle), reach * Math.sin(angle), z];
      }),
    ).flat();
  const rim = [
    [1.6, 0.3, 0.45],
    [1.36, 0.3],
    [1.28, 0.1],
  ];
  const web = [rim.at(-1), [0.72, 0.16]];
  const hub = [web.at(-1), [0.68, 0.42], [0.58, 0.52], [0.36, 0.52]];
  const mirrored = (profile) => profile.map(([radius, z, toothHeight]) => [radius, -z, toothHeight]).reverse();
  const swept = (...profiles) => profiles.flatMap((profile) => loft(profile.map(ring)));
  return {
    name: 'gear',
    about: 'A spur gear, with normals and materials.',
    hasNormals: true,
    materials: {
      brass: { color: [0.95, 0.72, 0.28], shine: [1, 0.85, 0.55], exponent: 25 },
      paint: { color: [0.16, 0.4, 0.7], shine: [0.5, 0.5, 0.5], exponent: 40 },
      steel: { color: [0.75, 0.78, 0.83], shine: [1, 1, 1], exponent: 30 },
    },
    parts: [
      { name: 'rim', material: 'brass', faces: swept([...mirrored(rim), ...rim]) },
      { name: 'web', material: 'paint', faces: swept(web, mirrored(web)) },
      { name: 'hub', material: 'steel', faces: swept([...hub, ...mirrored(hub)]) },
    ],
  };
}

function openBox() {
  const faces = box([0, 1], [0, 1], [0, 1]).filter((face) => face.some(([, , z]) => z === 0));
  return {
    name: 'box',
    about: 'A unit box without its front face, and with no normals.',
    parts: [{ name: 'box', faces }],
  };
}

/** The text of every generated file, by name. */
export const generateModels = () => Object.assign({}, ...[locomotive, knot(), gear(), openBox()].map(objFiles));
