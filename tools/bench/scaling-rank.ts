// One rank of the scaling benchmark. Rank 0 prints the milliseconds that summing each count of gradients takes.
import { joinMpi } from '../../packages/core-transformer/src/cluster/mpi.js';
import { median } from './table.js';

const cluster = await joinMpi();
const times = process.argv.slice(2).map((count) => {
  const values = new Float32Array(Number(count)).fill(1);
  const each = Array.from({ length: 7 }, () => {
    const began = performance.now();
    cluster.sum(values);
    return performance.now() - began;
  });
  return median(each);
});
if (cluster.rank === 0) console.log(JSON.stringify(times));
cluster.leave();
