/** One of the package's built entry points, as seen from the bundle or from source: other threads cannot run TypeScript. */
export function builtFile(name: string): URL {
  return new URL(`${import.meta.url.endsWith('.ts') ? '../dist' : '.'}/${name}.js`, import.meta.url);
}
