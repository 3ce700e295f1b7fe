const NEWLINE = 0x0a;
export const MAX_LINE_BYTES = 64 << 20;

/** `line` is null for one that was too long to hold. It is valid only during the call. */
type OnLine = (line: Buffer | null, offset: number) => void;

interface Line {
  /** Null for a line that was too long to hold. Valid only until the next line is asked for. */
  bytes: Buffer | null;
  offset: number;
  /** It is the last, and has no line feed yet. */
  isOpen: boolean;
}

/** The lines of these chunks, the first of which starts at `start`. */
export function* splitLines(chunks: Iterable<Buffer>, start = 0): Generator<Line> {
  const lines: Line[] = [];
  const splitter = new LineSplitter(start, false, (bytes, offset) => lines.push({ bytes, offset, isOpen: false }));
  for (const chunk of chunks) {
    splitter.push(chunk);
    yield* lines.splice(0);
  }
  splitter.finish((bytes, offset) => lines.push({ bytes, offset, isOpen: true }) > 0);
  yield* lines;
}

/** Splits bytes at line feeds only: U+2028 and the like are legal inside JSON strings. */
export class LineSplitter {
  private pieces: Buffer[] = [];
  private held = 0;

  /**
   * @param offset Where the next line starts. While `overlong`, how far that line has been passed over.
   * @param overlong The current line is past the limit, and is dropped up to its end.
   */
  constructor(
    public offset: number,
    public overlong: boolean,
    private readonly onLine: OnLine,
    private readonly limit: number = MAX_LINE_BYTES,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const piece = chunk.subarray(start, end);
      const length = this.held + piece.length;
      if (this.overlong) this.overlong = false;
      else if (length > this.limit) this.onLine(null, this.offset);
      else if (length > 0) this.onLine(this.held > 0 ? Buffer.concat([...this.pieces, piece]) : piece, this.offset);
      this.advance(length + 1);
      start = end + 1;
    }
    if (start < chunk.length) this.hold(chunk.subarray(start));
  }

  /** Offers the last line, which has no line feed yet. If `accept` refuses it, it waits for the next read. */
  finish(accept: (line: Buffer, offset: number) => boolean): void {
    if (this.held > 0 && accept(Buffer.concat(this.pieces), this.offset)) this.advance(this.held);
  }

  private hold(piece: Buffer): void {
    this.held += piece.length;
    if (!this.overlong && this.held <= this.limit) {
      this.pieces.push(Buffer.from(piece));
      return;
    }
    if (!this.overlong) this.onLine(null, this.offset);
    this.overlong = true;
    this.advance(this.held);
  }

  private advance(bytes: number): void {
    this.offset += bytes;
    if (this.held > 0) this.pieces = [];
    this.held = 0;
  }
}
