export { countContexts, withFirstPass, type FirstPass } from './first-pass.js';
export { contextSchema, type ContextOptions } from './options.js';
export { contextNmt as default } from './technique.js';
