import { list, number, text, type Flag } from './flags.js';

export const executionFlags: Flag[] = [
  list('--plugin <name>', 'plugins', 'load a plug-in by package or path'),
  text('--device <device>', 'device', 'auto, cpu, cuda, webgpu or tfjs-gpu (default: auto)'),
  number('--threads', 'threads', 'CPU threads (default: one for each core)'),
  text('--eager', 'eager', 'run op by op, very slowly, so that a plug-in can print tensors'),
];
