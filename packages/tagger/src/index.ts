export { agrees, describeTags, tagsOf, withTags, type Tags } from './facets.js';
export { findFacets, learnTags } from './learn.js';
export { findNoisy } from './noise.js';
export { taggerSchema, type TaggerOptions } from './options.js';
export { TagSet } from './tag-set.js';
export { textTagger } from './tag-text.js';
export { tagger as default, tagSetOf, withTagSet } from './technique.js';
