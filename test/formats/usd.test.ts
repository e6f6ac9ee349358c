import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { RefusalError } from '../../src/formats/reader.ts';
import { parseCrateLayer } from '../../src/formats/three/usd/crate.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { instancesOf } from '../scene-file/support.ts';
import { zipOf } from '../support/3mf.ts';
import { boundsOf } from '../support/converted.ts';
import { crateWithReference, moved, readWith, triangle, usda } from '../support/usd.ts';

const AS_IS = [0, 0, 0, 1, 2, 4];
const boundsIn = async (body, files = {}) => boundsOf((await readWith(usda(body), files)).scene);
const instancesIn = async (body, files = {}) => instancesOf((await readWith(usda(body), files)).scene);
const PART = usda(triangle(), 'defaultPrim = "T"');

test.each([
  ['', 'centimeter', 'y'],
  ['metersPerUnit = 0.0254\n upAxis = "Z"', 'inch', 'z'],
])('the header %j gives the unit and the up axis, and changes no figure', async (header, units, up) => {
  const { scene, ...model } = await readWith(usda(triangle(), header));
  expect([boundsOf(scene), model.units, scene.view.up, model.notes]).toEqual([AS_IS, units, up, []]);
});

test('text may be on one line, with comments, CRLF and UTF-16', async () => {
  const text = usda(
    `/* { */ ${triangle('T', 'string a = """}"""').replaceAll('\n', ';').replace('(1, 0', '( # ]\n1e0, 0')}`,
  );
  const file = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(boundsOf((await readWith(file)).scene)).toEqual(AS_IS);
});

test.each([
  ['float xformOp:rotateZ = 90; float3 xformOp:translate:a = (5, 0, 0)', 'translate:a rotateZ', [3, 0, 0, 5, 1, 4]],
  ['float3 xformOp:rotateZYX = (90, 0, 90)', 'rotateZYX', [-2, -4, 0, 0, 0, 1]],
  ['quatf xformOp:orient = (0, 1, 0, 0)', 'orient', [0, -2, -4, 1, 0, 0]],
  [
    'float3 xformOp:translate:p = (1, 0, 0); float3 xformOp:scale = (3, 1, 1)',
    'translate:p scale !translate:p',
    [-2, 0, 0, 1, 2, 4],
  ],
  ['matrix4d xformOp:transform = ((1,0,0,0), (1,1,0,0), (0,0,1,0), (0,0,7,1))', 'transform', [0, 0, 7, 2, 2, 11]],
])('transforms: %s', async (attributes, order, bounds) => {
  const names = order
    .split(' ')
    .map((name) => (name[0] === '!' ? `!invert!xformOp:${name.slice(1)}` : `xformOp:${name}`));
  expect(
    await boundsIn(triangle('T', `${attributes}; uniform token[] xformOpOrder = ${JSON.stringify(names)}`)),
  ).toEqual(bounds);
});

test.each([
  ['Cube', 'double size = 3', [1.5, 1.5, 1.5]],
  ['Sphere', '', [1, 1, 1]],
  ['Cylinder', 'double height = 6', [1, 1, 3]],
  ['Cone', 'double height = 6; token axis = "X"', [3, 1, 1]],
  ['Capsule', 'token axis = "Y"', [0.5, 1, 0.5]],
  ['Plane', 'double length = 6; token axis = "Y"', [1, 0, 3]],
])('a %s has its size', async (type, attributes, corner) => {
  expect((await boundsIn(`def ${type} "S" { ${attributes} }`)).slice(3)).toEqual(corner);
});

