import type { Command } from 'commander';

export function declareExperiment(program: Command): void {
  void program;
}
