import { describe, expect, test } from 'vitest';
import { figuresOf, meshOf, read } from '../support/models.ts';

const RED = [1, 0, 0];
const BLUE = [0, 0, 1];

async function colorsOf(...file: Parameters<typeof read>) {
  const { bodyColors } = await meshOf(...file);
  return bodyColors && [[...bodyColors.values]];
}

describe('XYZ', () => {
  test.each([
    '1.5 2 3\n4 5 6',
    '2\n1.5,2,3\n\n4,5,6\n',
    'Survey of 2024\nX;Y;Z\n1,5;2;3\n4;5;6\n',
    '"id","Z (m)","X (m)","Y (m)"\n1,3,1.5,2\n2,6,4,5\n',
    '//X Y Z Intensity\n1.5 2 3 -70\n4 5 6 12\n',
    'x,y,z,place\n1.5,2,3,"north gate"\n,,,\n4,5,6,well\n',
    '2\nwater\nO 1.5 2 3\nH 4 5 6\n',
  ])('reads %j', async (content) => {
    const model = await read(content);
    expect(figuresOf(model)).toMatchObject({ points: 2, min: [1.5, 2, 3], max: [4, 5, 6] });
    expect(model.notes).toEqual([]);
  });

  test.each([
    ['0 0 0 255 0 0', [RED]],
    ['0 0 0 -1200 255 0 0', [RED]],
    ['0 0 0 0 0 255 255', [BLUE]],
    ['0 0 0 0.6 0.8 0 255 0 0', [RED]],
    ['0 0 0 0.6 0.8 0', undefined],
    ['x y z b g r\n0 0 0 255 0 0', [BLUE]],
  ])('tells the colors of %j', async (content, colors) => {
    expect(await colorsOf(content, '.xyz')).toEqual(colors);
  });

  test('a row with an empty cell is left out, not shifted', async () => {
    const model = await read('1,2,3,9\n,5,6,9\n4,,6,9\n7,8,9\n', '.xyz');
    expect(figuresOf(model)).toMatchObject({ points: 2, min: [1, 2, 3], max: [7, 8, 9] });
    expect(model.notes).toEqual(['left out 2 lines with values missing']);
  });
});
