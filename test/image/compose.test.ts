import { expect, test } from 'vitest';
import { paste } from '../../src/image/compose.ts';
import { createImage } from '../../src/image/image.ts';

test('a pasted image lands whole, or cut at each edge, and changes nothing else', () => {
  const source = createImage(3, 2);
  source.data.set(source.data.map((_, i) => i + 1));
  for (let left = -4; left <= 5; left++) {
    for (let top = -3; top <= 4; top++) {
      const target = createImage(4, 3);
      paste(target, source, left, top);
      const expected = target.data.map((_, i) => {
        const [x, y] = [((i >> 2) % 4) - left, Math.floor(i / 16) - top];
        return x >= 0 && x < 3 && y >= 0 && y < 2 ? (y * 3 + x) * 4 + (i % 4) + 1 : 0;
      });
      expect(target.data).toEqual(expected);
    }
  }
});
