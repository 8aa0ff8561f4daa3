declare module 'jstat' {
  const jStat: {
    mean(values: number[]): number;
    /** With `sample`, the sum of squares is divided by one less than the count. */
    variance(values: number[], sample: true): number;
    studentt: { cdf(t: number, freedom: number): number; inv(share: number, freedom: number): number };
  };
  export default jStat;
}
