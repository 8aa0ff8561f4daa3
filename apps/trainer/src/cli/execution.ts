import { number, text, type Flag } from './flags.js';

export const executionFlags: Flag[] = [
  { flag: '--plugin <name>', key: 'plugins', help: 'load a plug-in by package or path; may be repeated', type: 'list' },
  text('--device <device>', 'device', 'auto, cpu, cuda, webgpu or tfjs-gpu (default: auto)'),
  number('--threads', 'threads', 'CPU threads (default: one for each core)'),
  text('--eager', 'eager', 'run op by op, very slowly, so that a plug-in can print tensors'),
];
