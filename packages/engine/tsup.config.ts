import { packageBuild } from '../../tools/tsup-base.js';

export default packageBuild({
  entry: { index: 'src/index.ts', worker: 'src/lanes/worker.ts', 'self-check': 'src/devices/self-check-process.ts' },
});
