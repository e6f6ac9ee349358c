import { expect, test } from 'vitest';
import { nearName } from '../../src/base/near-name.ts';
import { sceneOf } from './support.ts';

const item = (text) => `scene:\n  - ${text}`;
const key = (text) => item(`box: [1, 1, 1]\n    ${text}`);
const step = (text) => key(`transform:\n      - ${text}`);

test.each([
  [key('translate: [1, 0, 0]'), 'write transform: [{translate: [x, y, z]}]'],
  [key('position: [1, 0, 0]'), 'write transform: [{translate: [x, y, z]}]'],
  [key('color: red'), 'write material: {bodyColor: red}'],
  [key('material: red'), 'write material: {bodyColor: "red"}'],
  [key('material:\n      - bodyColor: red'), 'leave out the "- "'],
  [key('material:\n    bodyColor: red'), 'indent it further to put it inside "material"'],
  [key('transform:\n      scale: 2'), 'start each item of a list with "- "'],
  [key('banana: 1'), 'unknown key; choose from box, sphere,'],
  [step('rotate: {y: 45}'), 'write [0, 45, 0]'],
  [step('scale: {x: 2}'), 'write [2, 1, 1]'],
  [step('scale: 1, 2, 3'), 'write [x, y, z]'],
  [step('rotation: [0, 45, 0]'), 'write rotate: [x, y, z]'],
  [step('rotate: {0: [0, 0, 0], 2: [0, 9, 0]}'), 'times go under "keyframes"'],
  [step('translate:[1, 2, 3]'), 'put a space after the colon'],
  [step('translate: [1, 2, 3\n      - scale: 2'), 'line 5: a bracket is left open'],
  [item('cube: 1'), 'write box: [1, 1, 1]'],
  [item('box: [1, 0, 1]'), 'box[1]: expected a length above 0'],
  [item('sphere: {radius: 1}'), 'as in sphere: 1'],
  [item('cone: {radius: 1}'), 'needs a height'],
  [item('sphere: 1\n  - transform: []'), 'to add to the node above, leave out this "- "'],
  [item('sphere: 1\n  material: {}'), 'line up the keys of a node'],
  ['objects: []', 'the list of nodes is named "scene"'],
])('%j', (text, advice) => expect(sceneOf(text)).rejects.toThrow(advice));

const KNOWN = ['triangle', 'polygon', 'light', 'box', 'bodyColor', 'rotate', 'wheel_left', 'wheel_right'];

test.each([
  ['traingle', 'triangle'],
  ['obx', 'box'],
  ['BODYCOLOUR', 'bodyColor'],
  ['poly', 'polygon'],
  ['rotation', 'rotate'],
  ['box.obj', 'box'],
  ['wheel_r', 'wheel_right'],
  ['translate', undefined],
  ['color', undefined],
  ['height', undefined],
  ['fox', undefined],
  ['', undefined],
])('the name near %j is %j', (typed, near) => expect(nearName(typed, KNOWN)).toBe(near));
