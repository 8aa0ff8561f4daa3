export const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
