import { packageBuild } from '../../tools/tsup-base.js';

export default packageBuild({ entry: { index: 'src/index.ts', cli: 'src/cli/index.ts' } });
