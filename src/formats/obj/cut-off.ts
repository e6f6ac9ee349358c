// An OBJ file has neither counts nor an end mark, and may lack its last line break. A cut shows mostly in that line.
import { endsWithinNumber, type LastLines } from '../text/last-lines.ts';
import type { Records } from './records.ts';

const isVertexData = (keyword: string): boolean => /^v[nt]?$/.test(keyword);

/** Whether the last line lacks something that others of its kind have. The parser knows what each must have. */
export function endsWithinLine(lines: LastLines): boolean {
  const [keyword, ...values] = lines.open;
  if (keyword === undefined) return false;
  if (values.length === 0 && ('usemtl'.startsWith(keyword) || isVertexData(keyword))) return true;
  if (keyword === 'f') return values.length > 1 && isCornerCut(values);
  if (!isVertexData(keyword)) return false;
  const earlier = lines.earlier.filter((words) => words[0] === keyword && !words.join().includes('#'));
  const isShorter = earlier.length > 1 && earlier.every((words) => words.length > lines.open.length);
  return isShorter || endsWithinNumber({ ...lines, earlier });
}

/** Whether the last corner stops short of the form that all the others have, as `3/` does after `1/1 2/2`. */
function isCornerCut(corners: readonly string[]): boolean {
  const [last, ...others] = corners.map((corner) => corner.replace(/[-+]?\d+/g, 'n')).reverse();
  return last === '\\' || others.every((form) => form !== last && form.startsWith(last.replace(/-$/, '')));
}

/** Whether the file stops among vertices, where faces were still to come. */
export function endsBeforeFaces({ open }: LastLines, records: Records): boolean {
  const { positions, normals, uvs, highestVertex } = records;
  // Only faces could pair these texture coordinates with the vertices.
  if (highestVertex === 0 && uvs.length > 0 && uvs.length / 2 !== positions.length / 3) return true;
  if (!isVertexData(open[0] ?? '')) return false;
  // One or two spare vertices make no face, and whole files have them too.
  if (highestVertex > 0) return positions.length / 3 - highestVertex >= 3;
  // A point cloud has no texture, and a normal for each point or for none.
  return uvs.length > 0 || (normals.length > 0 && normals.length < positions.length);
}
