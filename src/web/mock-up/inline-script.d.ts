/** See `scripts/build/inline-script.ts`. */
declare module "*?inline-script" {
  const code: string;
  export default code;
}
