/** The build makes this module from fixtures/ and the runners in tests/fixtures/. */
declare module "virtual:fixtures" {
  const suites: readonly {
    readonly kind: string;
    run(lib: unknown, fixture: unknown): unknown;
    readonly files: readonly { readonly name: string; readonly text: string }[];
  }[];
  export default suites;
}
