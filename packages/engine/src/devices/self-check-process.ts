import { isHonyakuError } from '@honyaku/common';
import type { Device } from '../execution.js';
import type { Findings } from './choose.js';
import { selfCheck } from './self-check.js';

const findings: Findings = await selfCheck(process.argv[2] as Device).catch((error: Error) => ({
  failure: error.message.split('\n')[0],
  explained: isHonyakuError(error),
}));
process.send!(findings, () => process.disconnect!());
