import { viewOf } from "./ascii";

/** Caches the `DataView` of the current buffer, so that none is allocated for each record. */
export class LastView {
  private bytes: Buffer = Buffer.alloc(0);
  private view = viewOf(this.bytes);

  of(bytes: Buffer): DataView {
    if (bytes !== this.bytes) this.view = viewOf((this.bytes = bytes));
    return this.view;
  }
}
