import { expect } from 'vitest';
import { loadModelFile } from '../../src/files/load.ts';
import { partsOf } from '../../src/scene/parts.ts';
import { treeWith } from './tree.ts';

export const robot = (...elements) => `<?xml version="1.0"?>\n<robot name="r">\n${elements.join('\n')}\n</robot>\n`;
export const visual = (geometry, rest = '') => `<visual><geometry>${geometry}</geometry>${rest}</visual>`;
export const link = (name, ...content) => `<link name="${name}">${content.join('')}</link>`;
export const joint = (name, type, parent, child, rest = '') =>
  `<joint name="${name}" type="${type}"><parent link="${parent}"/><child link="${child}"/>${rest}</joint>`;
export const CUBE = visual('<box size="1 1 1"/>');

/** A right triangle from the origin to `size` along x and y. */
export const triangleStl = (size = 1) =>
  `solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex ${size} 0 0\nvertex 0 ${size} 0\nendloop\nendfacet\nendsolid t\n`;

const rod = visual('<box size="1 0.1 0.1"/>', '<origin xyz="0.5 0 0"/>');
const AT_END = '<origin xyz="1 0 0"/>';

/** Three rods of length 1 along x, and a slide at their tip. The wrist turns back as far as the elbow turns. */
export const ARM = robot(
  ...['upper', 'lower', 'hand'].map((name) => link(name, rod)),
  link('base', visual('<box size="0.2 0.2 0.2"/>')),
  link('tip', visual('<box size="0.1 0.1 0.1"/>')),
  link('flange'),
  joint('shoulder', 'continuous', 'base', 'upper', '<axis xyz="0 0 2"/>'),
  joint('elbow', 'revolute', 'upper', 'lower', `${AT_END}<axis xyz="0 0 1"/><limit lower="-0.5" upper="1.5707"/>`),
  joint('wrist', 'continuous', 'lower', 'hand', `${AT_END}<axis xyz="0 0 1"/><mimic joint="elbow" multiplier="-1"/>`),
  joint('slide', 'prismatic', 'hand', 'tip', `${AT_END}<limit lower="0" upper="0.5"/>`),
  joint('mount', 'fixed', 'tip', 'flange'),
);

export const loadRobot = (text, files = {}) =>
  loadModelFile(treeWith({ 'arm/urdf/r.urdf': text, ...files })('arm/urdf/r.urdf'));

export const materialsOf = ({ scene }) => partsOf(scene).map(({ material }) => material);

export const about = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));