describe('composition', () => {
  test.each([
    `def Xform "H" { token visibility = "invisible"; ${triangle('U', moved(9))} }`,
    triangle('U', `uniform token purpose = "guide"; ${moved(9)}`),
    `class "C" { ${triangle('U', moved(9))} }`,
    `over "O" { ${triangle('U', moved(9))} }`,
    `def "D" (active = false) { ${triangle('U', moved(9))} }`,
    triangle('U', `uniform token purpose = "proxy"; ${moved(9)}`),
  ])('what is hidden is not drawn, case %#', async (hidden) => {
    expect(await boundsIn(triangle('T', 'uniform token purpose = "render"') + hidden)).toEqual(AS_IS);
  });

  test('local, inherited, variant, referenced and specialized opinions count in that order', async () => {
    const arcs = ['inherits = </I>', 'variantSets = "v"; variants = { string v = "b" }', 'references = </R>'];
    const classes = `class "I" { ${moved(2)} } class "R" { ${moved(4)} } class "S" { ${moved(5)} }`;
    const variants = `variantSet "v" = { "a" { ${moved(9)} } "b" { ${moved(3)} } }`;
    for (let weakest = 0; weakest < 5; weakest++) {
      const metadata = [...arcs.slice(Math.max(0, weakest - 1)), 'specializes = </S>'].join('\n');
      const prim = `def "A" (${metadata}) { ${weakest === 0 ? moved(1) : ''}\n ${variants} ${triangle()} }`;
      expect((await boundsIn(classes + prim))[0]).toBe(weakest + 1);
    }
  });

  test('names are relative to their layer, and the outermost selection wins', async () => {
    const variants = `"a" (payload = @./gone.usda@) {} "b" (payload = @./deep/t.usda@) {}`;
    const asset = usda(
      `def "P" (variantSets = "v"; variants = { string v = "a" }) { variantSet "v" = { ${variants} } }`,
    );
    const body = `def "A" (references = @parts/p.usda@</P>; variants = { string v = "b" }) { ${moved(5)} }`;
    const { scene, notes } = await readWith(usda(body), { 'parts/p.usda': asset, 'parts/deep/t.usda': PART });
    expect([boundsOf(scene), notes]).toEqual([[5, 0, 0, 6, 2, 4], []]);
  });

  test('a layer overrides its sublayers', async () => {
    const { scene } = await readWith(usda(`over "T" { ${moved(5)} }`, 'subLayers = [@t.usda@]'), { 't.usda': PART });
    expect(boundsOf(scene)[0]).toBe(5);
  });

  test('a binary layer has references too', async () => {
    expect(boundsOf((await readWith(crateWithReference('t.usda'), { 't.usda': PART })).scene)).toEqual([
      0.5, 0, 0, 1.5, 2, 4,
    ]);
  });

  test('missing and refused layers are named', async () => {
    const body = `${triangle()} def "A" (references = [@a.usd@, @b.usd@]) {}`;
    const { notes } = await readWith(usda(body), { 'b.usd': new RefusalError('refused', 'b.usd') });
    expect(notes).toEqual(['a.usd not found: the model is incomplete', 'b.usd: refused']);
  });

  test('a model that is all in a refused layer tells why', async () => {
    const files = { 'b.usd': new RefusalError('refused', 'b.usd') };
    await expect(readWith(usda('def "A" (references = @b.usd@) {}'), files)).rejects.toThrow('b.usd: refused');
  });

  test('instances share one mesh', async () => {
    const instance = (x) => `def "I${x}" (instanceable = true; references = </P>) { ${moved(x)} }`;
    const [a, b] = await instancesIn(`class "P" { ${triangle()} } ${instance(1)} ${instance(2)}`);
    expect([a.matrix[3], b.matrix[3], a.mesh === b.mesh]).toEqual([1, 2, true]);
  });

  test('an instance in a referenced file keeps its children when it is given another arc', async () => {
    const asset = usda(`def "A" { def "I" (instanceable = true; references = @t.usda@) {} }`);
    const body = `class "C" { ${moved(5)} } def "B" (references = @a.usda@</A>) { over "I" (inherits = </C>) {} }`;
    const files = { 'a.usda': asset, 't.usda': usda(`def "R" { ${triangle()} }`, 'defaultPrim = "R"') };
    expect(await boundsIn(body, files)).toEqual([5, 0, 0, 6, 2, 4]);
  });

  test.each([
    [false, [0, 5]],
    [true, [0, 0]],
  ])('an override below a reference holds unless it is an instance: %s', async (isInstance, places) => {
    const body = `class "P" { ${triangle()} } def "A" (references = </P>) {}
      def "B" (references = </P>; instanceable = ${isInstance}) { over "T" { ${moved(5)} } }`;
    expect((await instancesIn(body)).map(({ matrix }) => matrix[3])).toEqual(places);
  });

  test('references that multiply past the limit are refused', async () => {
    const level = (i) => [...'abcd'].map((name) => `def "${name}" (references = </L${i}>) {}`).join(' ');
    const classes = Array.from({ length: 20 }, (_, i) => `class "L${i + 1}" { ${level(i)} }`).join(' ');
    await expect(boundsIn(`class "L0" { ${triangle()} } ${classes} ${level(20)}`)).rejects.toThrow('too large');
  });

  test('a point instancer draws its prototypes only where it puts them', async () => {
    const body = `def PointInstancer "P" { rel prototypes = </P/T>; int[] protoIndices = [0, 0, 0]; int64[] invisibleIds = [2]
      point3f[] positions = [(5, 0, 0), (8, 0, 0), (99, 0, 0)]; float3[] scales = [(1, 1, 1), (2, 2, 2), (1, 1, 1)]; ${triangle()} }`;
    expect(await boundsIn(body)).toEqual([5, 0, 0, 10, 4, 8]);
  });

  test.each([
    [`def "A" { def "B" (references = </A>) {} }`, 'a cycle of references'],
    [`def "A" (references = @self.usda@</A>) {}`, 'a cycle of references'],
    ['def "A" {'.repeat(2000), 'too large'],
    [triangle().slice(0, -3), 'cut off'],
    [triangle().replace('[0, 1, 2]', '[0, 1, 7]'), 'vertex 7 does not exist'],
    ['def "A" { int 5 }', 'line 5: expected a name'],
  ])('bad input is refused, case %#', async (body, message) => {
    await expect(readWith(usda(body), { 'self.usda': usda(body) })).rejects.toThrow(message);
  });
});

