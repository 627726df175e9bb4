/** Heni's version. A test keeps it equal to that of deno.json. */
export const VERSION: string = "0.1.0";
