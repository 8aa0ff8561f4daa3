import { packageBuild } from '../../tools/tsup-base.js';

export default packageBuild({ entry: { index: 'src/index.ts', 'search-worker': 'src/search/worker.ts' } });
