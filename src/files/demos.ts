import { parse } from 'node:path';
import { fileURLToPath } from 'node:url';

// This module runs from src/files in the tests, and from dist once it is bundled.
const FOLDER = new URL(import.meta.url.endsWith('.ts') ? '../../models/' : '../models/', import.meta.url);

const FILES = [
  'locomotive.obj',
  'knot.obj',
  'gear.obj',
  'box.obj',
  'triangles-1.yaml',
  'triangles-2.yaml',
  'triangles-3.yaml',
  'metal-bar.yaml',
  'figure.yaml',
];

/** The bundled models, the default first. */
export const DEMOS = FILES.map((file) => ({ name: parse(file).name, path: fileURLToPath(new URL(file, FOLDER)) }));
export const DEMO_NAMES: readonly string[] = DEMOS.map(({ name }) => name);
