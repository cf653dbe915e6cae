// A reporter for `node --test`. It writes one line of JSON for each test.
export default async function* report(events) {
  const titles = [];
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const error = data.details?.error;
    const isGroup = data.details?.type === "suite";
    const isSkipped = Boolean(data.skip || data.todo);
    if (isGroup && !isSkipped && (!error || error.failureType === "subtestsFailed")) continue;
    // A file that has no test, or cannot be loaded, is reported as a test of its own name.
    const isFile = data.nesting === 0 && /\.[cm]?[jt]sx?$/.test(data.name) && data.file?.endsWith(data.name);
    const cause = error?.cause ?? error;
    const line = {
      file: data.file ?? "",
      titles: [...titles.slice(0, data.nesting), data.name],
      outcome: isSkipped ? "skipped" : error ? "failed" : "passed",
      detail: String(cause?.stack ?? cause ?? ""),
      isTest: (!isGroup || isSkipped) && !isFile,
      inSetUp: ["hookFailed", "cancelledByParent"].includes(error?.failureType),
    };
    yield `${JSON.stringify(line)}\n`;
  }
}
