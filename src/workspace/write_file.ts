/**
 * Writes over the old bytes and then cuts the file, as ext4 flushes one that was first cut to nothing. It goes by the
 * path where it can: under scoped permissions, Deno resolves the whole path again for each question to an open file.
 */
export function writeFile(path: string, chunks: Iterable<Uint8Array>, mode: number, modifiedMs: number): Deno.FileInfo {
  using file = Deno.openSync(path, { write: true, create: true, mode });
  let size = 0;
  for (const chunk of chunks) {
    for (let done = 0; done < chunk.length;) done += file.writeSync(chunk.subarray(done));
    size += chunk.length;
  }
  // An access time of zero shows later whether anything read the file.
  const date = () => Deno.utimeSync(path, 0, new Date(modifiedMs));
  date();
  const info = Deno.lstatSync(path);
  if (info.size === size && (info.mode! & 0o7777) === mode) return info;
  file.truncateSync(size);
  Deno.chmodSync(path, mode);
  date();
  return Deno.lstatSync(path);
}

/** What shows whether a file or a directory is still the same. */
export interface Identity {
  inode: number;
  changedMs: number;
  modifiedMs: number;
}

export function identityOf({ ino, ctime, mtime }: Deno.FileInfo): Identity {
  return { inode: ino!, changedMs: ctime!.getTime(), modifiedMs: mtime!.getTime() };
}
