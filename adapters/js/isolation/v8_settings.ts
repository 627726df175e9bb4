// A host's modules live for one run, and the other cores serve other hosts: optimising early, or collecting garbage in
// several threads, costs more than it saves. Long loops are still optimised as they run.
import process from "node:process";
import { setFlagsFromString } from "node:v8";

// Node 20 has other names for these. On the command line, a flag that V8 has dropped would stop the host.
if (parseInt(process.versions.v8) >= 12) {
  setFlagsFromString(
    "--invocation-count-for-maglev=5000 --invocation-count-for-turbofan=100000 --no-parallel-scavenge",
  );
}
