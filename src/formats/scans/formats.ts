import { wholeReader } from '../content.ts';
import type { FileSample, ModelFormat } from '../formats.ts';
import type { Reader } from '../reader.ts';

const scanFormat = (
  name: string,
  extensions: string[],
  matches: (sample: FileSample) => boolean,
  load: () => Promise<Reader>,
): ModelFormat => ({
  name,
  extensions,
  matches,
  load: async () => wholeReader(await load()),
});

/** A count, and then a point's id, position, color, error in pixels and the length of its track. */
const COLMAP_POINT = /^(?!\0{4})(.{4}\0{4}){2}(.{7}[\0<-A\xbc-\xc1]){3}.{10}[\0<-@\xbf](..)\0{6}/s;

/** Scripts write other comments, or none. Then the first rows tell: the same values as text, and two or more pairs of a track. */
const COLMAP_ROWS = /^(#.*\r?\n)*(\d+( -?\d+\.[-+e\d]+){3}( \d{1,3}){3} -?[\d.][-+.e\d]*( \d+ \d+){2,} *\r?\n){2}/;

function isColmap({ head, content }: FileSample): boolean {
  const track = COLMAP_POINT.exec(head)?.[3];
  // Points without tracks are mostly zeros, which prove little, but then they all have one size.
  if (track) return track !== '\0\0' || (content.length - 8) % 51 === 0;
  return /^#.*(3D point list|POINT3D_ID,)/m.test(head) || COLMAP_ROWS.test(head);
}

const numpy = () => import('./numpy/read-numpy.ts');

export const SCAN_FORMATS: readonly ModelFormat[] = [
  {
    name: 'las',
    extensions: ['.las', '.laz'],
    matches: ({ head }) => head.startsWith('LASF'),
    load: async () => (await import('./las/read-las.ts')).readLas,
  },
  scanFormat(
    'pcd',
    ['.pcd'],
    ({ head }) => /^(FIELDS|COLUMNS)[ \t].*\s+(SIZE|TYPE|COUNT|WIDTH|POINTS)[ \t]/m.test(head),
    async () => (await import('./pcd/read-pcd.ts')).readPcd,
  ),
  scanFormat(
    'npy',
    ['.npy'],
    ({ head }) => head.startsWith('\x93NUMPY'),
    async () => (await numpy()).readNpy,
  ),
  scanFormat(
    'npz',
    ['.npz'],
    ({ head }) => /^PK\x03\x04.{26}[^\0-\x1f]{1,200}\.npy/s.test(head),
    async () => (await numpy()).readNpz,
  ),
  scanFormat(
    'spz',
    ['.spz'],
    ({ head }) => head.startsWith('NGSP'),
    async () => (await import('../splats/read-spz.ts')).readSpz,
  ),
  {
    name: 'splat',
    extensions: ['.splat'],
    // It has no signature, and its numbers may look like anything.
    matches: ({ head, extension, content }) =>
      extension === '.splat' && content.length % 32 === 0 && /[^\t-~]/.test(head),
    load: async () => (await import('../splats/read-splat.ts')).readSplat,
  },
  scanFormat('colmap', [], isColmap, async () => (await import('./colmap.ts')).readColmap),
];
