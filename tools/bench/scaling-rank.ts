// One rank of the scaling benchmark. Rank 0 prints the milliseconds that a step's exchange takes for each count of parameters.
import { joinMpi } from '../../packages/core-transformer/src/cluster/mpi.js';
import { median } from './table.js';

const cluster = await joinMpi();
const times = process.argv.slice(2).map((count) => {
  const values = new Float32Array(Number(count)).fill(1);
  const each = Array.from({ length: 7 }, () => {
    const began = performance.now();
    cluster.sum(values);
    cluster.gather(values, [values.length / 2, values.length / 2]);
    return performance.now() - began;
  });
  return median(each);
});
if (cluster.rank === 0) console.log(JSON.stringify(times));
cluster.leave();
