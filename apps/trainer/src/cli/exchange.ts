import type { Command } from 'commander';

export function declareExchange(program: Command): void {
  void program;
}
