import { expect, test } from 'vitest';
import { Renderer } from '../../src/render/renderer.ts';
import { resolveView } from '../../src/scene/view.ts';
import { torus, WRITERS } from '../support/mesh-files.ts';
import { figuresOf, read } from '../support/models.ts';

// Large enough to take several slices of text and several batches of welding.
const SIDES = 48;
const shape = torus(SIDES);

const pictureOf = ({ scene }, shading) =>
  new Renderer().render(scene, resolveView(scene, { up: 'z', shading }), { width: 40, height: 30, pixelAspect: 1 })
    .data;
const reference = read(WRITERS['text.obj'](shape));

test.each(Object.keys(WRITERS).filter((name) => name !== 'points.xyz'))(
  'a torus as %s, told by content',
  async (name) => {
    const model = await read(WRITERS[name](shape), '.obj');
    const figures = figuresOf(model);
    expect(model.format).toBe(name.split('.')[1]);
    expect(model.notes).toEqual([]);
    expect(figures).toMatchObject({
      vertices: 2 * SIDES ** 2,
      triangles: 4 * SIDES ** 2,
      min: [-3, -3, -1],
      max: [3, 3, 1],
    });
    expect(figures.area / (8 * Math.PI ** 2)).toBeCloseTo(1, 2);
    expect(figures.area).toBe(figuresOf(await reference).area);
    // glTF asks for flat facets where a file has no normals.
    const shading = model.format === 'glb' ? 'flat' : 'phong';
    expect(Buffer.compare(pictureOf(model, shading), pictureOf(await reference, shading))).toBe(0);
  },
);
