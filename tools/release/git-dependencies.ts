import { deepStrictEqual } from 'node:assert';
import { manifestIn, publishedPackages, repository } from './workspaces.js';

/** An install from git reads only the top manifest, which must therefore repeat what the packages need from others. */
export function checkGitDependencies(): void {
  for (const kind of ['dependencies', 'optionalDependencies'] as const) {
    const needed = publishedPackages()
      .flatMap((workspace) => Object.entries(workspace[kind] ?? {}))
      .filter(([name]) => !name.startsWith('@honyaku/'));
    const listed = Object.entries(manifestIn(repository)[kind] ?? {});
    const specs = (ranges: string[][]) => new Set(ranges.map((range) => range.join('@')));
    const differing = [...specs(needed).symmetricDifference(specs(listed))];
    deepStrictEqual(differing, [], `Make "${kind}" in the top package.json match the packages': ${differing.join()}`);
  }
}