describe('looks', () => {
  const material = (name, inputs, more = '') => `def Material "${name}" {
    token outputs:surface.connect = </${name}/S.outputs:surface>
    def Shader "S" { uniform token info:id = "UsdPreviewSurface"; ${inputs} } ${more} }`;
  const RED = material('Red', 'color3f inputs:diffuseColor = (1, 0, 0); float inputs:opacity = 0.5');
  const BLUE = material('Blue', 'color3f inputs:diffuseColor = (0, 0, 1)');

  test('left-handed faces are turned around', async () => {
    const [{ mesh }] = await instancesIn(triangle('T', 'uniform token orientation = "leftHanded"'));
    expect([...mesh.triangles]).toEqual([0, 2, 1]);
  });

  test('a binding is inherited, and a subset has its own', async () => {
    const subset = 'def GeomSubset "S" { int[] indices = [1]; rel material:binding = </Blue> }';
    const mesh = triangle('T', subset).replace('[3]', '[3, 3]').replace('[0, 1, 2]', '[0, 1, 2, 2, 1, 0]');
    const [{ materials }] = await instancesIn(`${RED} ${BLUE} def "A" { rel material:binding = </Red>; ${mesh} }`);
    expect(materials).toMatchObject([
      { bodyColor: [1, 0, 0], opacity: 0.5, alphaMode: 'blend' },
      { bodyColor: [0, 0, 1] },
    ]);
  });

  test.each([
    ['rel material:binding = </Red> (bindMaterialAs = "strongerThanDescendants")', 'rel material:binding = </Blue>'],
    [
      'rel material:binding = </Blue>; rel material:binding:collection:c = [</A.collection:c>, </Red>]; rel collection:c:includes = </A/T>',
      '',
    ],
    ['rel material:binding:preview = </Red>', 'rel material:binding = </Blue>'],
  ])('a stronger binding wins, case %#', async (outer, inner) => {
    const [{ materials }] = await instancesIn(`${RED} ${BLUE} def "A" { ${outer}; ${triangle('T', inner)} }`);
    expect(materials[0].name).toBe('Red');
  });

  test('display colors are linear, for a prim or for its points', async () => {
    const colors = 'color3f[] primvars:displayColor = [(1, 0, 0), (0, 0.5, 0)] (interpolation = "vertex")';
    const [whole, each] = await instancesIn(`def "A" { color3f[] primvars:displayColor = [(0.5, 0, 0)]; ${triangle()} }
      ${triangle('U', `${colors}; int[] primvars:displayColor:indices = [1, 1, 0]`)}`);
    expect(whole.materials[0].bodyColor).toEqual([0.5, 0, 0]);
    expect([...each.mesh.bodyColors.values]).toEqual([1, 0, 0, 0, 0.5, 0]);
    expect([...each.mesh.bodyColors.indices]).toEqual([1, 1, 0]);
  });

  const TEXTURED = usda(
    triangle(
      'T',
      'rel material:binding = </M>; texCoord2f[] primvars:st = [(0, 0), (1, 0), (0, 1)] (interpolation = "vertex")',
    ) +
      material(
        'M',
        'color3f inputs:diffuseColor.connect = </M/P.outputs:rgb>',
        `def Shader "P" { asset inputs:file = @maps/a.png@; token inputs:wrapS = "mirror"; float2 inputs:st.connect = </M/X.outputs:result> }
        def Shader "X" { uniform token info:id = "UsdTransform2d"; float2 inputs:scale = (2, 3); float2 inputs:translation = (0.5, 0.25) }`,
      ),
  );
  const GREEN = PNG.sync.write(Object.assign(new PNG({ width: 1, height: 1 }), { data: Buffer.of(0, 255, 0, 255) }));

  test.each([
    ['beside the file', TEXTURED, { 'maps/a.png': GREEN }],
    ['in a package', zipOf({ 'in/m.usda': Buffer.from(TEXTURED), 'in/maps/a.png': GREEN }), {}],
  ])('a texture %s is placed with v upward', async (_, file, files) => {
    const model = await readWith(file, files);
    await model.loadTextures();
    const { texture, wrapU, uvTransform } = instancesOf(model.scene)[0].materials[0].bodyMap;
    expect([[...texture.levels[0].data], wrapU, model.notes]).toEqual([[0, 255, 0, 255], 'mirror', []]);
    expect(uvTransform.map((value) => value + 0)).toEqual([2, 0, 0.5, 0, -3, 0.75]);
  });

  test('what is not drawn gets a note', async () => {
    const { notes } = await readWith(usda(`${triangle()} def NurbsPatch "A" {} def NurbsPatch "B" {}`));
    expect(notes).toEqual(['left out 2 NurbsPatch prims']);
  });
});

