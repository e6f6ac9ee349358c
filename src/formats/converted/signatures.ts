/** Formats that assimp converts, with their signatures. None of them can make it read a file from another folder. */
export const CONVERTED: Record<string, RegExp> = {
  blend: /^BLENDER[-_]/,
  dxf: /^ *0\r?\nSECTION\b/m,
  ifc: /^ISO-10303-21;.*FILE_SCHEMA ?\( ?\( ?'IFC/s,
  x3d: /<X3D\b/,
  x: /^xof 03/,
  lwo: /^FORM.{4}LWO/s,
  lxo: /^FORM.{4}LXOB/s,
  ac: /^AC3D/,
  ase: /^\*3DSMAX_ASCIIEXPORT/,
  b3d: /^BB3D/,
  iqm: /^INTERQUAKEMODEL/,
  md2: /^IDP2/,
  ms3d: /^MS3D000000/,
  pmx: /^PMX /,
  smd: /^version 1\s+nodes\s/m,
};
