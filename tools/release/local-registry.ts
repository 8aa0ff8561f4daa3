import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { runServer } from 'verdaccio';
import { run } from './run.js';
import { repository, type Workspace } from './workspaces.js';

export type LocalRegistry = Awaited<ReturnType<typeof startRegistry>>;

/** An empty Verdaccio on loopback. It has no uplink, so it serves only what is published to it. */
export async function startRegistry(folder: string) {
  const storage = join(folder, 'storage');
  mkdirSync(storage, { recursive: true });
  const server = (await runServer({
    configPath: join(folder, 'config.yaml'),
    storage,
    uplinks: {},
    packages: { '@honyaku/*': { access: '$all', publish: '$all' } },
    web: { enable: false },
    log: { type: 'stdout', level: 'fatal' },
  })) as Server;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `http://${host}/`;

  return {
    url,
    tarballOf: ({ name, version }: Workspace) => join(storage, name, `${basename(name)}-${version}.tgz`),

    /** Publishes every package here. npm gets settings of its own, and so none of the user's tokens. */
    async publish() {
      const settings = join(folder, 'npmrc');
      writeFileSync(settings, `registry=${url}\n//${host}/:_authToken=local\n`);
      const command = ['npx', 'nx', 'release', 'publish', '--registry', url, '--tag', 'latest', '--first-release'];
      await run(repository, command, { npm_config_userconfig: settings, npm_config_registry: url });
    },

    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}
