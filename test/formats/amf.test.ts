import { expect, test } from 'vitest';
import { DEFAULT_MATERIAL } from '../../src/scene/material.ts';
import { instancesOf } from '../scene-file/support.ts';
import { zipOf } from '../support/3mf.ts';
import { amf, amfVolume, boundsOf } from '../support/converted.ts';
import { readWith } from '../support/usd.ts';

const color = (r, g, b) => `<color><r>${r}</r><g>${g}</g><b>${b}</b></color>`;
const instance = (id, content = '') => `<instance objectid="${id}">${content}</instance>`;
const constellation = (id, content) => `<constellation id="${id}">${content}</constellation>`;

async function cornerColors(file) {
  const { values, indices } = instancesOf((await readWith(file)).scene)[0].mesh.bodyColors;
  return Array.from(indices, (index) => [...values.subarray(3 * index, 3 * index + 3)]);
}

test.each([
  [amf(), 'millimeter'],
  [amf('unit="feet"'), 'foot'],
  [Buffer.from(`\ufeff${amf('unit="Micron"')}`, 'utf16le'), 'micron'],
  [zipOf({ 'notes.txt': Buffer.from('a'), 'Sail.AMF': Buffer.from(amf('unit="inch"')) }), 'inch'],
  [amf('unit="cubit"'), undefined],
])('the unit, z up and no color, case %#', async (file, units) => {
  const { scene, ...model } = await readWith(file);
  expect([boundsOf(scene), model.units, scene.view.up, model.notes]).toEqual([[0, 0, 0, 10, 20, 40], units, 'z', []]);
  expect(instancesOf(scene)[0]).toMatchObject({ mesh: { bodyColors: undefined }, materials: [DEFAULT_MATERIAL] });
});

test('every volume is drawn, in the color of its material or its own', async () => {
  const volumes = amfVolume('materialid="2"') + amfVolume('materialid="2"', color(0, 1, 0)) + amfVolume();
  const colors = await cornerColors(amf('', volumes, `<material id="2">${color(1, 0, 0)}</material>`));
  expect([colors[0], colors[3], colors[6]]).toEqual([
    [1, 0, 0],
    [0, 1, 0],
    DEFAULT_MATERIAL.bodyColor.map(Math.fround),
  ]);
});

test("a triangle's color outranks a vertex's, and that an object's", async () => {
  const file = amf('', amfVolume() + amfVolume().replace('<v1>', `${color(0, 0, 1)}<v1>`))
    .replace('<mesh>', `${color(1, 0, 0)}<mesh>`)
    .replace('</vertex>', `${color(0, 1, 0)}</vertex>`);
  expect((await cornerColors(file)).map((rgb) => rgb.join(''))).toEqual(['010', '100', '100', '001', '001', '001']);
});

test('an instance turns about x, y and z, and then moves; constellations nest', async () => {
  const inner = constellation(2, instance(1, '<deltax>100</deltax><rz>90</rz><rx>90</rx>'));
  const { scene } = await readWith(
    amf('', amfVolume(), inner + constellation(3, instance(2) + instance(2, '<deltaz>5</deltaz>'))),
  );
  expect([instancesOf(scene).length, boundsOf(scene)]).toEqual([2, [100, 0, 0, 140, 10, 25]]);
});

test("a slicer's radians, scale and modifiers are understood", async () => {
  const modifier = amfVolume('', '<metadata type="slic3r.volume_type">SupportBlocker</metadata>');
  const place = constellation(1, instance(1, `<rz>${Math.PI / 2}</rz><scalex>3</scalex>`));
  const { scene, notes } = await readWith(
    amf('', amfVolume() + modifier, `<metadata type="cad">Slic3r 2.5</metadata>${place}`),
  );
  expect([boundsOf(scene), notes]).toEqual([[-20, 0, 0, 0, 30, 40], ["left out 1 slicer's modifier"]]);
});

test.each([
  [amf().slice(0, -30), 'cut off'],
  [amf().replace('<v3>2', '<v3>3'), 'vertex 3 does not exist'],
  [amf('', amfVolume(), constellation(2, instance(7))), 'object 7, which does not exist'],
  [amf('', amfVolume(), constellation(2, instance(1) + instance(2))), 'a cycle'],
])('bad input is refused, case %#', async (file, message) => {
  await expect(readWith(file)).rejects.toThrow(message);
});
