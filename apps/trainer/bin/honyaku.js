#!/usr/bin/env node
import { runHonyaku } from '../dist/index.js';

await runHonyaku(process.argv.slice(2));
