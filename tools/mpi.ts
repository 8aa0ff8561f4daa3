import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { available } from './test-support.js';

export const hasMpi = () =>
  available(spawnSync('mpirun', ['--version']).status === 0, 'tests under MPI: run tools/install-system');

/** The start of a command that runs two ranks on this machine. While one waits, other tests may have its core. */
export const twoRanks =
  'mpirun --allow-run-as-root --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 -n 2'.split(' ');

export function canMakeHosts(): boolean {
  const works = spawnSync('unshare', '--net --uts ip link add type veth'.split(' ')).status === 0;
  return available(works, 'tests across network namespaces: they need root and iproute2');
}

/**
 * Makes two network namespaces with a cable between them, and gives the start of a command that runs a rank in each.
 * They have different host names, so Open MPI starts the second as it would on another machine, and talks TCP to it.
 */
export function twoHosts(folder: string): { command: string[]; bytesSent: () => number; remove: () => void } {
  const hosts = [1, 2].map((n) => ({ name: `honyaku${process.pid}-${n}`, address: `10.99.0.${n}` }));
  const [first, second] = hosts;
  const ip = (words: string) => execFileSync('ip', words.split(' '), { encoding: 'utf8' });
  for (const { name } of hosts) ip(`netns add ${name}`);
  ip(`link add cable netns ${first.name} type veth peer cable netns ${second.name}`);
  for (const { name, address } of hosts) {
    for (const words of [`address add ${address}/24 dev cable`, 'link set cable up', 'link set lo up'])
      ip(`-n ${name} ${words}`);
  }
  // In place of ssh.
  const agent = join(folder, 'enter-second-host');
  const script = `#!/bin/sh\nshift\nexec ip netns exec ${second.name} unshare --uts sh -c "hostname ${second.name}; $*"\n`;
  writeFileSync(agent, script, { mode: 0o755 });
  const settings = { plm_rsh_agent: agent, btl: 'tcp,self', pml: 'ob1', btl_tcp_if_include: 'cable' };
  const options = Object.entries(settings).flatMap(([name, value]) => ['--mca', name, value]);
  return {
    command: [
      'ip',
      'netns',
      'exec',
      first.name,
      ...twoRanks,
      '--host',
      `${first.address},${second.address}`,
      ...options,
    ],
    bytesSent: () => Number(ip(`netns exec ${second.name} cat /sys/class/net/cable/statistics/tx_bytes`)),
    remove: () => hosts.forEach(({ name }) => ip(`netns delete ${name}`)),
  };
}
