/** A connection that is made when it is first needed, and again after it has been closed. */
export class LazyConnection<Connection extends { close(): unknown }> {
  private connection?: Promise<Connection>;

  constructor(private readonly connect: () => Promise<Connection>) {}

  async open(): Promise<Connection> {
    return (this.connection ??= this.connect());
  }

  async close(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await connection?.then((opened) => opened.close()).catch(() => {});
  }
}
