import { defineTechnique, translationLoss, type LossTerm, type Side } from '@honyaku/core-transformer';
import { addReconstruction, addReverseDirection, RECONSTRUCTION, REVERSE } from './architecture.js';
import { dualSchema } from './options.js';

export const dualRecon = defineTechnique({
  name: 'dual-recon',
  package: '@honyaku/dual-recon',
  options: dualSchema,

  create({ options }) {
    const { dual, reconstruction, weight, from } = options;
    const inputs: Side[] = dual ? ['source', 'target'] : ['source'];
    const reconstructed = reconstruction === 'none' ? [] : inputs;

    const losses: Record<string, LossTerm> = dual ? { [REVERSE.loss]: translationLoss(REVERSE.decode, 'source') } : {};
    for (const side of reconstructed) {
      const { loss, pass } = RECONSTRUCTION[side];
      losses[loss] = { ...translationLoss(pass, side), weight, from };
    }
    return {
      losses,
      architecture(architecture) {
        if (dual) addReverseDirection(architecture);
        for (const side of reconstructed) {
          const direction = architecture.directions.find(({ input }) => input === side)!;
          addReconstruction(architecture, direction, options);
        }
      },
    };
  },
});
