import { serve } from "../js/serve.ts";
import { globalConfig } from "./host.ts";
import { createTransformer, jestPackage } from "./installation.ts";
import { arrangeSuite } from "./suite.ts";
import type { TestFile } from "./types.ts";
import { WarmSuite } from "./warm_suite.ts";

export default class Sequencer {
  /** Never returns, so Jest goes no further. */
  async sort(found: TestFile[]): Promise<never> {
    const files = arrangeSuite(found);
    // What these add to the process when they load is not left by a test.
    jestPackage("write-file-atomic", "@jest/transform");
    for (const config of new Set(files.map((file) => file.context.config))) await createTransformer(config);
    const suite = new WarmSuite(files, globalConfig);
    return serve((request) => suite.run(request));
  }
}
