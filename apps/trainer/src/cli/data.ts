import type { Command } from 'commander';

export function declareData(program: Command): void {
  void program;
}
