import { inspect } from "../file_info.ts";

export interface Size {
  files: number;
  bytes: number;
}

/** Whether a file or a tree passes either bound. It looks no further than it must. */
export function isLargerThan(path: string, most: Size): boolean {
  let [files, bytes] = [0, 0];
  const passes = (each: string): boolean => {
    const info = inspect(each);
    if (!info?.isDirectory) return ++files > most.files || (bytes += info?.size ?? 0) > most.bytes;
    return Iterator.from(Deno.readDirSync(each)).some(({ name }) => passes(`${each}/${name}`));
  };
  try {
    return passes(path);
  } catch (error) {
    // It could not be copied either.
    if (error instanceof Deno.errors.PermissionDenied) return true;
    throw error;
  }
}
