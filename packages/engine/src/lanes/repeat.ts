import type { Device } from '../execution.js';
import { dataTypeOf, mapValues, type HostTensor, type HostTensors } from '../host-tensor.js';
import { ElementType, Graph } from '../onnx/graph.js';
import { serialize } from '../onnx/serialize.js';
import { trace, type TensorFunction, type Trace } from '../onnx/trace.js';

// Many runs as one graph: a loop over rounds, and inside it a loop for each stage. Held tensors go from run to run
// without leaving the device. The runs' own inputs differ in shape, so each is packed end to end and cut out again.

/** A function, and the inputs of each of its runs, besides the held tensors. The rounds take equally many. */
export interface Stage {
  fn: TensorFunction;
  runs: HostTensors[];
}

type Types = Trace['inputs'];
type Results = Trace['outputs'];

const ROUNDS = 'repeat/rounds';
const inStage = (stage: number, kind: 'times' | 'data' | 'layout' | 'result', name = '') =>
  `repeat/${stage}/${kind}/${name}`;
const whole = (value: number): HostTensor => ({ data: Int32Array.of(value), shape: [] });
const toLong = (graph: Graph, value: string) => graph.node('Cast', [value], { to: ElementType.int64 });

/** The inputs of the graph that `repeatedModel` gives. */
export function packRuns(stages: Stage[], rounds: number): HostTensors {
  const packed: HostTensors = { [ROUNDS]: whole(rounds) };
  stages.forEach(({ runs }, stage) => {
    packed[inStage(stage, 'times')] = whole(runs.length / rounds);
    for (const [name, first] of Object.entries(runs[0])) {
      const size = runs.reduce((total, run) => total + run[name].data.length, 0);
      const data = dataTypeOf(first) === 'int32' ? new Int32Array(size) : new Float32Array(size);
      let end = 0;
      const layout = runs.flatMap(({ [name]: tensor }) => {
        data.set(tensor.data, end);
        return [end, (end += tensor.data.length), ...tensor.shape];
      });
      packed[inStage(stage, 'data', name)] = { data, shape: [size] };
      const shape = [runs.length, layout.length / runs.length]; // each run's start, end and shape
      packed[inStage(stage, 'layout', name)] = { data: Int32Array.from(layout), shape };
    }
  });
  return packed;
}

/** For each stage, what each of its runs returned. */
export function unpackResults(stages: Stage[], outputs: HostTensors): HostTensors[][] {
  return stages.map(({ runs }, stage) => {
    const prefix = inStage(stage, 'result');
    const own = Object.entries(outputs).filter(([name]) => name.startsWith(prefix)); // each [round, time, ...]
    return runs.map((_, run) => {
      const entries = own.map(([name, { data, shape }]): [string, HostTensor] => {
        const size = data.length / runs.length;
        return [name.slice(prefix.length), { data: data.slice(run * size, (run + 1) * size), shape: shape.slice(2) }];
      });
      return Object.fromEntries(entries);
    });
  });
}

function cutOut(graph: Graph, stage: number, name: string, rank: number, run: string): string {
  if (rank === 0) return graph.node('Gather', [inStage(stage, 'data', name), run]);
  const layout = toLong(graph, graph.node('Gather', [inStage(stage, 'layout', name), run]));
  const [start, end, shape] = graph.multiNode('Split', [layout, graph.integers([1, 1, rank])], {}, 3);
  return graph.node('Reshape', [graph.node('Slice', [inStage(stage, 'data', name), start, end]), shape]);
}

/** Adds a loop to `outer`. Of what `body` gives, the `carried` values go into the next turn, and the rest are stacked. */
function addLoop(
  outer: Graph,
  scope: string,
  count: string,
  carried: Record<string, Types[string] & { value: string }>,
  body: (graph: Graph, turn: string, carried: Record<string, string>) => Results,
): Results {
  const graph = new Graph(outer.device, scope);
  const [turn, going] = [`${scope}turn`, `${scope}going`];
  const inner = mapValues(carried, (_, name) => scope + name);
  const results = body(graph, turn, inner);
  const names = Object.keys({ ...carried, ...results });
  const inputs: Types = { [turn]: { dtype: 'int64', dimensions: [] }, [going]: { dtype: 'bool', dimensions: [] } };
  for (const name in carried) inputs[inner[name]] = carried[name];
  const outputs: Results = { [going]: { dtype: 'bool', value: going } };
  for (const name of names) outputs[scope + name] = results[name];
  const operands = [toLong(outer, count), '', ...Object.values(carried).map(({ value }) => value)];
  const subgraph = { inputs, outputs, nodes: graph.nodes, constants: graph.constants };
  const values = outer.multiNode('Loop', operands, { body: { subgraph } }, names.length);
  return Object.fromEntries(names.map((name, index) => [name, { dtype: results[name].dtype, value: values[index] }]));
}

/** One graph for any number of rounds. An output named like one of `held` replaces it, as in a lane. */
export function repeatedModel(stages: Stage[], held: HostTensors, device?: Device): Uint8Array {
  const traces = stages.map(({ fn, runs }) => trace(fn, { ...held, ...runs[0] }, device));
  const typeOf = (tensor: HostTensor) => ({ dtype: dataTypeOf(tensor), dimensions: tensor.shape });
  const replacedBy = (some: Trace[], values: Record<string, string>) => {
    const names = some.flatMap(({ outputs }) => Object.keys(outputs)).filter((name) => name in held);
    return Object.fromEntries(names.map((name) => [name, { ...typeOf(held[name]), value: values[name] ?? name }]));
  };
  const handedOn = replacedBy(traces.slice(0, -1), {});
  const root = new Graph(device);
  const outputs = addLoop(root, 'round:', ROUNDS, replacedBy(traces, {}), (rounds, round, before) => {
    const results: Results = {};
    traces.forEach((recorded, stage) => {
      const latest = { ...before, ...mapValues(results, ({ value }) => value) };
      const times = inStage(stage, 'times');
      const first = rounds.node('Mul', [round, toLong(rounds, times)]);
      const found = addLoop(rounds, `stage${stage}:`, times, replacedBy([recorded], latest), (graph, turn, carried) => {
        const run = graph.node('Add', [first, turn]);
        const own = stages[stage].runs[0];
        const valueOf = (name: string) =>
          name in own
            ? cutOut(graph, stage, name, own[name].shape.length, run)
            : (carried[name] ?? latest[name] ?? name);
        return graph.include(recorded, valueOf);
      });
      for (const name in found) results[name in held ? name : inStage(stage, 'result', name)] = found[name];
    });
    // An output is renamed, and a later stage's body would still read it by its old name.
    const copied = ({ dtype, value }: Results[string]) => ({ dtype, value: rounds.node('Identity', [value]) });
    return mapValues(results, (result, name) => (name in handedOn ? copied(result) : result));
  });
  const read = traces.flatMap(({ inputs }, stage) =>
    Object.keys(inputs).filter((name) => !(name in stages[stage].runs[0])),
  );
  const inputs: Types = mapValues(packRuns(stages, 1), (tensor) => ({ dtype: dataTypeOf(tensor) }));
  for (const name of [...read, ...Object.keys(replacedBy(traces, {}))]) inputs[name] = typeOf(held[name]);
  return serialize({ inputs, outputs, nodes: root.nodes, constants: root.constants });
}
