// Writes the bundled OBJ models: `node models/generate.js`.
import { writeFileSync } from 'node:fs';
import { generateModels } from './generator/models.js';

for (const [name, text] of Object.entries(generateModels())) writeFileSync(new URL(name, import.meta.url), text);
