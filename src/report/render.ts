import { join } from "node:path";
import { Refusal } from "../refusal.ts";
import type { Report } from "./types.ts";

/** What a renderer needs beyond the report. */
export interface RenderContext {
  /** A log's text, by its path from the report's directory; `undefined` if it is gone. */
  readLog(path: string): string | undefined;
  /** The source root from the top of its git repository; `""` if it is the top. */
  repositoryPath: string;
  /** Whether `text` may use terminal colours. */
  color: boolean;
}

/** The forms that a report can take. `mutation` is a sweep's mutation.json. */
export type ReportFormat = "text" | "json" | "html" | "markdown" | "junit" | "sarif" | "github" | "mutation";

interface Renderer {
  render(report: Report, context: RenderContext): string | Promise<string>;
}

const RENDERERS: Record<ReportFormat, () => Promise<Renderer>> = {
  text: () => import("./terminal/text.ts"),
  json: () => Promise.resolve({ render: (report) => JSON.stringify(report, null, 2) + "\n" }),
  html: () => import("./formats/html.ts"),
  markdown: () => import("./formats/markdown.ts"),
  junit: () => import("./formats/junit.ts"),
  sarif: () => import("./formats/sarif.ts"),
  github: () => import("./formats/github.ts"),
  mutation: () => import("./formats/mutation.ts"),
};

/** Every {@link ReportFormat}. */
export const REPORT_FORMATS: readonly ReportFormat[] = Object.keys(RENDERERS) as ReportFormat[];

/** Renders a report. Logs are read from the directory of its `reportPath`. */
export async function render(report: Report, format: ReportFormat, options: { color?: boolean } = {}): Promise<string> {
  if (!REPORT_FORMATS.includes(format)) {
    throw new Refusal(`There is no format "${format}". The formats are ${REPORT_FORMATS.join(", ")}.`);
  }
  const readLog = (path: string) => {
    try {
      return path.split("/").includes("..") ? undefined : Deno.readTextFileSync(join(report.reportPath, "..", path));
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  };
  const context = { readLog, repositoryPath: report.run.repositoryPath, color: options.color ?? false };
  return (await RENDERERS[format]()).render(report, context);
}
