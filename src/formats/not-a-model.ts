import type { FileSample } from './formats.ts';

/** What people open by mistake, or get from a failed download. */
const LOOKALIKES: readonly [RegExp, string][] = [
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer, not the model itself: run "git lfs pull"'],
  [/^(\/annex\/objects\/|(\.\.\/)*\.git\/annex\/)/, 'a git-annex pointer, not the model itself: run "git annex get"'],
  [/^\s*<(!doctype html|html|head)\b/i, 'a web page, not a 3D model: download the raw file'],
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP)/s, 'a picture, not a 3D model'],
  [/^%PDF-/, 'a PDF document, not a 3D model'],
  [/^(PK\x03\x04|Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY|.{257}ustar)/s, 'an archive: unpack it first'],
  [/^(\x7fELF|\x64\x86.\x00|\x4c\x01.\x00|[\xce\xcf]\xfa\xed\xfe)/s, 'compiled code, not a 3D model'],
  [/^\x00\x05\x16\x07/, 'macOS metadata about a file, not the file itself'],
  [/^newmtl\s/m, 'a material library, not a 3D model: open the OBJ file that uses it'],
];

/** What a file is, if it is known to be no model. */
export const describeLookalike = ({ head }: FileSample): string | undefined =>
  LOOKALIKES.find(([signature]) => signature.test(head))?.[1];
