import { packageBuild } from '../../tools/tsup-base.js';

export default packageBuild();