describe('animation', () => {
  const TIMES = 'startTimeCode = 10; endTimeCode = 30; timeCodesPerSecond = 10';
  const leftAt = (scene, time) => sceneBounds(scene, [{ clip: 0, time }]).min[0];

  test('time codes become seconds from the start', async () => {
    const move = moved(0).replace(' = (0, 0, 0)', '.timeSamples = { 10: (2, 0, 0), 30: (6, 0, 0), }');
    const { scene } = await readWith(usda(triangle('T', move), TIMES));
    expect([scene.clips[0].duration, boundsOf(scene)[0], leftAt(scene, 1)]).toEqual([2, 2, 4]);
  });

  test('a skin follows its joints by name, after its blend shapes', async () => {
    const still = '((1,0,0,0), (0,1,0,0), (0,0,1,0), (0,0,0,1))';
    const skin = `rel skel:skeleton = </R/S>; uniform token[] skel:joints = ["a/b"]
      int[] primvars:skel:jointIndices = [0]; float[] primvars:skel:jointWeights = [1]
      uniform token[] skel:blendShapes = ["wide"]; rel skel:blendShapeTargets = </R/B>`;
    const body = `def SkelRoot "R" { ${triangle('T', skin)}
      def BlendShape "B" { vector3f[] offsets = [(-2, 0, 0)]; int[] pointIndices = [1] }
      def Skeleton "S" { ${moved(100)}; rel skel:animationSource = </R/A>; uniform token[] joints = ["a", "a/b"]
        matrix4d[] bindTransforms = [${still}, ${still}]; matrix4d[] restTransforms = [${still}, ${still}] }
      def SkelAnimation "A" { uniform token[] joints = ["a/b"]; uniform token[] blendShapes = ["wide"]
        float3[] translations.timeSamples = { 10: [(0, 0, 0)], 30: [(20, 0, 0)] }
        float[] blendShapeWeights.timeSamples = { 10: [0], 30: [1] } } }`;
    const { scene } = await readWith(usda(body, TIMES));
    expect([leftAt(scene, 0), leftAt(scene, 1)]).toEqual([100, 109]);
  });
});

test('a binary layer that is cut at any length is refused', () => {
  const file = crateWithReference('t.usda');
  for (let length = 0; length < file.length; length++)
    expect(() => parseCrateLayer(file.subarray(0, length))).toThrow();
});
