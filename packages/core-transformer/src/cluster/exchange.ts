import { mapValues, sizeOfShape, type HostTensors } from '@honyaku/engine';
import type { Weights } from '../model/parameters.js';
import { total } from '../total.js';
import type { Cluster } from './cluster.js';

/** Named tensors, each of which belongs to one rank, laid end to end so that one call of MPI moves them all. */
export class Exchange {
  private readonly counts: number[];
  private readonly values: Float32Array;
  private readonly views: Weights;

  /** `owned` holds each rank's tensors' shapes. */
  constructor(
    private readonly cluster: Cluster,
    owned: Record<string, number[]>[],
  ) {
    this.counts = owned.map((shapes) => total(Object.values(shapes).map(sizeOfShape)));
    this.values = new Float32Array(total(this.counts));
    let end = 0;
    this.views = mapValues(Object.assign({}, ...owned) as Record<string, number[]>, (shape) => ({
      data: this.values.subarray(end, (end += sizeOfShape(shape))),
      shape,
    }));
  }

  /** Every tensor's sum over the ranks. The next call overwrites it. */
  sum(tensors: HostTensors): Weights {
    this.cluster.sum(this.filled(tensors));
    return this.views;
  }

  /** From this rank's own tensors, those of all ranks. The next call overwrites them. */
  gather(own: HostTensors): Weights {
    this.cluster.gather(this.filled(own), this.counts);
    return this.views;
  }

  private filled(tensors: HostTensors): Float32Array {
    for (const [name, { data }] of Object.entries(tensors)) this.views[name].data.set(data);
    return this.values;
  }
}
