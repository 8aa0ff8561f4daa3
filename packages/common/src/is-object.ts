export type JsonObject = Record<string, unknown>;

/** Whether a value has keys, as a list and null do not. */
export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
