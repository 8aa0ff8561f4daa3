import type { Tree } from '../../config/from-flags.js';
import { omit } from '../../config/trees.js';
import { hashJson } from '../work/content.js';

/** Stands for all in a file that bears on its figures, so that results can be matched with it. */
export const settingsHashOf = (file: Tree) => hashJson(omit(file, ['title', 'description', 'out', 'store']));
