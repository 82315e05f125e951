/** The module's bytes, which the build inlines. */
declare module "#base64" {
  const base64: string;
  export default base64;
}
