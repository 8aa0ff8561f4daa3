export { denoisingPair, denoisingPairs } from './denoiser/pairs.js';
