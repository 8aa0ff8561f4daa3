// npm run configuration: writes docs/configuration.md from the schemas.
import { writeFileSync } from 'node:fs';
import { configurationPage, PAGE } from './page.js';

writeFileSync(PAGE, await configurationPage());
