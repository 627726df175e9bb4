import { serve } from "../js/serve.ts";
import { globalConfig } from "./host.ts";
import { arrangeSuite } from "./suite.ts";
import type { TestFile } from "./types.ts";
import { WarmSuite } from "./warm_suite.ts";

export default class Sequencer {
  /** Never returns, so Jest goes no further. */
  sort(found: TestFile[]): Promise<never> {
    const suite = new WarmSuite(arrangeSuite(found), globalConfig);
    return serve((request) => suite.run(request));
  }
}
