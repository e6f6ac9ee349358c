import { describe, expect, test } from 'vitest';
import { Renderer } from '../../src/render/renderer.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { resolveView } from '../../src/scene/view.ts';
import { GltfBuilder, instancesOf, openBytes } from '../support/gltf.ts';
import { meshOf, read } from '../support/models.ts';
import { decode } from '../support/reference-renderer.ts';
import { attribute, BLUE, dots, FLAT_ON, GREEN, glowing, node, polygons, RED, segments, square } from './support.ts';

const SIZE = 64;

function draw(scene, chosen = {}) {
  const view = resolveView(scene, { ...FLAT_ON, plain: true, background: undefined, ...chosen });
  return new Renderer().render(scene, view, { width: SIZE, height: SIZE, pixelAspect: 1 }).data;
}

const linearAt = (data, x, y) => [0, 1, 2].map((k) => decode(data[(y * SIZE + x) * 4 + k]));

/** Of the four pixels in the middle. */
function leastRed(scene) {
  const data = draw(scene);
  const middle = [SIZE / 2 - 1, SIZE / 2];
  return middle.flatMap((y) => middle.map((x) => linearAt(data, x, y))).sort((a, b) => a[0] - b[0])[0];
}

/** The linear color at this share of the way across what was drawn, half way down. */
function colorAt(scene, across, chosen) {
  const data = draw(scene, chosen);
  const columns = [...Array(SIZE).keys()].filter((x) => data[((SIZE / 2) * SIZE + x) * 4 + 3] > 0);
  return linearAt(data, columns[Math.floor(across * columns.length)], SIZE / 2);
}

const near = (color) => color.map((value) => expect.closeTo(value, 1));
const blueOverRed = (alpha) => near([1 - alpha, 0, alpha]);

describe('glTF', () => {
  /** A blue sheet whose alpha runs from left to right, in front of a red one. */
  function open(material, left, right, opacity = 1) {
    const extensions = { KHR_materials_unlit: {} };
    const builder = new GltfBuilder().with({
      materials: [
        { extensions, pbrMetallicRoughness: { baseColorFactor: [...RED, 1] } },
        { extensions, pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, opacity] }, ...material },
      ],
    });
    const COLOR_0 = builder.accessor(
      'VEC4',
      [left, right, right, left].flatMap((alpha) => [...BLUE, alpha]),
    );
    builder.show({ positions: square(1, 0).flat(), mode: 6, material: 0 });
    return openBytes(
      builder.show({ positions: square(1, 0.1).flat(), mode: 6, material: 1, attributes: { COLOR_0 } }).glb(),
    );
  }

  describe.each(['phong', 'gouraud', 'flat'])('with %s shading', (shading) => {
    test.each([
      [{ alphaMode: 'BLEND' }, 1, [0.25, 0.75]],
      [{ alphaMode: 'BLEND' }, 0.5, [0.125, 0.375]],
      [{ alphaMode: 'MASK' }, 1, [0, 1]],
      [{ alphaMode: 'MASK', alphaCutoff: 0.2 }, 1, [1, 1]],
      [{ alphaMode: 'MASK' }, 0.5, [0, 0]],
      [{ alphaMode: 'OPAQUE' }, 1, [1, 1]],
    ])('%o at an opacity of %d', async (material, opacity, alphas) => {
      const { scene, notes } = await open(material, 0, 1, opacity);
      expect([0.25, 0.75].map((across) => colorAt(scene, across, { shading }))).toEqual(alphas.map(blueOverRed));
      expect(notes).toEqual([]);
    });
  });

  test('an alpha of 0 everywhere is clear, and one of 1 is not kept', async () => {
    expect(colorAt((await open({ alphaMode: 'BLEND' }, 0, 0)).scene, 0.5)).toEqual(RED);
    expect(instancesOf(await open({ alphaMode: 'BLEND' }, 1, 1))[1].mesh.alphas).toBeUndefined();
  });
});

