// For `--import`, `--preload` or a list of setup files.
import { readRequest } from "./events.ts";
import { replayFastCheck } from "./fast_check.ts";

replayFastCheck(globalThis, readRequest());
