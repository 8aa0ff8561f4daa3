#!/usr/bin/env node
import { runProgram, runScore } from '../dist/cli.js';

await runProgram('honyaku-bleu', () => runScore(process.argv.slice(2), 'honyaku-bleu'));