describe('PLY and OFF', () => {
  const CORNERS = ['0 0 0', '1 0 0', '0 1 0'];
  const rgba = (type) => ['red', 'green', 'blue', 'alpha'].map((name) => `property ${type} ${name}\n`).join('');
  const ply = (ofVertex, ofFace, vertices, faces) =>
    `ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n${ofVertex}` +
    `element face ${faces.length}\nproperty list uchar int vertex_indices\n${ofFace}end_header\n${[...vertices, ...faces].join('\n')}\n`;
  const colored = (rows, alphas) => alphas.map((alpha, i) => `${rows[i] ?? rows[0]} 1 0 0 ${alpha}`);
  const files = (type, alphas) => ({
    'PLY vertices': ply(rgba(type), '', colored(CORNERS, alphas), ['3 0 1 2']),
    'PLY points': ply(rgba(type), '', colored(CORNERS, alphas), []),
    'PLY faces': ply('', rgba(type), CORNERS, colored(['3 0 1 2'], alphas)),
    'OFF vertices': `COFF\n3 1 0\n${colored(CORNERS, alphas).join('\n')}\n3 0 1 2\n`,
    'OFF faces': `OFF\n3 3 0\n${[...CORNERS, ...colored(['3 0 1 2'], alphas)].join('\n')}\n`,
  });

  test.each([
    ['uchar', [0, 51, 255], [0, 0.2, 1]],
    ['ushort', [0, 13_107, 65_535], [0, 0.2, 1]],
    ['float', [-1, 0.2, 1.01], [0, 0.2, 1]],
    ['uchar', [255, 255, 255], undefined],
    ['uchar', [255, 254, 255], undefined],
    ['uchar', [0, 0, 0], undefined],
    ['uchar', [1, 1, 1], undefined],
    ['float', [1, 1, 1], undefined],
  ])('%s alphas of %j are %j', async (type, given, alphas) => {
    for (const [name, text] of Object.entries(files(type, given))) {
      const { scene, notes } = await read(text);
      const { values, indices } = scene.root.mesh.alphas ?? {};
      expect([name, values, notes]).toEqual([name, alphas && Float32Array.from(alphas), []]);
      if (alphas && name.endsWith('faces')) expect([...indices]).toEqual([0, 0, 0, 1, 1, 1, 2, 2, 2]);
    }
  });

  test('an OFF color without alpha is opaque among those with one', async () => {
    const faces = ['1 0 0', '1 0 0 0.5', '', '1 0 0'].map((color) => `3 0 1 2 ${color}\n`).join('');
    expect([...(await meshOf(`OFF\n3 4 0\n${CORNERS.join('\n')}\n${faces}`)).alphas.values]).toEqual([1, 0.5, 1]);
  });
});

describe('in front of a red sheet', () => {
  const sceneWith = (mesh, material = {}) =>
    createScene(createNode({ children: [node(polygons([square(1)]), glowing(RED)), node(mesh, material)] }));
  const blue = (alphas) => ({ bodyColors: attribute(alphas.map(() => BLUE)), alphas: attribute(alphas) });

  test('lines fade along their length, or end where a mask cuts them', () => {
    const line = (left, right) =>
      segments(
        [
          [left, 0, 0.1],
          [right, 0, 0.1],
        ],
        blue([0, 1]),
      );
    // The middle of the picture is a quarter of the way along the first, and three quarters along the second.
    const lines = [line(-0.3, 0.9), line(-0.9, 0.3)];
    expect(lines.map((each) => leastRed(sceneWith(each)))).toEqual([0.25, 0.75].map(blueOverRed));
    expect(lines.map((each) => leastRed(sceneWith(each, { alphaMode: 'mask' })))).toEqual([RED, BLUE]);
  });

  test.each([
    ['a clear point hides no other', [0, 0.6], [0.4, 0, 0.6]],
    ['an opaque point hides those behind it', [1, 1], [0, 1, 0]],
  ])('%s', (_, alphas, color) => {
    const points = [0.2, 0.1].map((z) => [0, 0, z]);
    const cloud = dots(points, { bodyColors: attribute([GREEN, BLUE]), alphas: attribute(alphas) });
    expect(leastRed(sceneWith(cloud))).toEqual(near(color));
  });

  test.each([0.25, 0.9])('a line of alpha %d lies over an opaque one, whichever comes first', (alpha) => {
    const green = { z: 0.2, color: GREEN, alpha };
    const opaque = { z: 0.1, color: BLUE, alpha: 1 };
    for (const ends of [
      [green, green, opaque, opaque],
      [opaque, opaque, green, green],
    ]) {
      const lines = segments(
        ends.map(({ z }, i) => [i % 2 ? 1 : -1, 0, z]),
        {
          bodyColors: attribute(ends.map(({ color }) => color)),
          alphas: attribute(ends.map((end) => end.alpha)),
        },
      );
      expect(leastRed(sceneWith(lines))).toEqual(near([0, alpha, 1 - alpha]));
    }
  });
});

test('the opaque faces of a mesh with alpha hide the lines behind them', () => {
  const sheets = polygons([square(1), square(0.1, 0.1, 0.9, 0.9)], {
    alphas: attribute([1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5]),
  });
  const line = node(
    segments([
      [-1, 0, -0.5],
      [1, 0, -0.5],
    ]),
    { bodyColor: BLUE },
  );
  expect(leastRed(createScene(createNode({ children: [node(sheets, glowing(RED)), line] })))).toEqual(RED);
});

test('no outline is drawn where an opaque surface begins to fade', () => {
  const fading = polygons([square(0.5, 1, -0.5), square(0.5, 1, 0.5)], { alphas: attribute([1, 1, 1, 1, 1, 0, 0, 1]) });
  const scene = createScene(createNode({ children: [node(fading, { alphaMode: 'blend' }), node([square(2)])] }));
  const [outlined, bare] = [true, false].map((outlines) => draw(scene, { plain: false, outlines }));
  for (let x = 28; x < 36; x++) expect(linearAt(outlined, x, SIZE / 2)).toEqual(linearAt(bare, x, SIZE / 2));
});
